"""The JSON that a value must print as: plain JSON by the manual, avro-json by the specification."""

import base64
import json
import math
import re
import struct
import uuid
from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_UP, Context, Decimal
from typing import Any

from support.binary import Reader
from support.schemas import TEMPORALS, Branch, Schema, Type, parse

FORMS = ("json", "avro-json")
EPOCH = datetime(1970, 1, 1)
FIRST_DAY, LAST_DAY = (datetime.min - EPOCH).days, (datetime.max - EPOCH).days


def lines(schema: Schema, values: Iterable[Any], form: str = "json") -> list[str]:
    type_ = parse(schema)
    return [_text(type_, it, plain=form == "json") for it in values]


def joined(texts: Iterable[str]) -> bytes:
    return "".join(it + "\n" for it in texts).encode()


def tokens(texts: Iterable[str]) -> list[Any]:
    """For comparing JSON whatever its spacing and escapes. Key order and digits still count."""
    decoder = json.JSONDecoder(
        object_pairs_hook=lambda pairs: ("object", pairs),
        parse_int=lambda digits: ("number", digits),
        parse_float=lambda digits: ("number", digits),
        parse_constant=lambda word: ("bare word", word),
    )
    return [decoder.decode(it) for it in texts]


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def double_text(value: float) -> str:
    """Python's repr, with no plus sign or padding in the exponent."""
    if not math.isfinite(value):
        return quoted(json.dumps(value))
    return re.sub(r"e\+?(-?)0*", r"e\1", repr(value))


def float_of_bits(bits: int) -> float:
    return float(struct.unpack("<f", struct.pack("<I", bits))[0])


def float_text(value: float) -> str:
    """The nearest of the shortest decimals that round to this 32-bit value."""
    if value == 0 or not math.isfinite(value):
        return double_text(value)
    size = abs(value)
    (bits,) = struct.unpack("<I", struct.pack("<f", size))
    # Doubles hold the midpoints exactly. A tie rounds to the even neighbour.
    low = Decimal((size + float_of_bits(bits - 1)) / 2)
    high = Decimal((size + min(float_of_bits(bits + 1), 2.0**128)) / 2)
    for digits in range(1, 10):
        for rounding in (ROUND_HALF_EVEN, ROUND_DOWN, ROUND_UP):
            short = Context(digits, rounding).create_decimal_from_float(size)
            if low < short < high or (bits % 2 == 0 and short in (low, high)):
                return double_text(math.copysign(float(short), value))
    raise AssertionError("nine digits tell every float apart")


def _decimal_text(unscaled: bytes, scale: int) -> str:
    return quoted(format(Decimal(f"{int.from_bytes(unscaled, signed=True)}e{-scale}"), "f"))


def _temporal_text(name: str, value: int) -> str:
    places = TEMPORALS[name][1]
    seconds, fraction = divmod(value * 86400 if name == "date" else value, 10**places)
    first, last = (0, 0) if name.startswith("time-") else (FIRST_DAY, LAST_DAY)
    if not first <= seconds // 86400 <= last:
        return str(value)
    day, time = (EPOCH + timedelta(seconds=seconds)).isoformat().split("T")
    time += f".{fraction:0{places}}"
    if name == "date":
        return quoted(day)
    if name.startswith("time-"):
        return quoted(time)
    return quoted(f"{day}T{time}" if name.startswith("local-") else f"{day}T{time}Z")


def _logical_text(type_: Type, value: Any) -> str:
    match type_.logical:
        case "decimal":
            return _decimal_text(value, type_.attributes.get("scale", 0))
        case "big-decimal":
            reader = Reader(value)
            return _decimal_text(reader.sized(), reader.long())
        case "uuid":
            return quoted(value if type_.kind == "string" else str(uuid.UUID(bytes=value)))
        case "duration":
            months, days, millis = struct.unpack("<3I", value)
            return f'{{"months":{months},"days":{days},"millis":{millis}}}'
        case name:
            return _temporal_text(name, value)


def _usual_kind(type_: Type) -> str:
    if type_.logical:
        return "object" if type_.logical == "duration" else "string"
    if type_.kind in ("int", "long", "float", "double"):
        return "number"
    if type_.kind in ("record", "map"):
        return "object"
    return type_.kind if type_.kind in ("null", "boolean", "array") else "string"


def _union_text(type_: Type, value: Branch, plain: bool) -> str:
    branch = type_.inner[value.position]
    text = _text(branch, value.value, plain)
    kinds = [_usual_kind(it) for it in type_.inner]
    bare = plain and len(set(kinds)) == len(kinds)
    # A NaN is a string, and a date out of range a number, which another branch may claim.
    kind = "string" if text[0] == '"' else "number" if text[0] in "-0123456789" else None
    strays = kind != kinds[value.position] and kind in kinds
    return text if branch.kind == "null" or (bare and not strays) else _object({branch.name: text})


def _object(members: dict[str, str]) -> str:
    return "{" + ",".join(f"{quoted(key)}:{text}" for key, text in members.items()) + "}"


def _text(type_: Type, value: Any, plain: bool) -> str:
    if plain and type_.logical:
        return _logical_text(type_, value)
    match type_.kind:
        case "float":
            return float_text(value)
        case "double":
            return double_text(value)
        case "bytes" | "fixed":
            return quoted(base64.b64encode(value).decode() if plain else value.decode("latin-1"))
        case "union":
            return _union_text(type_, value, plain)
        case "array":
            return "[" + ",".join(_text(type_.inner[0], it, plain) for it in value) + "]"
        case "map":
            return _object({key: _text(type_.inner[0], it, plain) for key, it in value.items()})
        case "record":
            return _object({key: _text(it, value[key], plain) for key, it in type_.fields.items()})
        case _:
            return json.dumps(value, ensure_ascii=False)
