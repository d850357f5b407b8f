"""Integers and floating point, against Python's own conversions."""

import math
import struct
from decimal import Decimal
from random import Random

import pytest

from support import generate
from support.binary import exact
from support.convert import assert_both_ways, assert_spelled, packed, refused
from support.text import float_of_bits


@pytest.mark.parametrize(("kind", "bits"), [("int", 32), ("long", 64)])
def test_integers_of_every_length_keep_their_digits(kind: str, bits: int) -> None:
    edges = [base**power for base in (2, 10) for power in range(64)]
    near = [sign * it + step for it in edges for sign in (1, -1) for step in (-1, 0, 1)]
    random = Random(bits)
    values = [it for it in near if -(1 << bits - 1) <= it < 1 << bits - 1]
    assert_both_ways(kind, values + [generate.integer(random, bits) for _ in range(3000)])


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("1e3", 1000),
        ("1E+3", 1000),
        ("7.0", 7),
        ('"12"', 12),
        ('"-12"', -12),
        ("-0", 0),
        ("0e999", 0),
        ("1200e-2", 12),
        ("9007199254740993.0", 2**53 + 1),
        ("9.223372036854775807e18", 2**63 - 1),
        ("-9223372036854775808.000", -(2**63)),
    ],
)
def test_a_whole_number_is_a_long_however_it_is_spelled(source: str, value: int) -> None:
    assert packed("long", source) == [value]


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("int", "2147483648"),
        ("int", "-2147483649"),
        ("int", '"2147483648"'),
        ("long", "9223372036854775808"),
        ("long", "-9223372036854775809"),
        ("long", "18446744073709551617"),
        ("long", "1e19"),
        ("long", "1e99999999999999999999"),
        ("float", "3.5e38"),
        ("double", "1.8e308"),
        ("double", "-1e999"),
    ],
)
def test_a_number_out_of_range_is_refused(kind: str, source: str) -> None:
    refused(kind, source, says="range")


@pytest.mark.parametrize("source", ["1.5", "1e-1", "1.00000000000000000001", '""', '"1x"', "NaN"])
def test_what_is_not_whole_is_no_long(source: str) -> None:
    refused("long", source)


@pytest.mark.parametrize("kind", ["long", "double"])
@pytest.mark.parametrize("source", ["01", "+1", "1.", ".5", "1e", "-", "--1", "0x10", "1_0", "inf"])
def test_what_json_does_not_call_a_number_is_refused(kind: str, source: str) -> None:
    refused(kind, source)


def test_a_double_in_quotes_is_refused() -> None:
    refused("double", '"1.5"')


@pytest.mark.parametrize(
    ("kind", "value", "spelling"),
    [
        ("double", 1.0, "1.0"),
        ("double", -0.0, "-0.0"),
        ("double", 0.1 + 0.2, "0.30000000000000004"),
        ("double", 1e-4, "0.0001"),
        ("double", 1e-5, "1e-5"),
        ("double", 1e15, "1000000000000000.0"),
        ("double", 1e16, "1e16"),
        ("double", 1e23, "1e23"),
        ("double", 5e-324, "5e-324"),
        ("double", 1.7976931348623157e308, "1.7976931348623157e308"),
        ("double", math.inf, '"Infinity"'),
        ("double", -math.inf, '"-Infinity"'),
        ("float", float_of_bits(0x3DCCCCCD), "0.1"),
        ("float", float_of_bits(1), "1e-45"),
        ("float", float_of_bits(0x7F7FFFFF), "3.4028235e38"),
        ("float", 16777216.0, "16777216.0"),
        ("float", math.nan, '"NaN"'),
    ],
)
def test_reals_print_in_the_shortest_text(kind: str, value: float, spelling: str) -> None:
    assert_spelled(kind, value, spelling)


@pytest.mark.parametrize("kind", ["float", "double"])
def test_nan_and_infinities_need_no_quotes(kind: str) -> None:
    assert exact(packed(kind, "NaN Infinity -Infinity")) == ["nan", "inf", "-inf"]


def test_doubles_agree_with_repr() -> None:
    random = Random(1)
    edges = [2.0**it for it in range(-1074, 1024)] + [float(f"1e{it}") for it in range(-323, 309)]
    values = edges + [math.nextafter(it, way) for it in edges for way in (0, math.inf)]
    values += [generate.real(random, "double") for _ in range(20000)]
    values += [round(random.uniform(-1e4, 1e4), random.randrange(18)) for _ in range(10000)]
    assert_both_ways("double", values, ["json"])


def test_floats_are_shortest_at_their_own_width() -> None:
    random = Random(2)
    values = [float_of_bits((it << 23) + step) for it in range(1, 255) for step in (-1, 0, 1)]
    values += [generate.real(random, "float") for _ in range(8000)]
    assert_both_ways("float", values, ["json"])


def test_long_numerals_round_as_python_rounds_them() -> None:
    random = Random(3)
    numerals = [
        f"{random.getrandbits(random.randint(1, 70))}.{random.getrandbits(random.randint(1, 90))}"
        + random.choice(["", f"e{random.randint(-320, 280)}", f"E+{random.randrange(25)}"])
        for _ in range(10000)
    ]
    numerals += ["9007199254740993", "9007199254740993." + "0" * 800 + "1", str(Decimal(5e-324))]
    assert packed("double", "\n".join(numerals)) == list(map(float, numerals))


def test_a_float_is_rounded_once_and_not_by_way_of_a_double() -> None:
    just_past_a_tie = "1.000000059604644775390625000001"
    assert struct.pack("<f", float(just_past_a_tie)) == struct.pack("<f", 1)
    assert packed("float", just_past_a_tie) == [1 + 2**-23]
