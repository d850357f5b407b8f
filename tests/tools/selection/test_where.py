"""--where, against Python's own comparisons."""

import json
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

import pytest

from support import generate, schemas
from support.binary import Reader
from support.container import build
from support.schemas import Schema, array, decimal, enum, inline, map_of, record, temporal
from support.text import lines
from support.tools import BAD_DATA, BAD_USAGE, cat, pack, write

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def signed(value: bytes) -> int:
    return int.from_bytes(value, signed=True)


def big_decimal(value: bytes) -> Fraction:
    reader = Reader(value)
    return Fraction(signed(reader.sized()), 10 ** reader.long())


def itself(value: Any) -> Any:
    return value


# Each type, with what Python orders its values by.
TYPES: dict[str, tuple[Schema, Callable[[Any], Any]]] = {
    **{it: (it, itself) for it in schemas.PRIMITIVES if it != "null"},
    **{it: (temporal(it), itself) for it in schemas.TEMPORALS},
    "enum": (enum("E", "Z", "A", "M"), "ZAM".index),
    "fixed": (schemas.fixed("F", 3), itself),
    "decimal": (decimal(40, 7), signed),
    "fixed decimal": (decimal(18, 2, 9), signed),
    "big-decimal": (schemas.BIG_DECIMAL, big_decimal),
    "uuid": (schemas.UUID, itself),
    "fixed uuid": (schemas.FIXED_UUID, itself),
}


def column(schema: Schema, values: list[Any]) -> bytes:
    rows = [{"x": it, "i": i} for i, it in enumerate(values)]
    return build(record("R", x=schema, i="int"), rows, per_block=7)


def kept(data: bytes, *conditions: str) -> list[int]:
    flags = [f"--where={it}" for it in conditions]
    return [it["i"] for it in cat(*flags, "--fields", "i", stdin=data).ok().values]


@pytest.mark.parametrize("name", TYPES)
def test_values_compare_as_in_python(name: str) -> None:
    schema, key = TYPES[name]
    random = Random(name)
    values = generate.values(random, schema, 60)
    data = column(schema, values)
    typed = [
        (it, json.loads(text, parse_float=str))
        for it, text in zip(values, lines(schema, values), strict=True)
    ]
    # No argument can hold NUL, NaN has a test of its own, and a time out of range has no text.
    usable = [
        (it, text if isinstance(text, str) else json.dumps(text))
        for it, text in typed
        if "\0" not in str(text) and it == it
        if isinstance(text, str) or name not in schemas.TEMPORALS
    ]
    for sign, holds in OPERATORS.items():
        chosen, text = random.choice(usable)
        expected = [i for i, it in enumerate(values) if holds(key(it), key(chosen))]
        assert kept(data, f"x{sign}'{text}'") == expected, (sign, text)


@pytest.mark.parametrize("text", ["2.5", "-2.5", "0.0201", "-0.001", "1e30", "-1e30", "2e0", "-0"])
def test_a_number_that_the_type_cannot_hold_still_compares_exactly(text: str) -> None:
    numbers = [-(2**31), -250, -3, -2, 0, 2, 3, 250, 2**31 - 1]
    cents = [it.to_bytes(4, signed=True) for it in numbers]
    for data, scale in (column("int", numbers), 1), (column(decimal(10, 2), cents), 100):
        for sign in "<=>":
            holds = [OPERATORS[sign](Fraction(it, scale), Fraction(text)) for it in numbers]
            assert kept(data, f"x{sign}{text}") == [i for i, it in enumerate(holds) if it]


def test_nan_equals_itself_and_has_no_order() -> None:
    data = column("double", [math.nan, 0.0, -0.0, math.inf])
    assert kept(data, "x=NaN") == [0]
    assert kept(data, "x!=0") == [0, 3]
    assert kept(data, "x>=0") == [1, 2, 3]


