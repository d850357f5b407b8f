"""Framings, damage and limits."""

from collections.abc import Callable
from pathlib import Path

import pytest

from protobuf.common import (
    Flags,
    avro2proto,
    convert,
    message,
    proto,
    proto2avro,
    shown,
    to_avro,
    to_messages,
)
from support.google_runtime import compile_set
from support.protos import group, sized, tag, whole
from support.tools import BAD_DATA, BAD_USAGE, files_here, write
from support.wire import FRAMINGS, framed

ORDER = """optional int64 id = 1; repeated Line lines = 2;
    repeated fixed32 sums = 3 [packed = true];
    optional group Extra = 4 { optional double d = 1; } repeated int32 counts = 5;
    message Line { optional string sku = 1; }"""
PARTS = [
    whole(1, 300),
    sized(2, sized(1, "é")),
    sized(3, bytes(8)),
    group(4, tag(1, 1), bytes(8)),
]
GOOD = b"".join(PARTS)


@pytest.fixture(scope="module")
def order(tmp_path_factory: pytest.TempPathFactory) -> Flags:
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("order"))
        message(ORDER, "proto2")
        return "--descriptors", compile_set(Path("m.proto")).resolve()


@pytest.mark.parametrize("framing", FRAMINGS[1:], ids=lambda it: it.partition(":")[0])
def test_every_framing_goes_both_ways(order: Flags, framing: str) -> None:
    messages = [GOOD, b"", whole(1, 1)]
    stream = framed(framing, messages)
    avro = proto2avro(*order, "--in-framing", framing, stdin=stream).ok().stdout
    assert to_messages(avro) == messages
    assert avro2proto("--out-framing", framing, stdin=avro).ok().stdout == stream


def test_with_no_framing_each_file_is_a_message(order: Flags) -> None:
    messages = [GOOD, b"", whole(1, 1)]
    files = [write(f"{i}.bin", it) for i, it in enumerate(messages)]
    avro = proto2avro(*order, "--in-framing", "none", *files).ok().stdout
    assert to_messages(avro) == messages
    assert avro2proto("--out-framing", "none", "-n", 1, stdin=avro).ok().stdout == GOOD
    avro2proto("--out-framing", "none", stdin=avro).fails(BAD_USAGE, "--out-framing")


def test_empty_input_is_no_messages(order: Flags) -> None:
    assert to_messages(proto2avro(*order).ok().stdout) == []


@pytest.mark.parametrize("size", [0x1F, 0xC3, ord("O")], ids=["gzip", "soe", "container"])
def test_a_length_is_not_taken_for_a_magic_number(order: Flags, size: int) -> None:
    given = next(it for n in range(size) if len(it := sized(2, sized(1, "x" * n))) == size)
    assert to_messages(proto2avro(*order, stdin=framed("varint", [given])).ok().stdout) == [given]


def test_threads_keep_the_order_of_many_messages(order: Flags) -> None:
    messages = [whole(1, it) + GOOD[3:] for it in range(60_000)]
    avro = to_avro((*order, "-j", 3), *messages)
    assert avro2proto("-j", 3, stdin=avro).ok().stdout == framed("varint", messages)


@pytest.mark.parametrize(
    ("stream", "hint"),
    [
        (framed("len32", [GOOD]), "--in-framing len32"),
        (framed("base64", [GOOD] * 9), "--in-framing"),
        (framed("hex", [GOOD] * 9), "--in-framing"),
        (GOOD, "--in-framing"),
        (whole(1, 1), "--in-framing none"),
        (b"\0\0\0\0\1\0" + GOOD, "--from confluent"),
        (framed("varint", [b"\0\0\0\0\1\0" + GOOD]), "--from confluent"),
    ],
    ids=["len32", "base64", "hex", "none", "short", "confluent", "framed confluent"],
)
def test_another_framing_fails_with_a_hint(order: Flags, stream: bytes, hint: str) -> None:
    proto2avro(*order, "-o", "out.avro", stdin=stream).fails(BAD_DATA, hint)
    assert files_here() == []


def test_a_stream_cut_at_any_byte_fails_after_the_whole_messages(order: Flags) -> None:
    frame = framed("varint", [GOOD])
    for size in range(1, len(frame)):
        done = proto2avro(*order, "--to", "raw", "--out-framing", "hex", stdin=frame + frame[:size])
        assert len(done.fails(BAD_DATA, "truncated", f"offset {len(frame)}").lines) == 1


def test_a_message_cut_at_any_byte_is_rejected_unless_between_fields(order: Flags) -> None:
    cuts = [GOOD[:size] for size in range(len(GOOD))]
    sound = [b"".join(PARTS[:count]) for count in range(len(PARTS))]
    convert((*order, "--rejects", "bad.pb", "-o", "out.avro"), *cuts).fails(BAD_DATA, "rejected")
    assert to_messages(Path("out.avro").read_bytes()) == sound
    assert Path("bad.pb").read_bytes() == framed("varint", [it for it in cuts if it not in sound])


