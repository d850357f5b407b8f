"""When a union's value is bare or tagged, and which branch a bare value takes."""

import math
from typing import Any

import pytest

from support.binary import exact, unscaled
from support.container import Container
from support.convert import assert_spelled, packed, printed, refused
from support.schemas import (
    Branch,
    Schema,
    array,
    decimal,
    enum,
    fixed,
    inline,
    map_of,
    record,
    temporal,
)
from support.text import float_of_bits
from support.tools import pack

DATE = temporal("date")
CAT = record("pets.Cat", name="string", lives=("int", 9))
DOG = record("pets.Dog", name="string", tricks=("int", 0))
ONE_OF_EACH = ["null", "boolean", "long", "string", array("int"), map_of("int")]


@pytest.mark.parametrize(
    ("schema", "value", "plain", "avro_json"),
    [
        (ONE_OF_EACH, Branch(0, None), "null", "null"),
        (ONE_OF_EACH, Branch(1, True), "true", '{"boolean":true}'),
        (ONE_OF_EACH, Branch(2, 12), "12", '{"long":12}'),
        (ONE_OF_EACH, Branch(3, "12"), '"12"', '{"string":"12"}'),
        (ONE_OF_EACH, Branch(4, [1]), "[1]", '{"array":[1]}'),
        (ONE_OF_EACH, Branch(5, {"long": 1}), '{"long":1}', '{"map":{"long":1}}'),
        (["string", "null"], Branch(1, None), "null", "null"),
        (["int"], Branch(0, 1), "1", '{"int":1}'),
        (["null", DATE], Branch(1, 1), '"1970-01-02"', '{"int":1}'),
        (["long", DATE], Branch(1, 1), '"1970-01-02"', '{"int":1}'),
        (["null", decimal(4, 2)], Branch(1, b"A"), '"0.65"', '{"bytes":"A"}'),
        (["null", enum("a.E", "X")], Branch(1, "X"), '"X"', '{"a.E":"X"}'),
    ],
)
def test_branches_of_different_kinds_are_bare_only_in_plain_json(
    schema: Schema, value: Branch, plain: str, avro_json: str
) -> None:
    assert_spelled(schema, value, plain)
    assert_spelled(schema, value, avro_json, "avro-json")


@pytest.mark.parametrize(
    ("schema", "value", "spelling"),
    [
        (["null", "int", "long"], Branch(0, None), "null"),
        (["null", "int", "long"], Branch(2, 1), '{"long":1}'),
        (["int", "long", "boolean"], Branch(2, True), '{"boolean":true}'),
        (["string", "bytes"], Branch(1, b"A"), '{"bytes":"QQ=="}'),
        (["string", fixed("a.F", 1)], Branch(1, b"A"), '{"a.F":"QQ=="}'),
        (["string", DATE], Branch(1, 0), '{"int":"1970-01-01"}'),
        ([CAT, DOG], Branch(1, {"name": "", "tricks": 1}), '{"pets.Dog":{"name":"","tricks":1}}'),
        ([map_of("int"), "int", "long"], Branch(0, {"int": 1}), '{"map":{"int":1}}'),
        ([map_of("int"), "int", "long"], Branch(1, 1), '{"int":1}'),
    ],
)
def test_branches_that_share_a_kind_are_tagged(
    schema: Schema, value: Branch, spelling: str
) -> None:
    assert_spelled(schema, value, spelling)


@pytest.mark.parametrize(
    ("schema", "value", "spelling"),
    [
        (["string", "double"], Branch(1, math.nan), '{"double":"NaN"}'),
        (["string", "float"], Branch(1, -math.inf), '{"float":"-Infinity"}'),
        (["string", "double"], Branch(0, "NaN"), '"NaN"'),
        (["string", "double"], Branch(1, 1.5), "1.5"),
        (["null", "double"], Branch(1, math.nan), '"NaN"'),
        ([DATE, "double"], Branch(1, math.inf), '{"double":"Infinity"}'),
        ([DATE, "long"], Branch(0, 2**30), '{"int":1073741824}'),
        ([DATE, "long"], Branch(1, 2**30), "1073741824"),
        ([DATE, "null"], Branch(0, 2**30), "1073741824"),
    ],
)
def test_a_value_is_tagged_alone_if_another_branch_would_claim_it(
    schema: Schema, value: Branch, spelling: str
) -> None:
    assert_spelled(schema, value, spelling)


def test_an_object_that_looks_like_such_a_tag_keeps_its_branch() -> None:
    schema = ["string", "double", map_of("string")]
    values = [Branch(1, math.nan), Branch(2, {"double": "NaN"}), Branch(2, {"map": "x"})]
    assert exact(packed(schema, "\n".join(printed(schema, values)))) == exact(values)