POINT = record("Point", x="int", tags=array("string"))
THING = record(
    "Thing",
    i="int",
    name=(["null", "string"], None),
    at=(["null", temporal("timestamp-millis")], None),
    either=(["null", "long", "string"], None),
    point=(["null", POINT], None),
    path=(array("Point"), []),
    places=(map_of("Point"), {}),
)
A, B = {"x": 1, "tags": ["a", "bc"]}, {"x": 2, "tags": []}
THINGS = [
    {"i": 0},
    {"i": 1, "name": "null", "at": "2024-03-01T00:00:00Z", "either": 5, "point": A},
    {"i": 2, "name": "", "at": "2024-02-29T23:59:59.999Z", "either": "5", "path": [B, A]},
    {"i": 3, "name": "a=1 and b=2", "either": "x", "point": B, "places": {"p": B, "q": A}},
]


@pytest.fixture(scope="module")
def things() -> bytes:
    return pack("-s", inline(THING), stdin=json.dumps(THINGS)).ok().stdout


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("name=null", [0]),
        ("name != null", [1, 2, 3]),
        ("name='null'", [1]),
        ("name=", [2]),
        ("name!=''", [0, 1, 3]),
        ('name="a=1 and b=2"', [3]),
        ("name~ul", [1]),
        ("name>'5'", [1, 3]),
        ("at>=2024-03-01", [1]),
        ("at=2024-02-29", [2]),
        ("at!=2024-02-29", [0, 1, 3]),
        ("at<=2024-02-29", [2]),
        ("at>2024-02-29", [1]),
        ("at<2024-02-29", []),
        ("at=2024-02-29T00:00", []),
        ("at<2024-03-01 00:00", [2]),
        ("at=2024-03-01T05:30:00+05:30", [1]),
        ("either=5", [1, 2]),
        ("either>4", [1]),
        ("either=x", [3]),
        ("point=null", [0, 2]),
        ("point.x=null", [0, 2]),
        ("point.x!=1", [0, 2, 3]),
        ("point.tags~bc", [1]),
        ("point.tags~b", []),
        ("path.x~1", [2]),
        ("path.tags~a", [2]),
        ("places~q", [3]),
        ("places.x~1", [3]),
        ("places.x~3", []),
    ],
)
def test_conditions(things: bytes, condition: str, expected: list[int]) -> None:
    assert kept(things, condition) == expected


@pytest.mark.parametrize(
    ("condition", "says"),
    [
        ("nmae=x", 'did you mean "name"?'),
        ("point.tag~x", 'did you mean "tags"?'),
        ("z=1", "it has i, name, at"),
        ("name", "one of = !="),
        ("name=~x", "one of = !="),
        ("i<null", "null has no order"),
        ("i=x", "not a valid int"),
        ("i~1", "looks in text"),
        ("at>2024", "not a valid timestamp"),
        ("point=1", "several parts"),
        ("path.x=1", "many values"),
        ("name>5", "it is text"),
        ("name=a and i=1", "one condition"),
        ("name='a' OR name='b'", "one condition"),
    ],
)
def test_what_cannot_be_meant_is_bad_usage(things: bytes, condition: str, says: str) -> None:
    assert not cat("--where", condition, stdin=things).fails(BAD_USAGE, says).stdout


def test_every_condition_must_hold(things: bytes) -> None:
    assert kept(things, "point!=null", "point.x<2", "i>0") == [1]


def test_the_order_is_reader_schema_where_fields_and_window() -> None:
    data = column("int", list(range(100)))
    reader = inline(record("R", i="long", added=("string", "new")))
    flags = ("--where=added=new", "--where=i>=50", "--fields=i", "--skip=10", "-n2")
    assert cat("--reader-schema", reader, *flags, stdin=data).ok().values == [{"i": 60}, {"i": 61}]
    assert cat("--count", "--where=x<30", "--skip=10", stdin=data).ok().values == [20]


def test_a_tombstone_counts_as_all_null() -> None:
    flags = ("--from=raw", "--in-framing=len32", "-s", inline(record("R", x="int")))
    data = bytes.fromhex("00000001 02 ffffffff")
    assert cat(*flags, "--where=x=null", stdin=data).ok().values == [None]
    assert cat(*flags, "--where=x!=1", stdin=data).ok().values == [None]
    assert cat(*flags, "--where=x<5", stdin=data).ok().values == [{"x": 1}]


def test_damage_shows_even_in_records_that_are_left_out() -> None:
    data = column("string", ["abc"]).replace(b"\x06abc", b"\x7eabc")
    cat("--where=i=9", write("bad.avro", data)).fails(BAD_DATA, "bad.avro")
