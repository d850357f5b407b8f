"""Schemas and flags that these tests share."""

import json
from pathlib import Path
from typing import Any

import pytest

from support.binary import unscaled
from support.registry import FLAVOURS, Registry, Version
from support.samples import ROW, rows
from support.schemas import Schema, decimal, record
from support.tools import Argument, Result, cat
from support.wire import FRAMINGS, confluent, framed

every_flavour = pytest.mark.parametrize("registry", FLAVOURS, indirect=True)


def for_framings(framings: tuple[str, ...]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("framing", framings, ids=lambda it: it.partition(":")[0])


every_framing = for_framings(FRAMINGS)
every_real_framing = for_framings(FRAMINGS[1:])

USER = record("User", id="long", name="string", email="string")
ANN = {"id": 5, "name": "ann", "email": "ann@example.org"}

POINT = record("geo.Point", x="int", y="int")
# Each names the one before it. WHOLE_TRIP stands alone.
PLACE = record("geo.Place", at="Point")
TRIP = record("Trip", start="geo.Place", via="geo.Point")
WHOLE_TRIP = record("Trip", start=record("geo.Place", at=POINT), via="geo.Point")
A_TRIP = {"start": {"at": {"x": 1, "y": 2}}, "via": {"x": 3, "y": 4}}

# 12.34 or 0.1234, by the scale, which no fingerprint shows.
A_PRICE = {"amount": unscaled(1234)}


def price(scale: int) -> dict[str, Any]:
    return record("Price", amount=decimal(9, scale))


def numbered(number: int) -> dict[str, Any]:
    """Any two have different fingerprints and print differently."""
    return record("Event", **{f"n{number}": "long"})


def store(files: dict[str, Schema], folder: str = "store") -> tuple[str, str]:
    """Writes NAME.avsc for each, and returns the flags."""
    for name, schema in files.items():
        path = Path(folder, f"{name}.avsc")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(schema, indent=2))
    return "--store", folder


def add_trip(registry: Registry) -> Version:
    point = registry.add("geo/point +1", POINT).named("geo.Point")
    place = registry.add("place", PLACE, point).named("geo.Place")
    return registry.add("trips-value", TRIP, place, point)


def from_kafka(url: str) -> tuple[str, ...]:
    return "--from", "confluent", "--in-framing", "len32", "-r", url


def read_row(url: str, *flags: Argument, **options: Any) -> Result:
    """Reads one ROW under id 1."""
    message = framed("len32", confluent(1, ROW, rows(1)))
    return cat(*from_kafka(url), *flags, stdin=message, **options)