@pytest.mark.parametrize(
    ("bad", "offset", "says"),
    [
        (b"\0\0", 0, "0 is not a valid field number"),
        (whole(2**29, 1), 0, "536870912 is not a valid field number"),
        (tag(1, 6), 0, "wire type 6"),
        (tag(1, 7), 0, "field id"),
        (tag(4, 4), 0, "a group that is not open"),
        (tag(4, 3) + tag(5, 4), 1, "a group that is not open"),
        (tag(4, 3), 1, "the group of field 4 is truncated"),
        (tag(1, 0) + b"\xff" * 10 + b"\1", 0, "too long"),
        (b"\xff" * 11, 0, "a tag is truncated or too long"),
        (tag(2, 2) + b"\xff" * 9 + b"\1", 0, "field 2 is truncated"),
        (sized(2, tag(1, 2), b"\2x") + whole(1, 1), 2, "field lines[1].sku"),
        (sized(2, sized(1, b"\xed\xa0\x80")), 4, "field lines[1].sku: at byte"),
        (sized(2, sized(1, b"\xc3")), 4, "invalid UTF-8"),
        (sized(3, bytes(5)), 6, "field sums[1]"),
        (sized(5, b"\1\x80") + whole(1, 1), 3, "packed run is truncated"),
    ],
    ids=lambda it: it.hex() if isinstance(it, bytes) else "",
)
def test_damage_is_placed(order: Flags, bad: bytes, offset: int, says: str) -> None:
    start = sized(2)
    done = convert(order, GOOD, start + bad)
    place = f"at byte {len(start) + offset} of the message"
    done.fails(BAD_DATA, "record 2", f"offset {len(GOOD) + 1}", place, says)


def test_a_rejected_message_leaves_nothing_in_the_next() -> None:
    flags = message("M m = 1; map<string, string> tags = 2; oneof o { int32 n = 3; }")
    entry = sized(2, sized(1, "k"), sized(2, "v"))
    bad = entry + whole(3, 1) + sized(1, entry, sized(2, sized(1, b"\xff")))
    convert((*flags, "--rejects", "bad.pb", "-o", "out.avro"), bad, b"").fails(BAD_DATA)
    assert shown(Path("out.avro").read_bytes()) == [{"m": None, "tags": {}, "n": None}]


def nested(wrap: Callable[[bytes], bytes], times: int) -> bytes:
    data = b""
    for _ in range(times):
        data = wrap(data)
    return data


def test_nesting_is_limited_as_avro_counts_it() -> None:
    flags, deepest = message("M m = 1;"), nested(lambda it: sized(1, it), 999)
    assert to_messages(to_avro(flags, deepest)) == [deepest]
    convert(flags, sized(1, deepest)).fails(BAD_DATA, "limit", "--max-depth")


def test_the_depth_limit_can_be_raised() -> None:
    flags = message("optional group G = 1 { optional M m = 1; }", "proto2")
    given = nested(lambda it: group(1, sized(1, it)), 10_000)
    limit = ("--max-depth", 20_001)
    assert to_messages(to_avro((*flags, *limit), given), *limit) == [given]


def test_undeclared_groups_are_limited_too() -> None:
    flags = (*message(""), "--unknown", "drop")
    convert(flags, tag(1, 3) * 1_000_000).fails(BAD_DATA, "limit", "--max-depth")


def test_a_record_that_grows_past_the_limit_is_refused() -> None:
    flags = (*message("repeated P p = 1; message P { double a = 1; }"), "--max-block", 5000)
    assert len(shown(to_avro(flags, sized(1) * 600))[0]["p"]) == 600
    convert(flags, sized(1) * 700).fails(BAD_DATA, "limit", "--max-block")


def test_a_length_is_not_believed(order: Flags) -> None:
    proto2avro(*order, stdin=b"\xff" * 6 + b"\1").fails(BAD_DATA, "limit", "--max-block")


def test_empty_items_are_limited() -> None:
    flags = (*message("repeated P p = 1; message P {}"), "--max-items", 10)
    assert shown(to_avro(flags, sized(1) * 10)) == [{"p": [{}] * 10}]
    convert(flags, sized(1) * 11).fails(BAD_DATA, "limit", "--max-items")


@pytest.mark.parametrize("link", ["M{}", "map<int32, M{}>"])
def test_a_chain_of_types_is_limited(link: str) -> None:
    text = "".join(f"message M{i} {{ {link.format(i + 1)} m = 1; }}" for i in range(400))
    convert(proto(text + "message M400 {}")).fails(BAD_DATA, "limit of 400")
