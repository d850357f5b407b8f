"""Fingerprints, envelopes and framings, written from their specifications."""

import base64
import json
import struct
import uuid
from collections.abc import Iterable
from functools import cache
from typing import Any

from support.binary import encode
from support.schemas import Schema, Type, parse

DELIMITER = b"\n--\x00end\\\n"
DELIMITED = r"delim:\n--\x00end\\\n"
FRAMINGS = ("none", "len32", "varint", "base64", "hex", "sse", DELIMITED)
_EMPTY = 0xC15D213AA4D7A795


def canonical(schema: Schema) -> str:
    """The Parsing Canonical Form."""
    return json.dumps(_stripped(parse(schema), set()), separators=(",", ":"), ensure_ascii=False)


def _stripped(type_: Type, declared: set[str]) -> Schema:
    inner = [_stripped(it, declared) for it in type_.inner]
    if type_.kind == "union":
        return inner
    if inner:
        return {"type": type_.kind, "items" if type_.kind == "array" else "values": inner[0]}
    if type_.kind not in ("record", "enum", "fixed") or type_.name in declared:
        return type_.name
    declared.add(type_.name)
    head = {"name": type_.name, "type": type_.kind}
    if type_.kind != "record":
        key = "symbols" if type_.kind == "enum" else "size"
        return {**head, key: type_.attributes[key]}
    fields = [{"name": name, "type": _stripped(it, declared)} for name, it in type_.fields.items()]
    return {**head, "fields": fields}


@cache
def _rabin_step(byte: int) -> int:
    for _ in range(8):
        byte = byte >> 1 ^ _EMPTY * (byte & 1)
    return byte


def fingerprint(schema: Schema) -> str:
    """CRC-64-AVRO, as hexadecimal in wire order."""
    state = _EMPTY
    for byte in canonical(schema).encode():
        state = state >> 8 ^ _rabin_step((state ^ byte) & 0xFF)
    return state.to_bytes(8, "little").hex()


def raw(schema: Schema, values: Iterable[Any], prefix: bytes = b"") -> list[bytes]:
    type_ = parse(schema)
    return [prefix + encode(type_, it) for it in values]


def soe(schema: Schema, values: Iterable[Any]) -> list[bytes]:
    return raw(schema, values, bytes.fromhex("c301" + fingerprint(schema)))


def confluent(schema_id: int | uuid.UUID, schema: Schema, values: Iterable[Any]) -> list[bytes]:
    prefix = (
        struct.pack(">xI", schema_id) if isinstance(schema_id, int) else b"\1" + schema_id.bytes
    )
    if parse(schema).kind == "bytes":
        return [prefix + it for it in values]
    return raw(schema, values, prefix)


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def frame(framing: str, message: bytes | None) -> bytes:
    """None is a tombstone."""
    if message is None:
        assert framing == "len32"
        return b"\xff" * 4
    match framing:
        case "none":
            return message
        case "len32":
            return struct.pack(">I", len(message)) + message
        case "varint":
            return varint(len(message)) + message
        case "base64":
            return base64.b64encode(message) + b"\n"
        case "hex":
            return message.hex().encode() + b"\n"
        case "sse":
            return b"data: " + base64.b64encode(message) + b"\n\n"
    assert framing == DELIMITED
    return message + DELIMITER


def framed(framing: str, messages: Iterable[bytes | None]) -> bytes:
    return b"".join(frame(framing, it) for it in messages)
