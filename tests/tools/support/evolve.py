"""Seeded random changes to a schema, and the specification's resolution of values across them."""

import json
from fractions import Fraction
from random import Random
from typing import Any

from support import schemas
from support.schemas import PRIMITIVES, Branch, Schema, Type

_PROMOTIONS = {
    "int": ("long", "float", "double"),
    "long": ("float", "double"),
    "float": ("double",),
    "string": ("bytes",),
}
# A new field's type, its default, and that default's value.
_ADDITIONS: list[tuple[Schema, Any, Any]] = [
    ("null", None, None),
    ("long", -(2**40), -(2**40)),
    ("double", 0.5, 0.5),
    ("string", "é" * 40, "é" * 40),
    (["null", "int"], None, Branch(0, None)),
    (schemas.array("boolean"), [True, False], [True, False]),
    (schemas.map_of("int"), {"k": 1}, {"k": 1}),
]
_DEFAULT_VALUES = {json.dumps([schema, default]): value for schema, default, value in _ADDITIONS}


def changed(seed: int, schema: Schema, *, any_union: bool = True, breaks: float = 0) -> Schema:
    """A schema that reads all that `schema` writes, but for a chance of `breaks` at each place."""
    return _Changer(Random(seed), any_union, breaks).place(schemas.parse(schema))


class _Changer:
    def __init__(self, random: Random, any_union: bool, breaks: float) -> None:
        self.random = random
        self.any_union = any_union
        self.breaks = breaks
        # Some schemas change everywhere, and some leave long stretches alone.
        self.rate = random.choice([0.05, 0.2, 0.4])
        self.names: dict[str, str] = {}

    def changes(self) -> bool:
        return self.random.random() < self.rate

    def fails(self) -> bool:
        return self.random.random() < self.breaks

    def shuffled(self, items: list[Any]) -> list[Any]:
        return self.random.sample(items, len(items)) if self.changes() else items

    def place(self, type_: Type) -> Schema:
        if self.fails():
            return self.random.choice(PRIMITIVES)
        if type_.kind == "union":
            return self.union(type_.inner)
        return self.union([type_]) if self.changes() else self.branch(type_, set())

    def union(self, inner: list[Type]) -> Schema:
        taken = {it.kind for it in inner}
        kept = [it for it in inner if not self.fails()]
        for extra in ("null", "boolean") if self.any_union else ("null",):
            if extra not in taken and self.random.random() < 0.5:
                kept.append(schemas.parse(extra))
        return [self.branch(it, taken) for it in self.shuffled(kept)] or "null"

    def branch(self, type_: Type, taken: set[str]) -> Schema:
        if type_.kind in ("record", "enum", "fixed"):
            return self.names.get(type_.name) or self.named(type_)
        if type_.inner:
            wrap = schemas.array if type_.kind == "array" else schemas.map_of
            return wrap(self.place(type_.inner[0]))
        wider = [it for it in _PROMOTIONS.get(type_.kind, ()) if it not in taken]
        if type_.logical or not wider or not self.changes():
            return type_.attributes or type_.kind
        taken.add(kind := self.random.choice(wider))
        return kind

    def named(self, type_: Type) -> Schema:
        made = {key: it for key, it in type_.attributes.items() if key != "namespace"}
        renames = self.changes()
        made["name"] = self.names[type_.name] = type_.name + "x" * renames
        if renames and not self.fails():
            made["aliases"] = [type_.name]
        if type_.kind == "record":
            made["fields"] = self.fields(type_)
        elif type_.kind == "enum":
            symbols = [it for it in made["symbols"] if not self.changes()]
            if symbols != made["symbols"] and not self.fails():
                made["default"] = "Other"
            made["symbols"] = self.shuffled([*symbols, "Other"])
        elif self.fails():
            made["size"] += 1
        return made

    def fields(self, type_: Type) -> list[dict[str, Any]]:
        fields: list[dict[str, Any]] = []
        for name in self.shuffled(list(type_.fields)):
            if self.changes():
                schema, default, _ = self.random.choice(_ADDITIONS)
                added = {"name": f"by_{name}", "type": schema}
                fields.append(added if self.fails() else {**added, "default": default})
            if not self.changes():
                naming = {"name": f"was_{name}", "aliases": [name]} if self.changes() else {}
                fields.append({"name": name, **naming, "type": self.place(type_.fields[name])})
        return fields


def resolved(writer: Schema, reader: Schema, values: list[Any]) -> list[Any]:
    """For a reader that `changed` made with no breaks."""
    types = schemas.parse(writer), schemas.parse(reader)
    return [_resolve(*types, it) for it in values]


def _branch_for(writer: Type, reader: Type) -> int:
    for position, it in enumerate(reader.inner):
        if writer.name in (it.name, *it.attributes.get("aliases", ())):
            return position
    return next(i for i, it in enumerate(reader.inner) if it.kind in _PROMOTIONS[writer.kind])


def _to_float(whole: int) -> float:
    """Going through a double would round twice."""
    unit = 1 << max(0, abs(whole).bit_length() - 24)
    return float(round(Fraction(whole, unit)) * unit)


def _field(writer: Type, reader: Type, field: dict[str, Any], value: dict[str, Any]) -> Any:
    for name in (field["name"], *field.get("aliases", ())):
        if name in value:
            return _resolve(writer.fields[name], reader.fields[field["name"]], value[name])
    return _DEFAULT_VALUES[json.dumps([field["type"], field["default"]])]


def _resolve(writer: Type, reader: Type, value: Any) -> Any:
    if writer.kind == "union":
        return _resolve(writer.inner[value.position], reader, value.value)
    match reader.kind:
        case "union":
            position = _branch_for(writer, reader)
            return Branch(position, _resolve(writer, reader.inner[position], value))
        case "record":
            fields = reader.attributes["fields"]
            return {it["name"]: _field(writer, reader, it, value) for it in fields}
        case "array":
            return [_resolve(writer.inner[0], reader.inner[0], it) for it in value]
        case "map":
            return {k: _resolve(writer.inner[0], reader.inner[0], it) for k, it in value.items()}
        case "enum":
            return value if value in reader.attributes["symbols"] else reader.attributes["default"]
        case "float" if writer.kind != "float":
            return _to_float(value)
        case "double":
            return float(value)
        case "bytes" if writer.kind == "string":
            return value.encode()
    return value
