"""Avro's binary encoding, written from the specification."""

import struct
from io import BytesIO
from random import Random
from typing import Any

from support.schemas import Branch, Type

_REAL_FORMATS = {"float": "<f", "double": "<d"}


def long(value: int) -> bytes:
    rest = 2 * value if value >= 0 else -2 * value - 1
    out = bytearray()
    while rest > 0x7F:
        out.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*out, rest])


def sized(content: bytes | str) -> bytes:
    data = content.encode() if isinstance(content, str) else content
    return long(len(data)) + data


def unscaled(value: int, size: int = 0) -> bytes:
    """A decimal's two's complement, by default in the fewest bytes."""
    return value.to_bytes(size or max(value, ~value).bit_length() // 8 + 1, "big", signed=True)


def big_decimal(value: int, scale: int) -> bytes:
    return sized(unscaled(value)) + long(scale)


def duration(months: int, days: int, millis: int) -> bytes:
    return struct.pack("<3I", months, days, millis)


def encode(type_: Type, value: Any, odd: Random | None = None) -> bytes:
    """With `odd`, arrays and maps are split into blocks at random, some with negative counts."""
    match type_.kind:
        case "null":
            return b""
        case "boolean":
            return bytes([value])
        case "int" | "long":
            return long(value)
        case "float" | "double":
            return struct.pack(_REAL_FORMATS[type_.kind], value)
        case "bytes" | "string":
            return sized(value)
        case "fixed":
            return bytes(value)
        case "enum":
            return long(type_.attributes["symbols"].index(value))
        case "union":
            return long(value.position) + encode(type_.inner[value.position], value.value, odd)
        case "array":
            return _blocks([encode(type_.inner[0], it, odd) for it in value], odd)
        case "map":
            entries = [sized(key) + encode(type_.inner[0], it, odd) for key, it in value.items()]
            return _blocks(entries, odd)
        case _:
            return b"".join(encode(it, value[name], odd) for name, it in type_.fields.items())


def _blocks(items: list[bytes], odd: Random | None) -> bytes:
    out = b""
    while items:
        count = odd.randint(1, len(items)) if odd else len(items)
        body, items = b"".join(items[:count]), items[count:]
        out += long(-count) + sized(body) if odd and odd.random() < 0.5 else long(count) + body
    return out + long(0)


class Reader(BytesIO):
    """Raises EOFError where the data stops short."""

    def take(self, size: int) -> bytes:
        assert size >= 0
        data = self.read(size)
        if len(data) < size:
            raise EOFError
        return data

    def long(self) -> int:
        value = shift = 0
        while True:
            byte = self.take(1)[0]
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value >> 1 ^ -(value & 1)

    def sized(self) -> bytes:
        return self.take(self.long())

    def value(self, type_: Type) -> Any:
        match type_.kind:
            case "null":
                return None
            case "boolean":
                return (False, True)[self.take(1)[0]]
            case "int" | "long":
                return self.long()
            case "float" | "double":
                layout = _REAL_FORMATS[type_.kind]
                return struct.unpack(layout, self.take(struct.calcsize(layout)))[0]
            case "bytes":
                return self.sized()
            case "string":
                return self.sized().decode()
            case "fixed":
                return self.take(type_.attributes["size"])
            case "enum":
                return type_.attributes["symbols"][self.long()]
            case "union":
                position = self.long()
                return Branch(position, self.value(type_.inner[position]))
            case "array":
                return self._items(type_.inner[0], keyed=False)
            case "map":
                return dict(self._items(type_.inner[0], keyed=True))
            case _:
                return {name: self.value(it) for name, it in type_.fields.items()}

    def _items(self, type_: Type, keyed: bool) -> list[Any]:
        items = []
        while count := self.long():
            end = self.long() + self.tell() if count < 0 else None
            for _ in range(abs(count)):
                items.append(
                    (self.sized().decode(), self.value(type_)) if keyed else self.value(type_)
                )
            assert end in (None, self.tell()), "a block of items has the wrong size"
        return items


def exact(values: list[Any]) -> list[str]:
    """For comparing values: unlike ==, it tells 0.0 from -0.0 and 1, and NaN equals NaN."""
    return [repr(it) for it in values]
