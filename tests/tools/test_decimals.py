"""Decimals on bytes and fixed, and big-decimal."""

from decimal import Decimal
from random import Random

import pytest

from support import generate
from support.binary import big_decimal, unscaled
from support.container import build
from support.convert import assert_both_ways, assert_spelled, packed, printed, refused
from support.schemas import BIG_DECIMAL, Schema, decimal
from support.tools import BAD_DATA, cat


@pytest.mark.parametrize("size", [0, 17])
@pytest.mark.parametrize(
    ("number", "scale", "spelling"),
    [
        (1230, 2, '"12.30"'),
        (0, 2, '"0.00"'),
        (-5, 3, '"-0.005"'),
        (128, 0, '"128"'),
        (-128, 0, '"-128"'),
        (2**63, 1, '"922337203685477580.8"'),
        (-(2**63), 0, '"-9223372036854775808"'),
        (10**38 - 1, 38, '"0.' + "9" * 38 + '"'),
    ],
)
def test_a_decimal_prints_every_place(number: int, scale: int, spelling: str, size: int) -> None:
    assert_spelled(decimal(38, scale, size), unscaled(number, size), spelling)


@pytest.mark.parametrize(
    "schema",
    [decimal(2, 1, 1), decimal(18, 4, 8), decimal(19, 0), decimal(38, 9, 16), decimal(900, 450)]
    + [BIG_DECIMAL],
)
def test_random_decimals_agree_with_python(schema: Schema) -> None:
    assert_both_ways(schema, generate.values(Random(1), schema, 500))


def test_decimals_around_every_power_of_two_take_the_fewest_bytes() -> None:
    numbers = [sign * 2**it + step for it in range(270) for sign in (1, -1) for step in (-1, 0, 1)]
    assert_both_ways(decimal(90, 7), list(map(unscaled, numbers)), ["json"])


@pytest.mark.parametrize(
    ("source", "number"),
    [
        ("12.3", 1230),
        ("12", 1200),
        ('"12.3000"', 1230),
        ("1.23e1", 1230),
        ("-0.0", 0),
        ("12345678901234567890.12", 1234567890123456789012),
    ],
)
def test_a_number_is_read_exactly(source: str, number: int) -> None:
    assert packed(decimal(22, 2), source) == [unscaled(number)]


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("1.234", "lose digits"),
        ('"1e-3"', "lose digits"),
        ("100.00", "range"),
        ('"-100"', "range"),
        ("1e999999999", "range"),
        ('"1,5"', "not a valid"),
        ('""', "not a valid"),
        ('"NaN"', "not a valid"),
    ],
)
def test_what_a_decimal_cannot_hold_is_refused(source: str, says: str) -> None:
    refused(decimal(4, 2), source, says=says)


def test_scale_is_zero_if_the_schema_has_none() -> None:
    assert_spelled({"type": "bytes", "logicalType": "decimal", "precision": 3}, b"\x07", '"7"')


def test_padding_that_another_writer_added_is_read() -> None:
    assert printed(decimal(4, 2), [unscaled(-1, 40), unscaled(1, 40)]) == ['"-0.01"', '"0.01"']


def test_a_big_decimal_keeps_its_own_scale() -> None:
    assert_spelled(BIG_DECIMAL, big_decimal(1230, 2), '"12.30"')
    assert_spelled(BIG_DECIMAL, big_decimal(-(10**3000), 0), '"-1' + "0" * 3000 + '"')
    assert packed(BIG_DECIMAL, "12.300") == [big_decimal(12300, 3)]


@pytest.mark.parametrize("scale", [-5, 5000, 2**31 - 1, -(2**31)])
def test_a_big_decimal_of_extreme_scale_comes_back_the_same(scale: int) -> None:
    (line,) = printed(BIG_DECIMAL, [big_decimal(120, scale)])
    assert Decimal(line.strip('"')) == Decimal(f"120e{-scale}")
    assert packed(BIG_DECIMAL, line) == [big_decimal(120, scale)]


def test_bytes_that_are_no_big_decimal_point_to_avro_json() -> None:
    data = build(BIG_DECIMAL, [b"xyz"])
    cat(stdin=data).fails(BAD_DATA, "record 1", "--to avro-json")
    assert cat("--to", "avro-json", stdin=data).ok().values == ["xyz"]