@pytest.mark.parametrize(
    ("schema", "source", "value"),
    [
        (["int", "long"], "1", Branch(0, 1)),
        (["long", "int"], "1", Branch(0, 1)),
        (["int", "long"], "2147483648", Branch(1, 2**31)),
        (["long", "double"], "1.5", Branch(1, 1.5)),
        (["double", "long"], "9007199254740993", Branch(1, 2**53 + 1)),
        (["float", "double"], "0.5", Branch(0, 0.5)),
        (["float", "double"], "0.123456789012", Branch(1, 0.123456789012)),
        (["float", "double"], "1e300", Branch(1, 1e300)),
        (["int", "float"], "0.1", Branch(1, float_of_bits(0x3DCCCCCD))),
        (["int", "long", "string"], '"12"', Branch(2, "12")),
        ([enum("E", "A"), "string"], '"A"', Branch(0, "A")),
        ([enum("E", "A"), "string"], '"B"', Branch(1, "B")),
        ([DATE, "string"], '"1970-01-02"', Branch(0, 1)),
        ([DATE, "string"], '"1970-02-30"', Branch(1, "1970-02-30")),
        ([decimal(4, 2), "string"], '"1.23"', Branch(0, unscaled(123))),
        ([decimal(4, 2), "string"], '"1.234"', Branch(1, "1.234")),
        ([CAT, DOG], '{"name":"a","tricks":2}', Branch(1, {"name": "a", "tricks": 2})),
        ([CAT, map_of("int")], '{"lives":1}', Branch(1, {"lives": 1})),
    ],
)
def test_a_bare_value_takes_the_first_branch_that_loses_nothing(
    schema: Schema, source: str, value: Branch
) -> None:
    assert exact(packed(schema, source)) == exact([value])


@pytest.mark.parametrize(
    ("schema", "source", "value"),
    [
        (["null", "long"], '"12"', 12),
        (["null", DATE], "5", 5),
        (["null", decimal(4, 2)], "1.5", unscaled(150)),
    ],
)
def test_other_spellings_work_inside_a_nullable(schema: Schema, source: str, value: Any) -> None:
    assert packed(schema, source) == [Branch(1, value)]


def test_an_object_that_fits_two_records_is_ambiguous() -> None:
    refused([CAT, DOG], '{"name":"a"}', says="both pets.Cat and pets.Dog")


def test_dropping_unknown_keys_does_not_make_a_clear_choice_ambiguous() -> None:
    source = '{"name":"a","tricks":2}'
    assert packed([CAT, DOG], source, "--unknown", "drop") == [
        Branch(1, {"name": "a", "tricks": 2})
    ]


@pytest.mark.parametrize(
    ("schema", "source"),
    [
        (["int", "long"], "1.5"),
        (["int", "long"], "null"),
        (["int", "long"], '{"int":2147483648}'),
        (["int", "long"], '{"double":1}'),
        (["int", "long"], '{"int":1,"long":2}'),
        (["int", "long"], "{}"),
        (["int", "float"], "16777217000001"),
        (["null", "string"], "1"),
        ([], "null"),
    ],
)
def test_a_value_that_fits_no_branch_is_refused(schema: Schema, source: str) -> None:
    refused(schema, source)


@pytest.mark.parametrize(
    ("schema", "source"),
    [
        (["null", "string"], '{"string":"x"}'),
        (["string", "double"], '{"double":1.5}'),
        (["null", CAT], '{"pets.Cat":{"name":"a"}}'),
    ],
)
def test_a_needless_tag_points_to_avro_json(schema: Schema, source: str) -> None:
    refused(schema, source, says="--from avro-json")


def test_a_bare_value_in_avro_json_points_to_plain_json() -> None:
    refused(["null", "string"], '"x"', "--from", "avro-json", says="--from json")


def test_branches_past_the_sixty_fourth_take_two_bytes() -> None:
    schema = [enum(f"E{i}", "A") for i in range(100)]
    assert_spelled(schema, Branch(99, "A"), '{"E99":"A"}')


def test_nested_trials_do_not_multiply() -> None:
    # Each level is told apart only after its child, so naive trials would take 2^60 steps.
    second = record("B", child=["null", "A", "B"], b="int")
    schema = record("A", child=["null", "A", second], a="int")
    source = '{"child":' * 61 + "null" + ',"b":1}' * 60 + ',"a":1}'
    (value,) = Container(pack("-s", inline(schema), stdin=source).ok().stdout).values
    for _ in range(60):
        assert value["child"].position == 2
        value = value["child"].value
