"""Protobuf inputs: a workload's records as messages, and messages that are only nesting."""

import json
import subprocess
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any, BinaryIO

from dataset import DISTINCT_RECORDS, Dataset

VARINT, FIXED64, SIZED, GROUP_START, GROUP_END, FIXED32 = range(6)
# Per record of the workload, so that the inputs for nesting follow --records too.
LEVELS_PER_RECORD = 5


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def tag(number: int, wire: int) -> bytes:
    return varint(number << 3 | wire)


def with_length(content: bytes) -> bytes:
    return varint(len(content)) + content


def sized(number: int, *parts: bytes) -> bytes:
    return tag(number, SIZED) + with_length(b"".join(parts))


def take_varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def unframed(stream: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(stream):
        size, start = take_varint(stream, at)
        yield stream[start : (at := start + size)]


def shuffle(random: Random, record: Any, message: bytes) -> bytes:
    """At every level. The message is the one made up for this Avro record."""
    fields, at = [], 0
    while at < len(message):
        key, value = take_varint(message, start := at)
        number, wire = key >> 3, key & 7
        first, after = take_varint(message, value) if wire in (VARINT, SIZED) else (0, value)
        at = after + {VARINT: 0, FIXED64: 8, SIZED: first, FIXED32: 4}[wire]
        inner = record["fields"][number - 1]["type"]
        inner = inner.get("items", inner) if isinstance(inner, dict) else inner
        if isinstance(inner, dict) and "fields" in inner:
            fields.append(sized(number, shuffle(random, inner, message[after:at])))
        else:
            fields.append(message[start:at])
    random.shuffle(fields)
    return b"".join(fields)


def descriptors(data: Dataset) -> Path:
    printer = data.avrokit.tool("avro2proto")
    text = data.output("proto", [printer, "--print-proto", "-s", data.schema()])
    compiled = text.with_suffix(".binpb")
    subprocess.run(
        ["protoc", "--include_imports", "-I", text.parent, "-o", compiled, text], check=True
    )
    return compiled


def in_order(data: Dataset) -> Path:
    return data.output("pb", [data.avrokit.tool("avro2proto"), data.avro("null")])


def shuffled(data: Dataset) -> Path:
    def write(out: BinaryIO) -> None:
        random, record = Random(1), json.loads(data.schema().read_text())
        distinct = islice(unframed(in_order(data).read_bytes()), DISTINCT_RECORDS)
        frames = [with_length(shuffle(random, record, it)) for it in distinct]
        out.writelines(islice(cycle(frames), data.count))

    return data.file("shuffled.pb", write)


def nesting_descriptors(data: Dataset) -> Path:
    """M holds M as a message (1) and as a group (2), and has bytes (3). As text, that would need
    a protoc that knows editions."""

    def field(name: bytes, number: int, kind: int, type_name: bytes) -> bytes:
        numbers = tag(3, VARINT) + varint(number) + tag(5, VARINT) + varint(kind)
        return sized(2, sized(1, name), numbers, sized(6, type_name))

    fields = field(b"m", 1, 11, b".M") + field(b"g", 2, 10, b".M") + field(b"b", 3, 12, b"")
    compiled = sized(1, sized(1, b"m.proto"), sized(4, sized(1, b"M"), fields))
    return data.file("nesting.binpb", lambda out: out.write(compiled))


def nested(data: Dataset, kind: str, depth: int) -> Path:
    """The same number of levels in all, whatever the depth of each message."""
    message = own = sized(3, bytes(16))
    for _ in range(depth - 1):
        group = tag(2, GROUP_START) + message + tag(2, GROUP_END)
        message = (group if kind == "groups" else sized(1, message)) + own
    count = max(1, data.count * LEVELS_PER_RECORD // depth)
    return data.file(f"{kind}.{depth}.pb", lambda out: out.write(with_length(message) * count))
