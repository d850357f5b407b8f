"""What IDL means in Avro's JSON, and how mistakes in it are told."""

import json
from random import Random
from typing import Any

import pytest

from languages.common import field, from_idl, record, shown
from support import wire
from support.tools import BAD_DATA, BAD_USAGE, cat, fp, pack, write

SHOP = """\
/** The shop. */
@namespace("shop") @version(2)
protocol Shop {
  /** An order.
   * Second line. */
  @aliases(["Purchase"])
  record Order { long id; array<Line> lines = []; State? state = "OPEN"; }
  record Line { decimal(9, 2) price; @namespace.hint({"a": [1.5, null]}) string sku = "\\u00e9"; }
  enum State { OPEN, /** Lost. */ @x(1) PAID } = OPEN;
  fixed Hash(0x10);
  error Refused { string why; }
  /** A call. */ @idempotent(true)
  Order place(Order order, int `record` = 1) throws Refused, Refused;
  void ping() oneway;
}
"""


def logical(type_: str, name: str, **attributes: Any) -> dict[str, Any]:
    return {"type": type_, "logicalType": name, **attributes}


@pytest.mark.parametrize(
    ("idl", "expected"),
    [
        ("bytes", "bytes"),
        ("date", logical("int", "date")),
        ("time_ms", logical("int", "time-millis")),
        ("timestamp_ms", logical("long", "timestamp-millis")),
        ("local_timestamp_ms", logical("long", "local-timestamp-millis")),
        ("uuid", logical("string", "uuid")),
        ("decimal(9, 2)", logical("bytes", "decimal", precision=9, scale=2)),
        ('@logicalType("time-micros") long', logical("long", "time-micros")),
        ("@a-b.`string`(1) int?", ["null", {"type": "int", "a-b.string": 1}]),
        ("map<int?>", {"type": "map", "values": ["null", "int"]}),
        ("union {int, array<null>}", ["int", {"type": "array", "items": "null"}]),
    ],
)
def test_types(idl: str, expected: Any) -> None:
    assert from_idl(f"schema {idl};") == expected


@pytest.mark.parametrize(
    ("literal", "expected"),
    [
        ("-0x1F", -31),
        ("017", 15),
        ("9223372036854775807L", 2**63 - 1),
        (".5f", 0.5),
        ("1e+3", 1000.0),
        ("2d", 2.0),
        ("0x1p-1", 0.5),
        ("-Infinity", "-Infinity"),
        (r'"\101\0\'\"\\\ud83d\ude00//"', "A\0'\"\\\U0001f600//"),
        ('{"a": {}, "b": [true, false]}', {"a": {}, "b": [True, False]}),
    ],
)
def test_values_are_javas_literals(literal: str, expected: Any) -> None:
    assert from_idl(f"schema @x({literal}) int;")["x"] == expected


def test_a_default_other_than_null_puts_null_last() -> None:
    assert from_idl("record R { int? a, b = 1, c = null; union {null, int} d = 1; }") == record(
        "R",
        field("a", ["null", "int"]),
        field("b", ["int", "null"], default=1),
        field("c", ["null", "int"], default=None),
        field("d", ["null", "int"], default=1),
    )


@pytest.mark.parametrize(
    ("comment", "doc"),
    [
        ("/** one */", "one"),
        ("/** lost */ /** last */ // other\n /* other */ /**/", "last"),
        ("/**\n * one\n *\n *   two\n */", "one\n\n  two"),
        ("/**\r\n ** one\r\n ** two\r\n */", "one\ntwo"),
        ("/** one\n    two\n      three */", "one\ntwo\n  three"),
    ],
)
def test_doc_comments_lose_their_margin(comment: str, doc: str) -> None:
    assert from_idl(comment + " record R {}")["doc"] == doc


def test_annotations_and_docs_belong_to_what_follows_them() -> None:
    text = 'record R { /** Both. */ @t(1) int /** Own. */ @order("IGNORE") a, b; }'
    assert from_idl(text)["fields"] == [
        field("a", {"type": "int", "t": 1}, doc="Own.", order="ignore"),
        field("b", {"type": "int", "t": 1}, doc="Both."),
    ]


def test_names_may_be_keywords_or_in_any_script() -> None:
    text = "schema `map`; record `map` { int `int`; int error; `date` 名前; } enum `date` {É}"
    date = {"type": "enum", "name": "date", "symbols": ["É"]}
    assert from_idl(text) == record(
        "map", field("int", "int"), field("error", "int"), field("名前", date)
    )


def test_a_short_name_prefers_its_own_namespace() -> None:
    text = """namespace a; schema R;
        @namespace("") fixed F(1); @namespace("") fixed G(2);
        record R { F f; G g; b.S s; } fixed F(3);
        record b.S { F f; } @namespace("b") fixed F(4);"""
    f, g, s = (it["type"] for it in from_idl(text)["fields"])
    assert [f["size"], g["size"], s["fields"][0]["type"]["size"]] == [3, 2, 4]


def test_records_are_written_and_read_with_a_protocol() -> None:
    line = '{"id":1,"lines":[{"price":"1.50"}]}'
    packed = pack("-s", write("shop.avdl", SHOP), stdin=line).ok().stdout
    assert cat(stdin=packed).ok().values == [
        {"id": 1, "lines": [{"price": "1.50", "sku": "é"}], "state": "OPEN"}
    ]


