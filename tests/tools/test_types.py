"""Every type of the specification, printed and read in both JSON forms."""

import math
from random import Random
from typing import Any

import pytest

from support.container import build
from support.convert import assert_both_ways, assert_spelled, packed, printed, refused
from support.schemas import Branch, Schema, array, enum, fixed, map_of, record
from support.text import FORMS, lines, tokens
from support.tools import cat

SUIT = enum("Suit", "HEARTS", "SPADES")
POINT = record("Point", x="int", y="int")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("schema", "value", "spelling"),
    [
        ("null", None, "null"),
        ("boolean", True, "true"),
        ("boolean", False, "false"),
        ("int", -(2**31), "-2147483648"),
        ("int", 2**31 - 1, "2147483647"),
        ("long", -(2**63), "-9223372036854775808"),
        ("long", 2**63 - 1, "9223372036854775807"),
        ("float", 0.5, "0.5"),
        ("double", math.nan, '"NaN"'),
        ("string", "", '""'),
        ("string", 'é "😀"\\\n\0', r'"é \"😀\"\\\n\u0000"'),
        ({"type": "string"}, "a", '"a"'),
        (SUIT, "SPADES", '"SPADES"'),
        (fixed("Nothing", 0), b"", '""'),
        (array("int"), [], "[]"),
        (array("null"), [None, None], "[null,null]"),
        (array(array("int")), [[], [1, 2]], "[[],[1,2]]"),
        (map_of("int"), {}, "{}"),
        (map_of("int"), {"z": 1, "": 2, 'a"': 3}, r'{"z":1,"":2,"a\"":3}'),
        (map_of("int"), {"a\0b": 1, "a\0c": 2}, r'{"a\u0000b":1,"a\u0000c":2}'),
        (record("Empty"), {}, "{}"),
        (POINT, {"x": 1, "y": 2}, '{"x":1,"y":2}'),
    ],
)
def test_both_forms_spell_these_alike(schema: Schema, value: Any, spelling: str, form: str) -> None:
    assert_spelled(schema, value, spelling, form)


@pytest.mark.parametrize("schema", ["bytes", fixed("Four", 4)])
def test_bytes_are_base64_in_plain_json_and_code_points_in_avro_json(schema: Schema) -> None:
    assert_spelled(schema, b"\0A\xfb\xff", '"AEH7/w=="')
    assert printed(schema, [b"\0A\xfb\xff"], "--to", "avro-json") == [r'"\u0000A\u00fb\u00ff"']
    assert packed(schema, r'"\u0000Aû\u00FF"', "--from", "avro-json") == [b"\0A\xfb\xff"]
    refused(schema, '"abc€"', "--from", "avro-json", says="U+00FF")


def test_bytes_of_every_value_and_length_survive() -> None:
    random = Random(1)
    assert_both_ways("bytes", [bytes(range(256)), *map(random.randbytes, range(200))])


@pytest.mark.parametrize(("style", "spelling"), [("hex", '"c3a90a"'), ("text", r'"é\n"')])
@pytest.mark.parametrize("schema", ["bytes", fixed("Three", 3)])
def test_bytes_flag_changes_both_directions(schema: Schema, style: str, spelling: str) -> None:
    assert printed(schema, ["é\n".encode()], "--bytes", style) == [spelling]
    assert packed(schema, spelling, "--bytes", style) == ["é\n".encode()]


@pytest.mark.parametrize("source", ['"QQ"', '"QQ="', '"Q==="', '"QQ==QQ=="', '"a b!"', '"-_-_"'])
def test_bad_base64_points_to_the_bytes_flag(source: str) -> None:
    refused("bytes", source, says="--bytes")


@pytest.mark.parametrize("source", ['"abc"', '"zz"', '"0x00"'])
def test_bad_hex_is_refused(source: str) -> None:
    refused("bytes", source, "--bytes", "hex", says="hexadecimal")


@pytest.mark.parametrize(
    ("schema", "source"),
    [
        ("null", "0"),
        ("null", '"null"'),
        ("boolean", "1"),
        ("boolean", '"true"'),
        ("int", "true"),
        ("int", "null"),
        ("string", "1"),
        ("string", "null"),
        ("bytes", "1"),
        (SUIT, '"CLUBS"'),
        (SUIT, '"hearts"'),
        (SUIT, '"HEART"'),
        (SUIT, "0"),
        (fixed("Two", 2), '"QQ=="'),
        (fixed("Two", 2), '"QUJD"'),
        (array("int"), "{}"),
        (array("int"), "1"),
        (map_of("int"), "1"),
        (POINT, '"x"'),
    ],
)
def test_a_value_of_another_type_is_refused(schema: Schema, source: str) -> None:
    refused(schema, source)


def test_every_symbol_of_a_large_enum_is_found() -> None:
    symbols = [f"S{i}" + "_" * (i % 40) for i in range(300)]
    assert_both_ways(enum("Many", *symbols), symbols)


def test_collections_whose_counts_and_lengths_take_several_bytes() -> None:
    sizes = [63, 64, 65, 8192]
    assert_both_ways(array("int"), [list(range(it)) for it in sizes])
    assert_both_ways(map_of("int"), [{f"k{i}": i for i in range(it)} for it in sizes])
    assert_both_ways("string", ["\n" * it for it in sizes] + ["x" * it for it in sizes])


@pytest.mark.parametrize("form", FORMS)
def test_split_arrays_and_maps_with_negative_counts_are_read(form: str) -> None:
    schema = array(map_of(array("null")))
    values = [[{f"k{i}": [None] * i for i in range(size)}] * size for size in range(12)]
    result = cat("--to", form, stdin=build(schema, values, odd=Random(1))).ok()
    assert tokens(result.lines) == tokens(lines(schema, values, form))


def test_records_may_refer_to_themselves_and_each_other() -> None:
    schema = record("Tree", size="int", forest=record("Forest", trees=array("Tree")))
    leaf = {"size": 1, "forest": {"trees": []}}
    assert_both_ways(schema, [leaf, {"size": 3, "forest": {"trees": [leaf, leaf]}}])


def test_short_names_resolve_in_the_enclosing_namespace() -> None:
    inner = record("b.Inner", own=enum("Kind", "B"), again="Kind", outer="a.Kind")
    schema = {
        **record("Outer", own=enum("Kind", "A"), inner=inner, either=["Kind", "b.Kind"]),
        "namespace": "a",
    }
    value = {
        "own": "A",
        "inner": {"own": "B", "again": "B", "outer": "A"},
        "either": Branch(0, "A"),
    }
    assert_spelled(
        schema,
        value,
        '{"own":"A","inner":{"own":"B","again":"B","outer":"A"},"either":{"a.Kind":"A"}}',
    )
