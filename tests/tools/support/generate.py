"""Seeded random schemas and values, which lean towards the edges."""

import math
import struct
import uuid
from dataclasses import dataclass
from random import Random
from typing import Any

from support import binary, schemas, text
from support.schemas import PRIMITIVES, TEMPORALS, Branch, Schema, Type

_PIECES = (*'[]{}",:\\/ \n\r\t\b\f\x00\x1f\x7f', *"é€\u2028\uffff😀", '\\"', "null", "plain words")
_DEEPEST = 5


@dataclass(frozen=True)
class Case:
    schema: Schema
    values: list[Any]

    def lines(self, form: str = "json") -> list[str]:
        return text.lines(self.schema, self.values, form)

    def json(self, form: str = "json") -> bytes:
        return text.joined(self.lines(form))


def case(
    seed: int,
    count: int = 20,
    *,
    logical: bool = True,
    any_union: bool = True,
    empty_records: bool = True,
) -> Case:
    """Without `any_union`, a union is null and one other type, so a value tells its branch."""
    random = Random(seed)
    maker = _SchemaMaker(random, logical, any_union, empty_records)
    schema = maker.record(0, "") if random.random() < 0.8 else maker.type(0, "")
    return Case(schema, values(random, schema, count))


def values(random: Random, schema: Schema, count: int) -> list[Any]:
    type_ = schemas.parse(schema)
    return [_value(random, type_, 0) for _ in range(count)]


def integer(random: Random, bits: int) -> int:
    """Of any width up to `bits`, and often next to a power of two or ten."""
    width = random.randrange(bits)
    size: int = random.choice([random.getrandbits(width), 1 << width, 10 ** int(width * 0.31)])
    most = 1 << bits - 1
    return max(-most, min(most - 1, random.choice([size, -size]) + random.randint(-1, 1)))


def real(random: Random, kind: str) -> float:
    layout = struct.Struct("<f" if kind == "float" else "<d")
    roll = random.random()
    if roll < 0.1:
        return random.choice([0.0, -0.0, math.inf, -math.inf, math.nan])
    everyday = random.randint(-(10**6), 10**6) / 10 ** random.randrange(8)
    (value,) = layout.unpack(layout.pack(everyday) if roll < 0.5 else random.randbytes(layout.size))
    return math.nan if math.isnan(value) else float(value)


def string(random: Random) -> str:
    pieces = random.choice([_PIECES, "abcdefghij klmnop"])
    return "".join(random.choices(pieces, k=random.choice([0, 1, 3, 8, random.randrange(80)])))