@pytest.mark.parametrize(
    "text", ["\ufeff" + SHOP, SHOP.replace("\n", "\r\n"), SHOP.replace("\n", "\r"), SHOP + "\x1a?"]
)
def test_other_systems_save_the_same_schema(text: str) -> None:
    assert from_idl(text) == from_idl(SHOP)


def test_idl_needs_no_extension_and_json_may_start_with_a_comment() -> None:
    assert shown("-", stdin=SHOP) == shown(write("shop.txt", SHOP)) == from_idl(SHOP)
    assert fp(stdin='// record\n"int"').ok().text.startswith(wire.fingerprint("int"))
    fp(write("shop.avsc", SHOP)).fails(BAD_DATA, "not valid JSON")


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("record R {\n  int a\n}", "line 3, column 1", 'expected ";", but found "}"'),
        ("record R {", "line 1, column 11", "the end of the file"),
        ("record É {\r\n  int é; Lost b; }", "line 2, column 10", '"Lost" is unknown'),
        ("schema Lost;", "line 1, column 8", '"Lost" is unknown'),
        ("schema int;\nrecord R { int a; int a; }", "line 2, column 23", "appears twice"),
        ('record R {\n int a = "x"; }', "line 2, column 6", "not a valid int"),
        ("record R {\n union {int, int} a; }", "line 2, column 2", "appears twice"),
        ("record R {\n decimal(2, 3) a; }", "line 2, column 2", "scale"),
        ("\nenum E {A} = B;", "line 2, column 1", "not one of its symbols"),
        ("record R {}\nfixed R(1);", "line 2, column 1", "R is declared twice"),
        ("record R { @x(1) R a; }", "line 1, column 12", "between its type and its name"),
        ('@name("S") record R {}', "line 1, column 1", "remove @name"),
        ("record R { E e = A; }", "line 1, column 18", "double quotes"),
        ("record R { long a = 9223372036854775808; }", "line 1, column 21", "64 bits"),
        ('schema @x("\\ud800") int;', "line 1, column 12", "no character"),
        ('schema @x("a) int;', "line 1, column 11", "no closing quote"),
        ("schema int; /* and", "line 1, column 13", "no closing */"),
        ("record R\u00a0{}", "line 1, column 8", "letters, digits"),
        ("protocol P {} record R {}", "line 1, column 15", "after the protocol"),
        (b"// caf\xe9", "line 1, column 7", "UTF-8"),
    ],
)
def test_a_mistake_is_told_with_its_place(text: str | bytes, place: str, cause: str) -> None:
    fp(write("bad.avdl", text)).fails(BAD_DATA, f"bad.avdl: {place}: ", cause)


DEEP = "array<" * 500 + "R{}" + ">" * 500


@pytest.mark.parametrize(
    "text",
    [
        "schema " + "array<" * 100_000,
        "schema @x(" + "[" * 100_000,
        "".join(f"record R{i} {{ R{i + 1} a; }}" for i in range(5000)),
        "".join(f"record R{i} {{ {DEEP.format(i + 1)} a; }}" for i in range(300)),
        "record R0 {}" + "".join(f"record R{i + 1} {{ R{i} a; }}" for i in range(5000)),
        f"record R {{ /** {'x' * 100_000} */ int {','.join(f'a{i}' for i in range(5000))}; }}",
    ],
    ids=["types", "values", "records", "both", "backwards", "copies"],
)
def test_what_is_too_deep_or_large_meets_a_limit(text: str) -> None:
    fp(write("big.avdl", text)).fails(BAD_DATA, "limit")


def test_ten_thousand_types_compile() -> None:
    types = "".join(f"record T{i} {{ int a; }}" for i in range(10_000))
    fields = "".join(f"T{i} f{i};" for i in range(10_000))
    assert len(from_idl(f"record All {{ {fields} }} {types}")["fields"]) == 10_000


def test_damaged_idl_is_refused_or_read_but_never_crashes() -> None:
    random = Random(1)
    for _ in range(150):
        text = bytearray(SHOP.encode())
        at, source = random.randrange(len(text)), random.randrange(len(text))
        text[at : at + random.randrange(6)] = text[source : source + random.randrange(6)]
        assert fp(write("t.avdl", bytes(text))).status in (0, BAD_DATA, BAD_USAGE)


def test_a_json_protocol_is_a_source() -> None:
    pair = record("Pair", field("node", record("Node", field("pairs", ["null", "Pair"]))))
    protocol = write("p.avpr", json.dumps({"protocol": "P", "namespace": "n", "types": [pair]}))
    assert shown(protocol, "--type", "n.Node") == record(
        "Node", field("pairs", ["null", record("Pair", field("node", "n.Node"))]), namespace="n"
    )


def test_a_sign_may_stand_before_nan_and_infinity() -> None:
    fields = from_idl("record R { double a = -NaN, b = +NaN, c = +Infinity; }")["fields"]
    assert [it["default"] for it in fields] == ["NaN", "NaN", "Infinity"]
