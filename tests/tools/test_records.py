"""Keys of records and maps: order, defaults, and those missing, unknown or repeated."""

import itertools
import json
from random import Random
from typing import Any

import pytest

from support.binary import exact
from support.container import Container
from support.convert import packed, refused
from support.samples import ROW, ROW_FLAGS
from support.schemas import Branch, Schema, array, decimal, enum, fixed, map_of, record, temporal
from support.tools import pack


def test_keys_come_in_any_order_which_may_change_from_record_to_record() -> None:
    schema = record("R", a="int", ab="string", abc=array("int"), b=record("S", x="int", y="int"))
    value = {"a": 1, "ab": "two", "abc": [3], "b": {"y": 5, "x": 4}}
    orders = [json.dumps(dict(it)) for it in itertools.permutations(value.items())]
    assert packed(schema, "\n".join(orders * 2)) == [value] * 48


def test_a_wide_record_in_shuffled_order() -> None:
    value = {f"field_with_a_long_common_prefix_{i}": i for i in range(300)}
    random = Random(1)
    orders = [json.dumps(dict(random.sample(list(value.items()), 300))) for _ in range(5)]
    assert packed(record("Wide", **dict.fromkeys(value, "int")), "".join(orders)) == [value] * 5


def test_a_key_may_be_escaped() -> None:
    assert packed(ROW, r'{"\u0069d":1,"n\u0061me":""}') == [{"id": 1, "name": ""}]


@pytest.mark.parametrize(
    ("schema", "default", "value"),
    [
        ("boolean", True, True),
        ("long", -(2**63), -(2**63)),
        ("double", 1, 1.0),
        ("float", 0.5, 0.5),
        ("string", "é\0", "é\0"),
        ("bytes", "\xff\0", b"\xff\0"),
        (fixed("F", 2), "\xffa", b"\xffa"),
        (enum("E", "A", "B"), "B", "B"),
        (array("int"), [1, 2], [1, 2]),
        (map_of("int"), {"k": 1}, {"k": 1}),
        (record("S", x="int", y=("int", 2)), {"x": 1}, {"x": 1, "y": 2}),
        (["int", "null"], 5, Branch(0, 5)),
        (["null", "int"], 5, Branch(1, 5)),
        (temporal("date"), 3, 3),
        (decimal(4, 2), "\x01", b"\x01"),
    ],
)
def test_a_missing_key_takes_the_default(schema: Schema, default: Any, value: Any) -> None:
    values = packed(record("R", a="int", b=(schema, default), c="int"), '{"a":1,"c":2}')
    assert exact(values) == exact([{"a": 1, "b": value, "c": 2}])


def test_a_missing_key_with_no_default_is_null_if_that_is_allowed() -> None:
    schema = record("R", a=["int", "null"], b="null")
    assert packed(schema, "{}") == [{"a": Branch(1, None), "b": None}]
    refused(ROW, '{"id":1}', says="field name: the key is missing")


def test_an_explicit_null_is_not_a_missing_key() -> None:
    assert packed(record("R", a=(["int", "null"], 5)), '{"a":null}') == [{"a": Branch(1, None)}]
    refused(record("R", a=("int", 5)), '{"a":null}')


@pytest.mark.parametrize("flags", [(), ("--unknown", "error")])
@pytest.mark.parametrize("key", ["extra", "nam", "names", "ID", ""])
def test_an_unknown_key_is_an_error_that_names_the_way_out(key: str, flags: tuple[str]) -> None:
    says = f'no field "{key}"; add it to the schema, or use --unknown drop'
    refused(ROW, f'{{"id":1,"{key}":2,"name":""}}', *flags, says=says)


def test_unknown_drop_skips_any_value_and_counts() -> None:
    source = r'{"x":{"id":[{},"}\"]",-1e5]},"id":1,"y":null,"name":"a","z":"\\"}'
    result = pack(*ROW_FLAGS, "--unknown", "drop", stdin=source).ok("dropped 3 unknown fields")
    assert Container(result.stdout).values == [{"id": 1, "name": "a"}]


@pytest.mark.parametrize("junk", ["[1,}", "[1 2]", "nul", '{"a"}', "01", r'"\q"'])
def test_a_dropped_value_must_still_be_json(junk: str) -> None:
    refused(ROW, f'{{"id":1,"name":"","x":{junk}}}', "--unknown", "drop")


@pytest.mark.parametrize(
    ("schema", "source"),
    [
        (ROW, '{"id":1,"id":1,"name":""}'),
        (ROW, '{"id":1,"name":"","id":2}'),
        (ROW, '{"name":"","name":"","id":2}'),
        (map_of("int"), '{"a":1,"b":2,"a":3}'),
        (map_of("int"), r'{"a":1,"\u0061":2}'),
        pytest.param(
            map_of("int"), "{" + ",".join(f'"{i % 500}":0' for i in range(501)) + "}", id="large"
        ),
    ],
)
def test_a_repeated_key_is_an_error(schema: Schema, source: str) -> None:
    refused(schema, source, says="repeated")


def test_nested_and_neighbouring_maps_may_share_keys() -> None:
    value = {"a": {"a": 1, "b": 2}, "b": {"a": 3}}
    assert packed(map_of(map_of("int")), json.dumps(value) * 2) == [value] * 2