class _SchemaMaker:
    def __init__(self, random: Random, logical: bool, any_union: bool, empty_records: bool) -> None:
        self.random = random
        self.logical = logical
        self.any_union = any_union
        self.least_fields = 0 if empty_records else 1
        self.serial = 0
        self.finished: list[str] = []
        # Records still being declared, which only an array, map or nullable union may refer to.
        self.open: list[str] = []

    def name(self, namespace: str) -> tuple[dict[str, str], str]:
        """The attributes that name a new type, in one of the three ways, and its full name."""
        self.serial += 1
        short = f"T{self.serial}"
        other = self.random.choice(["a", "a.b", "org.example"])
        return self.random.choice(
            [
                ({"name": short}, f"{namespace}.{short}".lstrip(".")),
                ({"name": short, "namespace": other}, f"{other}.{short}"),
                ({"name": f"{other}.{short}"}, f"{other}.{short}"),
            ]
        )

    def named(self, schema: dict[str, Any], namespace: str) -> Schema:
        attributes, full_name = self.name(namespace)
        self.finished.append(full_name)
        return {**schema, **attributes}

    def reference(self, names: list[str], namespace: str) -> str | None:
        # From inside a namespace, a type that has none cannot be named.
        reachable = [it for it in names if "." in it or not namespace]
        return self.random.choice(reachable) if reachable else None

    def record(self, depth: int, namespace: str) -> Schema:
        attributes, full_name = self.name(namespace)
        self.open.append(full_name)
        count = self.random.randint(self.least_fields, 4) if depth else self.random.randint(1, 10)
        fields = {
            f"f{i}" + "_" * self.random.choice([0, 0, 5, 14, 40]): self.type(
                depth + 1, full_name.rpartition(".")[0]
            )
            for i in range(count)
        }
        self.finished.append(self.open.pop())
        return {**schemas.record("", **fields), **attributes}

    def union(self, depth: int, namespace: str) -> Schema:
        branches: dict[str, Schema] = {}
        for _ in range(self.random.randint(1, 5) if self.any_union else 1):
            known = len(self.finished)
            branch = self.type(depth + 1, namespace, in_union=True)
            tag = branch["type"] if isinstance(branch, dict) else str(branch)
            if tag in ("record", "enum", "fixed"):
                tag = self.finished[-1]
            if tag in branches:
                del self.finished[known:]
            else:
                branches[tag] = branch
        listed = list(branches.values())
        if "null" not in branches and (not self.any_union or self.random.random() < 0.5):
            listed.insert(self.random.randint(0, len(listed)), "null")
        return listed

    def logical_type(self, namespace: str) -> Schema:
        precision = self.random.choice([1, 9, 18, 19, 38, 39, 76])
        scale = self.random.randint(0, precision)
        size = len(binary.unscaled(10**precision)) + self.random.randrange(3)
        choice = self.random.choice(
            [
                *map(schemas.temporal, TEMPORALS),
                *[schemas.decimal(precision, scale), schemas.decimal(precision, scale, size)] * 2,
                *[schemas.UUID, schemas.FIXED_UUID, schemas.DURATION, schemas.BIG_DECIMAL],
            ]
        )
        return self.named(choice, namespace) if choice["type"] == "fixed" else choice

    def type(self, depth: int, namespace: str, in_union: bool = False) -> Schema:
        kinds = [*PRIMITIVES, "enum", "fixed", "reference"] + ["logical"] * 6 * self.logical
        if depth < 4:
            kinds += ["record", "array", "map"] * 2 + ["union"] * 5 * (not in_union)
            kinds += ["recursion"] * (not in_union)
        match self.random.choice(kinds):
            case "enum":
                symbols = [f"S{i}" for i in range(self.random.choice([1, 3, 70]))]
                return self.named(schemas.enum("", *symbols), namespace)
            case "fixed":
                return self.named(schemas.fixed("", self.random.randint(1, 20)), namespace)
            case "reference":
                return self.reference(self.finished, namespace) or "long"
            case "recursion":
                name = self.reference(self.open, namespace) or "string"
                ways: list[Schema] = [["null", name], schemas.array(name), schemas.map_of(name)]
                return self.random.choice(ways)
            case "logical":
                return self.logical_type(namespace)
            case "record":
                return self.record(depth, namespace)
            case "array":
                return schemas.array(self.type(depth + 1, namespace))
            case "map":
                return schemas.map_of(self.type(depth + 1, namespace))
            case "union":
                return self.union(depth, namespace)
            case primitive:
                return primitive


def _logical_value(random: Random, type_: Type) -> Any:
    match type_.logical:
        case "decimal":
            most = 10 ** random.randint(1, type_.attributes["precision"]) - 1
            number = random.choice([most, -most, 0, *[random.randint(-most, most)] * 3])
            return binary.unscaled(number, type_.attributes.get("size", 0))
        case "big-decimal":
            return binary.big_decimal(integer(random, 200), random.randrange(30))
        case "uuid":
            made = uuid.UUID(bytes=random.randbytes(16))
            return str(made) if type_.kind == "string" else made.bytes
        case "duration":
            return binary.duration(*(random.getrandbits(random.choice([4, 32])) for _ in range(3)))
        case name:
            bits = 32 if type_.kind == "int" else 64
            if random.random() < 0.2 or name.endswith("nanos"):
                return integer(random, bits)
            per_day = 1 if name == "date" else 86400 * 10 ** TEMPORALS[name][1]
            day = 0 if name.startswith("time-") else random.randint(text.FIRST_DAY, text.LAST_DAY)
            return day * per_day + random.randrange(per_day)


def _value(random: Random, type_: Type, depth: int) -> Any:
    if type_.logical:
        return _logical_value(random, type_)
    match type_.kind:
        case "null":
            return None
        case "boolean":
            return random.random() < 0.5
        case "int" | "long":
            return integer(random, 32 if type_.kind == "int" else 64)
        case "float" | "double":
            return real(random, type_.kind)
        case "string":
            return string(random)
        case "bytes" | "fixed":
            return random.randbytes(type_.attributes.get("size", random.randrange(50)))
        case "enum":
            return random.choice(type_.attributes["symbols"])
        case "union":
            kinds = [it.kind for it in type_.inner]
            must_end = depth >= _DEEPEST and "null" in kinds
            position = kinds.index("null") if must_end else random.randrange(len(kinds))
            return Branch(position, _value(random, type_.inner[position], depth))
        case "array" | "map":
            # Past 63 items, the count takes a second byte.
            sizes = [0, 1, 2, 3] if type_.inner[0].inner or type_.inner[0].fields else [0, 1, 4, 70]
            count = 0 if depth >= _DEEPEST else random.choice(sizes)
            items = [_value(random, type_.inner[0], depth + 1) for _ in range(count)]
            if type_.kind == "array":
                return items
            # avro-c would end a key at its first NUL.
            return {string(random).replace("\0", ""): it for it in items}
        case _:
            return {name: _value(random, it, depth + 1) for name, it in type_.fields.items()}
