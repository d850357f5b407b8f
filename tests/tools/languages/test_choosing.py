"""Which of a source's types is taken, with and without --type."""

import json

import pytest

from languages.common import field, from_idl, record, show
from support import wire
from support.tools import BAD_DATA, BAD_USAGE, cat, fp, pack, write

TWO = "record a.Item { int n; } record b.Item {} record b.LineItem { a.Item item; }"
INNER = record("Inner", field("n", "int"), namespace="x.y")
OUTER = json.dumps(record("Outer", field("inner", INNER)))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("schema A; record A {} record B { A a; }", "A"),
        ("record A {} record B { map<A?> a; B? next; } enum E {} error Failure {}", "B"),
        ("enum E {}", "E"),
    ],
)
def test_the_main_schema_is_declared_or_else_the_one_unused_record(text: str, name: str) -> None:
    assert from_idl(text)["name"] == name


def test_an_ambiguous_source_lists_the_choices() -> None:
    two = write("two.avdl", TWO)
    fp(two).fails(BAD_USAGE, "two.avdl: ", "--type: b.Item, b.LineItem")
    fp(two, "--type", "Item").fails(BAD_USAGE, "several", "--type: a.Item, b.Item")
    fp(two, "--type", "neItem").fails(BAD_USAGE, 'no type is named "neItem"', "b.LineItem")
    fp(write("none.avdl", "protocol P {}")).fails(BAD_DATA, "no named types")


@pytest.mark.parametrize("name", ["Inner", "y.Inner", "x.y.Inner"])
def test_a_type_is_taken_from_every_kind_of_source(name: str) -> None:
    sources = [
        write("t.avsc", OUTER),
        write("t.avdl", "record Outer { x.y.Inner inner; } record x.y.Inner { int n; }"),
        write("t.avro", pack("-s", OUTER, stdin='{"inner":{"n":1}}').ok().stdout),
    ]
    for source in (OUTER, *sources):
        assert fp(source, "--type", name).ok().text.startswith(wire.fingerprint(INNER))
        pack("-s", source, "--type", name, stdin='{"n":1}').ok()
        pack("-s", source, "--type", "Lost", stdin="{}").fails(BAD_USAGE, "Outer, x.y.Inner")
        show(source, "--type", "Lost").fails(BAD_USAGE, "Outer, x.y.Inner")


def test_a_reader_schema_need_not_have_the_type() -> None:
    reader = json.dumps(record("New", field("n", "long"), aliases=["x.y.Inner"]))
    options = ("--from", "raw", "-s", OUTER, "--type", "Inner", "--reader-schema", reader)
    assert cat(*options, stdin=b"\x02").ok().values == [{"n": 1}]
