"""Avro schemas that did not come from Protobuf: with a made-up message, or the user's."""

import struct
from pathlib import Path
from typing import Any

import pytest

from protobuf.common import (
    avro2proto,
    convert,
    message,
    printed_proto,
    proto,
    to_avro,
    to_messages,
)
from support.binary import unscaled
from support.container import Container, build
from support.protos import sized, tag, whole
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
from support.tools import BAD_DATA, pack, write
from support.wire import framed, soe

NULL = Branch(0, None)


def test_the_made_up_message_is_as_documented() -> None:
    schema = record(
        "shop.Order",
        id="long",
        ID="int",
        note=["null", "string"],
        paid=["null", "int", fixed("Hash", 4)],
        grid=array(array("double")),
        state=enum("OrderState", "NEW", "DONE"),
        price=decimal(9, 2),
        at=temporal("timestamp-millis"),
        day=temporal("date"),
    )
    expected = """syntax = "proto3"; package shop; import "google/protobuf/timestamp.proto";
    message Order { sint64 id = 1; sint32 ID_2 = 2; optional string note = 3;
      .shop.OrderPaid paid = 4; repeated .shop.OrderGrid grid = 5; .shop.OrderState state = 6;
      string price = 7; .google.protobuf.Timestamp at = 8; sint32 day = 9; }
    message OrderPaid { oneof kind { sint32 int_value = 1; bytes hash_value = 2; } }
    message OrderGrid { repeated double value = 1; }
    enum OrderState { ORDER_STATE_UNSPECIFIED = 0; ORDER_STATE_NEW = 1; ORDER_STATE_DONE = 2; }"""
    assert avro2proto("--print-proto", "-s", inline(schema)).ok().text.split() == expected.split()


