"""Schemas printed as IDL and as a tree."""

import json
import re
from random import Random
from typing import Any

import pytest

from languages.common import field, from_idl, record, show
from support import generate
from support.tools import BAD_DATA, fp, write

DOC_PIECES = ["a", " ", "*", "/", "\n", "\t", "\r", "é", "\x1b", "\x9b", "\0", '"', "\\"]


def as_idl(schema: Any) -> str:
    return show("--to", "idl", write("s.avsc", json.dumps(schema))).ok().text


def decorated(random: Random, schema: Any) -> Any:
    """With docs and attributes on its types and fields."""
    if isinstance(schema, list):
        return [decorated(random, it) for it in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {"type", "fields", "items", "values"}
    copy = {key: decorated(random, it) if key in inner else it for key, it in schema.items()}
    pieces = DOC_PIECES[: random.choice([5, len(DOC_PIECES)])]
    doc = "".join(random.choices(pieces, k=random.randrange(8)))
    return {**copy, "doc": doc, "x.y-z": [random.random(), {"k": generate.string(random)}]}


@pytest.mark.parametrize("seed", range(60))
def test_a_random_schema_survives_a_trip_through_idl(seed: int) -> None:
    schema = decorated(Random(seed), generate.case(seed, 0).schema)
    idl = as_idl(schema)
    # Choosing a branch spells names the way that IDL's reader does.
    wrapped = write("w.avsc", json.dumps([record("Top", field("it", schema))]))
    assert from_idl(idl) == json.loads(show(wrapped, "--type", "Top").text)["fields"][0]["type"]


def test_idl_uses_the_short_forms() -> None:
    state = {"type": "enum", "name": "x.error", "symbols": ["A", "null"], "default": "A"}
    schema = record(
        "shop.Order",
        field("date", ["null", {"type": "int", "logicalType": "date"}], default=None, doc="When."),
        field("rate", ["double", "null"], default=0.1, aliases=["r"]),
        field("note", ["string", "null"]),
        field("state", state),
        doc="One.\n\nTwo.",
    )
    assert as_idl(schema).splitlines() == [
        "namespace shop;",
        "schema Order;",
        "",
        "/**",
        " * One.",
        " *",
        " * Two.",
        " */",
        "record Order {",
        "  /** When. */",
        "  date? `date` = null;",
        '  double? @aliases(["r"]) rate = 0.1;',
        "  union { string, null } note;",
        "  x.error state;",
        "}",
        "",
        '@namespace("x")',
        "enum `error` {",
        "  A,",
        "  `null`",
        "} = A;",
    ]


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "int", "a b": 1}, '"a b"'),
        (record("R", field("a", [])), "empty union"),
        (record("R", field("a-b", "int")), '"a-b"'),
        (record("R", field("a", "int", default="x")), "default"),
        (record("n.R", field("a", record("R", namespace=""))), "no namespace"),
    ],
)
def test_what_idl_cannot_say_is_refused(schema: Any, cause: str) -> None:
    assert not show("--to", "idl", json.dumps(schema)).fails(BAD_DATA, "IDL cannot", cause).stdout


def test_a_printed_schema_keeps_its_fingerprint() -> None:
    schema = record(
        "n.string", field("a", ["null", "n.string"]), field("b", "float", default="NaN")
    )
    assert fp(stdin=as_idl(schema)).ok().text[:16] == fp("s.avsc").ok().text[:16]


def test_the_tree_spells_each_named_type_out_once() -> None:
    line = record("Line", field("qty", "int", default=1), doc="An item.")
    kind = {"type": "enum", "name": "Kind", "symbols": ["A", "B"]}
    schema = record(
        "Order",
        field("lines", {"type": "array", "items": line}),
        field("gift", ["null", "Line", "Order"], doc="First line.\nSecond."),
        field("by", [record("Card", field("kind", kind)), record("Cash", field("kind", "Kind"))]),
    )
    assert show("--to", "tree", json.dumps(schema)).ok().lines == [
        "record Order",
        "  lines: array<record Line>  # An item.",
        "    qty: int = 1",
        "  gift: null | Line | Order  # First line.",
        "  by: record Card | record Cash",
        "    record Card",
        "      kind: enum Kind {A, B}",
        "    record Cash",
        "      kind: Kind",
    ]


@pytest.mark.parametrize("form", ["idl", "tree"])
def test_no_control_code_is_printed(form: str) -> None:
    codes = "\x1b[2J\x7f\x9b\x07"
    name = codes if form == "tree" else "a"
    schema = record(name, field(name, "string", default=codes, doc=codes, x={codes: 1}), doc=codes)
    text = show("--to", form, json.dumps(schema)).ok().text
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f]", text)
