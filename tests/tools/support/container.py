"""Container files. `build` makes a sound one; `header` and `block` are parts for any other."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from support.binary import Reader, encode, long, sized
from support.codecs import compress, decompress
from support.schemas import Schema, map_of, parse

MAGIC = b"Obj\x01"
SYNC = b"<<sync--marker>>"
_METADATA = parse(map_of("bytes"))


def header(
    schema: Schema | bytes,
    codec: str | None = "null",
    meta: Mapping[str, bytes] | None = None,
    sync: bytes = SYNC,
) -> bytes:
    """A schema given as bytes is stored as it is."""
    entries = {"avro.schema": schema if isinstance(schema, bytes) else json.dumps(schema).encode()}
    if codec is not None:
        entries["avro.codec"] = codec.encode()
    return MAGIC + encode(_METADATA, {**entries, **(meta or {})}) + sync


def block(count: int, data: bytes, codec: str = "null", sync: bytes = SYNC) -> bytes:
    return long(count) + sized(compress(codec, data)) + sync


def build(
    schema: Schema,
    values: Sequence[Any],
    codec: str = "null",
    *,
    per_block: int = 1000,
    meta: Mapping[str, bytes] | None = None,
    sync: bytes = SYNC,
    odd: Random | None = None,
) -> bytes:
    type_ = parse(schema)
    parts = [header(schema, codec, meta, sync)]
    for first in range(0, len(values), per_block):
        encoded = [encode(type_, it, odd) for it in values[first : first + per_block]]
        parts.append(block(len(encoded), b"".join(encoded), codec, sync))
    return b"".join(parts)


@dataclass(frozen=True)
class Block:
    start: int
    end: int
    count: int
    stored: bytes
    sync: bytes


class Container:
    """A file taken apart. It raises EOFError if the file is cut."""

    def __init__(self, data: bytes) -> None:
        reader = Reader(data)
        assert reader.take(4) == MAGIC
        self.meta: dict[str, bytes] = reader.value(_METADATA)
        self.schema: Schema = json.loads(self.meta["avro.schema"])
        self.codec = self.meta.get("avro.codec", b"null").decode()
        self.sync = reader.take(16)
        self.header_size = reader.tell()
        self.blocks: list[Block] = []
        while (start := reader.tell()) < len(data):
            count, stored, sync = reader.long(), reader.sized(), reader.take(16)
            self.blocks.append(Block(start, reader.tell(), count, stored, sync))

    @property
    def user_meta(self) -> dict[str, bytes]:
        return {key: it for key, it in self.meta.items() if not key.startswith("avro.")}

    def content(self, which: Block) -> bytes:
        assert which.sync == self.sync, "wrong sync marker"
        assert which.count > 0, "a block of no records"
        return decompress(self.codec, which.stored)

    @property
    def payload(self) -> bytes:
        """The encoded records, end to end: a quick way to compare large files."""
        return b"".join(map(self.content, self.blocks))

    @property
    def values(self) -> list[Any]:
        type_ = parse(self.schema)
        values = []
        for it in self.blocks:
            reader = Reader(self.content(it))
            values += [reader.value(type_) for _ in range(it.count)]
            assert not reader.read(), "bytes are left after a block's last record"
        return values