AWKWARD: dict[str, tuple[Schema, Any]] = {
    "clashing fields": (record("R", a="int", A="int", A_2="int"), {"a": 1, "A": 2, "A_2": 3}),
    "a field named as a map's entry": (
        record("R", my_map=map_of("int"), MyMapEntry="int", MyMap2Entry=map_of("int")),
        {"my_map": {"k": 1}, "MyMapEntry": 2, "MyMap2Entry": {"k": 3}},
    ),
    "clashing symbols": (
        array(enum("E", "a", "A", "UNSPECIFIED", "_")),
        ["A", "UNSPECIFIED", "_", "a"],
    ),
    "keywords": (
        record("message", optional="int", map=record("stream")),
        {"optional": 1, "map": {}},
    ),
    "letters beyond ASCII": (record("é.Größe", größe="int", grüße="int"), {"größe": 1, "grüße": 2}),
    "namesakes": (record("a.R", r=record("b.R", n="int")), {"r": {"n": 1}}),
    "a record named google": (record("google", at=temporal("timestamp-millis")), {"at": -1}),
    "recursion through a union": (
        record("R", next=["int", "R"]),
        {"next": Branch(1, {"next": Branch(0, 1)})},
    ),
    "a nullable record of one value": (
        map_of(["null", record("R", value=["null", "int"])]),
        {"a": NULL, "b": Branch(1, {"value": NULL})},
    ),
    "null alone": ("null", None),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_schemas_go_there_and_back(name: str) -> None:
    schema, value = AWKWARD[name]
    avro = build(schema, [value])
    flags = ("--proto", printed_proto(avro))
    messages = to_messages(avro)
    assert to_messages(avro, *flags) == messages
    assert Container(to_avro((*flags, "-s", write("a.avro", avro)), *messages)).values == [value]


CARD, CASH = record("Card", n="int"), record("Cash", n="int")
PAYMENTS = "message Card { int32 n = 1; } message Cash { int32 n = 1; }"
ONE = whole(1, 1)
# The fields of M, those of a record, a value and its message.
MATCHES: dict[str, tuple[str, dict[str, Any], Any, bytes]] = {
    "by name, not by order": (
        "int32 b = 1; int32 a = 2;",
        {"a": "int", "b": "long"},
        {"a": 2, "b": 1},
        whole(2, 2) + ONE,
    ),
    "camel case": ("int32 user_id = 1;", {"userId": "int"}, {"userId": 1}, ONE),
    "a long for a uint64": ("uint64 a = 1;", {"a": "long"}, {"a": 1}, ONE),
    "a double for a float": (
        "float a = 1;",
        {"a": "double"},
        {"a": 0.5},
        tag(1, 5) + b"\0\0\0\x3f",
    ),
    "symbols with no prefix": (
        "enum State { STATE_OLD = 0; STATE_NEW = 1; } State a = 1;",
        {"a": enum("S", "new", "old")},
        {"a": "new"},
        ONE,
    ),
    "decimal text": ("string a = 1;", {"a": decimal(9, 2)}, {"a": unscaled(-5)}, sized(1, "-0.05")),
    "nullable numbers in a list": (
        "repeated int32 a = 1;",
        {"a": array(["null", "int"])},
        {"a": [Branch(1, 1), Branch(1, 0)]},
        sized(1, b"\1\0"),
    ),
    "nullable records in a list": (
        "message P { optional int32 n = 1; } repeated P a = 1;",
        {"a": array([record("P", n="int"), "null"])},
        {"a": [Branch(0, {"n": 1})]},
        sized(1, ONE),
    ),
    "nullable records in a map": (
        "message P { optional int32 value = 1; } map<string, P> a = 1;",
        {"a": map_of(["null", record("P", value="int")])},
        {"a": {"k": Branch(1, {"value": 1})}},
        sized(1, sized(1, "k"), sized(2, ONE)),
    ),
    "encoded entries": (
        "map<int32, int32> a = 1;",
        {"a": array("bytes")},
        {"a": [ONE, b""]},
        sized(1, ONE) + sized(1),
    ),
    "branches by their types' names": (
        f"{PAYMENTS} message U {{ oneof o {{ Cash x = 1; Card y = 2; }} }} U a = 1;",
        {"a": [CARD, CASH]},
        {"a": Branch(0, {"n": 1})},
        sized(1, sized(2, ONE)),
    ),
    "other branches in order": (
        f"{PAYMENTS} message U {{ oneof o {{ Card c = 1; bytes x = 2; int32 y = 3; }} }} U a = 1;",
        {"a": ["string", "null", "int", CARD]},
        {"a": Branch(2, 1)},
        sized(1, whole(3, 1)),
    ),
}


@pytest.mark.parametrize("name", MATCHES)
def test_a_schema_is_matched_with_a_message(name: str) -> None:
    fields, avro_fields, value, expected = MATCHES[name]
    flags, schema = message(fields), record("R", **avro_fields)
    assert to_messages(build(schema, [value]), *flags) == [expected]
    assert Container(to_avro((*flags, "-s", inline(schema)), expected)).values == [value]


def test_fields_that_differ_in_case_keep_their_own_names() -> None:
    flags = message("optional int32 a = 1; optional int32 A = 2; optional int32 A_2 = 3;", "proto2")
    avro = build(record("R", a="int", A="int"), [{"a": 1, "A": 2}])
    assert to_messages(avro, *flags) == [ONE + whole(2, 2)]


def test_fields_that_differ_in_case_are_printed_as_proto2() -> None:
    avro = to_avro(message("optional int32 a = 1; optional int32 A = 2;", "proto2"), whole(2, 2))
    assert to_messages(avro, "--proto", printed_proto(avro)) == [whole(2, 2)]


def test_a_oneof_whose_members_were_parted_is_printed_whole() -> None:
    avro = to_avro(message("oneof o { int32 a = 1; int32 b = 2; } int32 c = 3;"), whole(2, 2))
    parted = pack("--fields", "a,c,b", stdin=avro).ok().stdout
    assert to_messages(parted, "--proto", printed_proto(parted)) == [whole(2, 2)]


def test_the_last_duplicate_wins_whatever_the_type_of_the_keys() -> None:
    entry = record("E", key=["null", decimal(9, 0, 4)], value="int")
    flags = (
        *message("map<string, int32> a = 1;"),
        "-s",
        inline(record("R", a=array(["null", entry]))),
    )
    given = [sized(1, sized(1, key), whole(2, i)) for i, key in enumerate("121", 1)]
    assert to_messages(to_avro(flags, b"".join(given)), *flags[:2]) == [given[1] + given[2]]


@pytest.mark.parametrize(
    ("fields", "type_", "value", "says"),
    [
        ("int32 a = 1;", "long", 2**31, "2147483648 is out of the range of int32"),
        ("uint64 a = 1;", "long", -1, "-1 is out of the range of uint64"),
        ("uint64 a = 1;", decimal(20, 0), unscaled(2**64), "out of the range of uint64"),
        ("float a = 1;", "double", 0.1, "would lose digits"),
        ("int32 a = 1;", ["null", "int"], NULL, "null cannot be written"),
        (
            "repeated int32 a = 1;",
            array(["null", "int"]),
            [Branch(1, 1), NULL],
            "a[1]: null cannot",
        ),
        (
            "map<int32, int32> a = 1;",
            array(record("E", key="int", value="int")),
            [{"key": key, "value": i} for i, key in enumerate([1, 2, 1])],
            "a[2]: an earlier entry has this key",
        ),
        ("enum E { Z = 0; } E a = 1;", "string", "Y", '"Y" is no value'),
        ("int32 a = 1;", "string", "1", "string in Avro and int32 in Protobuf"),
        ("int32 b = 1;", "int", 1, "no field for a; --unknown drop"),
        (
            "message U { optional int32 x = 1; optional string y = 2; } U a = 1;",
            ["int", "string"],
            Branch(0, 1),
            "needs one oneof",
        ),
    ],
)
def test_what_the_message_cannot_hold(fields: str, type_: Schema, value: Any, says: str) -> None:
    avro = build(record("R", a=type_), [{"a": value}])
    assert not avro2proto(*message(fields), stdin=avro).fails(BAD_DATA, says).stdout


@pytest.mark.parametrize(
    ("fields", "type_", "given", "says"),
    [
        ("int64 a = 1;", "int", whole(1, 2**31), "out of the range of int"),
        ("uint64 a = 1;", "long", whole(1, -1), "18446744073709551615 is out of the range of long"),
        ("double a = 1;", "float", tag(1, 1) + struct.pack("<d", 0.1), "would lose digits"),
        ("bytes a = 1;", fixed("F", 2), sized(1, "abc"), "holds 2 bytes, not 3"),
        ("bytes a = 1;", "string", sized(1, b"\xff"), "invalid UTF-8"),
        ("string a = 1;", decimal(9, 2), sized(1, "0.001"), "field a"),
        ("enum E { Z = 0; A = 1; } E a = 1;", enum("E", "A"), b"", "0 (Z) is no symbol"),
        ("optional int32 a = 1;", "int", b"", "cannot be null"),
        ("int32 b = 1;", "int", b"", "no field for a, which has no default"),
        ("int32 a = 1; int32 b = 2;", "int", whole(2, 1), "field 2 of M is unknown"),
    ],
)
def test_what_the_schema_cannot_hold(fields: str, type_: Schema, given: bytes, says: str) -> None:
    convert((*message(fields), "-s", inline(record("R", a=type_))), given).fails(BAD_DATA, says)


def test_fields_that_the_message_lacks_take_their_defaults() -> None:
    schema = record("R", a=("int", 7), b=["int", "null"], c=("string", "x"))
    flags = (*message("optional int32 a = 1;"), "-s", inline(schema))
    assert Container(to_avro(flags, b"")).values == [{"a": 7, "b": Branch(1, None), "c": "x"}]


def test_dropped_avro_fields_are_counted() -> None:
    avro = build(record("R", x=array("string"), a="int"), [{"x": ["y"], "a": 1}] * 3)
    done = avro2proto(*message("int32 a = 1;"), "--unknown", "drop", stdin=avro).ok("3 ", "field")
    assert done.stdout == (b"\2" + ONE) * 3


def test_two_members_of_a_oneof_are_refused_after_the_good_records() -> None:
    schema = record("R", a=["null", "int"], b=["null", "int"])
    avro = build(schema, [{"a": Branch(1, 1), "b": it} for it in (NULL, Branch(1, 2))])
    done = avro2proto(*message("oneof o { int32 a = 1; int32 b = 2; }"), stdin=avro)
    assert done.fails(BAD_DATA, "record 2", "field b", "a is set too").stdout == b"\2" + ONE


WIDE = record("R", note="string", a="long")
WIDE_VALUES = [{"note": str(i), "a": 2**31 + i if i % 7 == 3 else 1} for i in range(40_000)]


@pytest.mark.parametrize(
    "flags",
    [
        ("--fields", "a"),
        ("--reader-schema", inline(record("R", a="long"))),
        ("--unknown", "drop"),
        ("--fields", "a", "--where", "note != 4"),
    ],
    ids=["fields", "reader schema", "drop", "where"],
)
def test_records_that_the_message_cannot_hold_are_rejected_whole(flags: tuple[str, ...]) -> None:
    bad = [it for it in WIDE_VALUES if it["a"] != 1]
    good = len(WIDE_VALUES) - len(bad) - ("--where" in flags)
    avro = build(WIDE, WIDE_VALUES)
    done = avro2proto(*message("int32 a = 1;"), *flags, "--rejects", "bad", stdin=avro)
    done.fails(BAD_DATA, "record 4, field a: 2147483651 is out", f"rejected {len(bad)} records")
    assert done.stdout == (b"\2" + ONE) * good
    assert "drop" not in flags or f"dropped {good} " in done.stderr
    assert Container(Path("bad").read_bytes()).values == bad


def test_rejected_messages_keep_their_frames_and_their_order() -> None:
    good, _, _, wide = soe(WIDE, WIDE_VALUES[:4])
    flags = ("-s", inline(WIDE), "--fields", "a", "--in-framing", "hex", "--rejects", "bad")
    given = framed("hex", [good, wide, good[:-1], good, wide])
    done = avro2proto(*message("int32 a = 1;"), *flags, "--from", "soe", stdin=given)
    assert done.fails(BAD_DATA, "rejected 3").stdout == (b"\2" + ONE) * 2
    assert Path("bad").read_bytes() == framed("hex", [wide, good[:-1], wide])


def test_a_required_field_must_be_in_the_record() -> None:
    flags = message("required int32 a = 1;", "proto2")
    avro2proto(*flags, stdin=build(record("R"), [{}])).fails(BAD_DATA, "required field a")


def test_a_message_that_only_wraps_itself_stands_for_no_value() -> None:
    flags = proto("message M { M value = 1; }")
    avro2proto(*flags, stdin=build("int", [1])).fails(BAD_DATA, "int in Avro and M in Protobuf")
