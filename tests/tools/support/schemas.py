"""Schemas: short ways to write them as JSON, and a model with the names resolved."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Schema = str | list[Any] | dict[str, Any]

PRIMITIVES = ("null", "boolean", "int", "long", "float", "double", "bytes", "string")
# Logical types of time, with the underlying type and the decimal places of a second.
TEMPORALS = {
    "date": ("int", 0),
    "time-millis": ("int", 3),
    "time-micros": ("long", 6),
    "timestamp-millis": ("long", 3),
    "timestamp-micros": ("long", 6),
    "timestamp-nanos": ("long", 9),
    "local-timestamp-millis": ("long", 3),
    "local-timestamp-micros": ("long", 6),
    "local-timestamp-nanos": ("long", 9),
}


def record(name: str, /, **fields: Schema | tuple[Schema, Any]) -> dict[str, Any]:
    """A field is its type, or a pair of its type and its default."""
    declared = [
        {"name": key, "type": it[0], "default": it[1]}
        if isinstance(it, tuple)
        else {"name": key, "type": it}
        for key, it in fields.items()
    ]
    return {"type": "record", "name": name, "fields": declared}


def array(items: Schema) -> dict[str, Any]:
    return {"type": "array", "items": items}


def map_of(values: Schema) -> dict[str, Any]:
    return {"type": "map", "values": values}


def enum(name: str, *symbols: str) -> dict[str, Any]:
    return {"type": "enum", "name": name, "symbols": list(symbols)}


def fixed(name: str, size: int, **attributes: Any) -> dict[str, Any]:
    return {"type": "fixed", "name": name, "size": size, **attributes}


def temporal(name: str) -> dict[str, Any]:
    return {"type": TEMPORALS[name][0], "logicalType": name}


def decimal(precision: int, scale: int, size: int = 0, name: str = "Amount") -> dict[str, Any]:
    """On bytes, or on a fixed if it has a size."""
    underlying = fixed(name, size) if size else {"type": "bytes"}
    return {**underlying, "logicalType": "decimal", "precision": precision, "scale": scale}


UUID = {"type": "string", "logicalType": "uuid"}
FIXED_UUID = fixed("Id", 16, logicalType="uuid")
DURATION = fixed("Span", 12, logicalType="duration")
BIG_DECIMAL = {"type": "bytes", "logicalType": "big-decimal"}


class Branch(NamedTuple):
    """A union's value."""

    position: int
    value: Any


@dataclass(eq=False, repr=False)
class Type:
    kind: str
    name: str  # the full name or else the kind, which is also its tag in a union
    attributes: dict[str, Any] = field(default_factory=dict)
    fields: dict[str, "Type"] = field(default_factory=dict)
    # A union's branches, or the one type inside an array or map.
    inner: list["Type"] = field(default_factory=list)

    @property
    def logical(self) -> str:
        return str(self.attributes.get("logicalType", ""))


def parse(schema: Schema) -> Type:
    """Trusts the schema to be valid."""
    return _parse(schema, "", {})


def inline(schema: Schema) -> str:
    """As `-s` takes it."""
    return json.dumps(schema)


def _qualify(name: str, namespace: str) -> str:
    return name if "." in name or not namespace else f"{namespace}.{name}"


def _parse(schema: Schema, namespace: str, named: dict[str, Type]) -> Type:
    if isinstance(schema, str):
        return Type(schema, schema) if schema in PRIMITIVES else named[_qualify(schema, namespace)]
    if isinstance(schema, list):
        return Type("union", "union", inner=[_parse(it, namespace, named) for it in schema])
    made = Type(schema["type"], schema["type"], schema)
    if made.kind in ("record", "enum", "fixed"):
        made.name = _qualify(schema["name"], schema.get("namespace", namespace))
        named[made.name] = made
        namespace = made.name.rpartition(".")[0]
    for it in schema.get("fields", ()):
        made.fields[it["name"]] = _parse(it["type"], namespace, named)
    made.inner = [
        _parse(schema[it], namespace, named) for it in ("items", "values") if it in schema
    ]
    return made
