"""Single-object, Confluent and raw messages, tombstones, rejects and mixed schemas."""

import time
import uuid
from pathlib import Path
from random import Random

import pytest

from messages.common import (
    ANN,
    USER,
    every_framing,
    every_real_framing,
    from_kafka,
    numbered,
    store,
)
from support import generate
from support.binary import exact
from support.container import Container, build
from support.registry import Registry
from support.samples import ROW, ROW_FLAGS, row_json, rows
from support.schemas import Schema, inline, record
from support.tools import BAD_DATA, BAD_USAGE, Result, cat, pack, start, write
from support.wire import FRAMINGS, confluent, fingerprint, frame, framed, raw, soe

GUID = uuid.UUID("123e4567-e89b-12d3-a456-426614174000")
LEN32 = ("--in-framing", "len32")


def read_raw_in_two(schema: Schema, data: bytes, cut: int) -> Result:
    """With a pause long enough that the tool acts on the first part alone."""
    with start("avro-cat", "--from", "raw", "-s", inline(schema)) as tool:
        tool.send_alone(data[:cut])
        time.sleep(0.15)
        out, errors = tool.process.communicate(data[cut:])
        return Result(tool.process.returncode, out, errors.decode())


@every_framing
@pytest.mark.parametrize("envelope", ["soe", "confluent", "guid", "raw"])
def test_random_records_go_both_ways(envelope: str, framing: str) -> None:
    for seed in range(2):
        case = generate.case(10 * FRAMINGS.index(framing) + 2 * len(envelope) + seed, 10)
        schema = record("Top", first="boolean", rest=case.schema)
        case = generate.Case(schema, [{"first": True, "rest": it} for it in case.values])
        name, id_flags, messages = {
            "soe": ("soe", (), soe(schema, case.values)),
            "raw": ("raw", (), raw(schema, case.values)),
            "guid": ("confluent", ("--schema-id", GUID), confluent(GUID, schema, case.values)),
            "confluent": ("confluent", ("--schema-id", 258), confluent(258, schema, case.values)),
        }[envelope]
        stream = framed(framing, messages)
        reading = ("-s", inline(schema), "--from", name, "--in-framing", framing)
        writing = (
            "-s",
            inline(schema),
            "--to",
            name,
            "--out-framing",
            framing,
            *map(str, id_flags),
        )
        assert cat(*reading, stdin=stream).ok().lines == case.lines()
        archive = pack(*reading, stdin=stream).ok().stdout
        assert exact(Container(archive).values) == exact(case.values)
        assert pack(*writing, stdin=archive).ok().stdout == stream


def test_changing_envelopes_keeps_the_records_bytes() -> None:
    odd = b"\x01\x02\x02\x00"  # [1] in a block with a size, as we would not write it
    schema = {"type": "array", "items": "int"}
    made = pack("-s", inline(schema), "--from", "raw", "--to", "soe", stdin=odd).ok().stdout
    assert made == bytes.fromhex("c301" + fingerprint(schema)) + odd


def test_records_of_no_bytes_are_counted_by_their_frames_or_prefixes() -> None:
    assert cat("-s", '"null"', stdin=b"".join(soe("null", [None] * 3))).ok().values == [None] * 3
    flags = ("-s", '"null"', "--from", "raw")
    assert cat(*flags, "--in-framing", "hex", stdin="\n\n").ok().values == [None] * 2
    cat(*flags, stdin="x").fails(BAD_DATA, "no bytes")


@every_real_framing
def test_confluents_top_level_bytes_have_no_length(framing: str) -> None:
    values = [b"\x06abc", b"", bytes(range(256))]
    stream = framed(framing, confluent(7, "bytes", values))
    flags = ("--to", "confluent", "--schema-id", 7, "--out-framing", framing)
    assert pack(*flags, stdin=build("bytes", values)).ok().stdout == stream
    reading = ("-s", '"bytes"', "--from", "confluent", "--in-framing", framing)
    assert pack(*reading, "--to", "soe", stdin=stream).ok().stdout == b"".join(soe("bytes", values))
    assert pack(*reading, *flags[:2], *flags[4:], stdin=stream).ok().stdout == stream


@every_framing
def test_with_no_registry_the_schema_stands_for_the_first_id_only(framing: str) -> None:
    stream = framed(framing, confluent(7, ROW, rows(2)) + confluent(8, ROW, rows(1)) * 20000)
    result = cat(*ROW_FLAGS, "--from", "confluent", "--in-framing", framing, "-j", 4, stdin=stream)
    assert result.fails(BAD_DATA, "record 3", "unknown schema id 8", "-r").values == rows(2)


@pytest.mark.parametrize(
    ("stream", "flags", "says"),
    [
        (confluent(1, ROW, rows(1))[0], (), "--from confluent"),
        (framed("len32", confluent(1, ROW, rows(1))), (), "--from confluent --in-framing len32"),
        (framed("len32", soe(ROW, rows(1))), (), "--in-framing len32"),
        (raw(ROW, rows(1, 9))[0], (), "--from"),
        (soe(ROW, rows(1))[0], ("--from", "confluent"), "--from soe"),
        (confluent(1, ROW, rows(1))[0], ("--from", "soe"), "--from confluent"),
        (build(ROW, rows(1)), ("--from", "raw"), "container"),
        (frame("len32", b""), ("--from", "confluent", *LEN32), "empty"),
        (frame("len32", b"\1" + bytes(15)), ("--from", "confluent", *LEN32), "inside its prefix"),
    ],
    ids=range(9),
)
def test_an_envelope_is_never_guessed(stream: bytes, flags: list[str], says: str) -> None:
    assert not cat(*ROW_FLAGS, *flags, stdin=stream).fails(BAD_DATA, says).stdout


def test_raw_messages_need_a_schema() -> None:
    cat("--from", "raw", stdin="x").fails(BAD_USAGE, "-s")


def test_empty_input_is_no_records_only_with_a_format_and_a_place_for_schemas() -> None:
    assert cat("--from", "soe", *ROW_FLAGS).ok().values == []
    cat("--from", "soe").fails(BAD_DATA, "empty")
    cat(*ROW_FLAGS).fails(BAD_DATA, "empty")


@every_framing
def test_an_envelope_is_not_read_as_raw_records(framing: str) -> None:
    flags = ("-s", inline(USER), "--from", "raw", "--in-framing", framing)
    for messages, says in [
        (confluent(1, USER, [ANN] * 2), "five-byte prefix, for schema id 1"),
        (confluent(100001, USER, [ANN]), "five-byte prefix, for schema id 100001"),
        (soe(USER, [ANN] * 2), "single-object"),
    ]:
        assert not cat(*flags, stdin=framed(framing, messages)).fails(BAD_DATA, says).stdout


@pytest.mark.parametrize(
    ("schema", "message", "cut"),
    [
        (USER, confluent(1, USER, [ANN])[0], 3),
        ("long", confluent(1, "long", [7])[0], 5),
        ("long", soe("long", [7])[0], 5),
    ],
    ids=["in the id", "after the id", "in the fingerprint"],
)
def test_a_hidden_envelope_is_refused_however_it_arrives(
    schema: Schema, message: bytes, cut: int
) -> None:
    assert not read_raw_in_two(schema, message, cut).fails(BAD_DATA, "prefix").stdout


def test_raw_records_are_not_refused_because_of_a_pause() -> None:
    values = [1.0, 0.1, 2.5, 0.7]
    assert read_raw_in_two("float", b"".join(raw("float", values)), 12).ok().values == values


@every_framing
def test_raw_records_may_start_like_an_envelope(framing: str) -> None:
    schema = record("Counts", **dict.fromkeys("abcdefghij", "long"))
    for start_with in [0, 0, 0, 0, 1, 1, 2, 3, 4, 5], [0] * 10, [-98, *range(9)]:
        values = [dict(zip("abcdefghij", start_with, strict=True))] * 2
        flags = ("-s", inline(schema), "--from", "raw", "--in-framing", framing)
        assert cat(*flags, stdin=framed(framing, raw(schema, values))).ok().values == values


@every_real_framing
@pytest.mark.parametrize("envelope", ["soe", "confluent", "raw"])
def test_a_frame_holds_exactly_one_record(envelope: str, framing: str) -> None:
    values = rows(2, 1)
    made = {
        "soe": soe(ROW, values),
        "confluent": confluent(1, ROW, values),
        "raw": raw(ROW, values),
    }
    good, other = made[envelope]
    flags = (*ROW_FLAGS, "--from", envelope, "--in-framing", framing)
    long = framed(framing, [good, other + b"\0", good])
    assert cat(*flags, stdin=long).fails(BAD_DATA, "record 2", "left over").values == values[:1]
    for target in "ocf", "raw":
        pack(*flags, "--to", target, stdin=long).fails(BAD_DATA, "record 2", "left over")
    short = framed(framing, [good, other[:-1], good])
    assert cat(*flags, stdin=short).fails(BAD_DATA, "record 2, field name").values == values[:1]


def test_nothing_comes_out_of_a_bad_chunk_of_unframed_raw_records() -> None:
    source = write("in", b"".join(raw(ROW, rows(5, 1))) + b"\2\2\xff")
    assert not cat(*ROW_FLAGS, "--from", "raw", source).fails(BAD_DATA, "record 6").stdout


WITH_TOMBSTONES = framed("len32", [None, *confluent(1, ROW, rows(2)), None, None])
FROM_KAFKA = (*ROW_FLAGS, "--from", "confluent", *LEN32)


def test_a_tombstone_prints_as_null_and_counts_as_a_record() -> None:
    assert cat(*FROM_KAFKA, stdin=WITH_TOMBSTONES).ok().values == [None, *rows(2), None, None]
    assert cat(*FROM_KAFKA, "--count", stdin=WITH_TOMBSTONES).ok().values == [5]
    assert cat(*FROM_KAFKA, "--skip", 2, "-n", 2, stdin=WITH_TOMBSTONES).ok().values == [
        *rows(1, 1),
        None,
    ]


def test_a_tombstone_passes_to_len32() -> None:
    made = pack(*FROM_KAFKA, "--to", "soe", "--out-framing", "len32", stdin=WITH_TOMBSTONES)
    assert made.ok().stdout == framed("len32", [None, *soe(ROW, rows(2)), None, None])


@pytest.mark.parametrize("to", [(), ("--to", "soe"), ("--to", "soe", "--out-framing", "varint")])
def test_other_outputs_stop_at_a_tombstone_unless_told_to_skip(to: tuple[str, ...]) -> None:
    flags = (*FROM_KAFKA, *to, "-o", "out")
    pack(*flags, stdin=WITH_TOMBSTONES).fails(BAD_DATA, "record 1", "--skip-tombstones")
    assert not Path("out").exists()
    pack(*flags, "--skip-tombstones", stdin=WITH_TOMBSTONES).ok("skipped 3 tombstones")
    framing = ("--in-framing", "varint") if "varint" in to else ()
    assert cat(*ROW_FLAGS, *framing, "out").ok().values == rows(2)


@every_real_framing
@pytest.mark.parametrize("threads", [1, 4])
def test_rejects_are_saved_as_they_came_and_in_order(framing: str, threads: int) -> None:
    good = soe(ROW, rows(12000))
    bad = [soe(USER, [ANN])[0], good[0] + b"!", good[0][:-1] + b"\xff", b"junk", good[0][:6]]
    messages = list(good)
    for i, message in enumerate(bad):
        messages.insert(3001 * i, message)
    flags = (*ROW_FLAGS, "--in-framing", framing, "--rejects", "bad", "-j", threads)
    result = cat(*flags, write("in", framed(framing, messages)))
    assert result.fails(BAD_DATA, "rejected 5 records", "record 3002").stdout == row_json(12000)
    assert Path("bad").read_bytes() == framed(framing, bad)


def test_rejects_that_end_their_files_stay_apart() -> None:
    files = write("a", "00"), write("b", "01")
    cat(*ROW_FLAGS, "--in-framing", "hex", "--rejects", "bad", *files).fails(BAD_DATA)
    assert Path("bad").read_text() == "00\n01\n"


def test_an_unframed_stream_cannot_go_on_past_an_unknown_schema() -> None:
    stream = b"".join(soe(ROW, rows(1)) + soe(USER, [ANN]) + soe(ROW, rows(1)))
    result = cat(*ROW_FLAGS, "--rejects", "bad", stdin=stream)
    assert result.fails(BAD_DATA, fingerprint(USER)).values == rows(1)


@pytest.mark.parametrize("framing", ["none", "len32", "base64"])
def test_text_output_takes_any_mix_of_schemas(framing: str) -> None:
    flags = (*store({f"{i}": numbered(i) for i in range(100)}), "--in-framing", framing)
    values = [{f"n{i}": i} for i in range(100)]
    messages = [soe(numbered(i), [it])[0] for i, it in enumerate(values)]
    order = Random(1).choices(range(100), k=25000)
    stream = write("in", framed(framing, [messages[i] for i in order]))
    for threads in 1, 4:
        lines = cat(*flags, "-j", threads, stream).ok().lines
        assert lines == [f'{{"n{i}":{i}}}' for i in order]
    assert pack(*flags, "--to", "soe", stream).ok().stdout == b"".join(messages[i] for i in order)
    used = [numbered(i) for i in dict.fromkeys(order)]
    assert cat(*flags, "--print-schema", stream).ok().values == used


MIXED = b"".join(soe(ROW, rows(2)) + soe(USER, [ANN]))


def test_a_second_schema_for_a_container_names_both_and_the_way_out() -> None:
    pack(*store({"row": ROW, "user": USER}), "-o", "out.avro", stdin=MIXED).fails(
        BAD_DATA, "record 3", fingerprint(ROW), fingerprint(USER), "--roll-schemas"
    )
    assert not Path("out.avro").exists()


def test_raw_output_holds_one_schema() -> None:
    result = pack(*store({"row": ROW, "user": USER}), "--to", "raw", stdin=MIXED)
    assert result.fails(BAD_DATA, "record 3").stdout == b"".join(raw(ROW, rows(2)))


def test_one_id_stands_for_one_schema() -> None:
    flags = (*store({"row": ROW, "user": USER}), "--to", "confluent", "--schema-id", 4)
    result = pack(*flags, stdin=MIXED).fails(BAD_DATA, "record 3", "schema id 4")
    assert result.stdout == b"".join(confluent(4, ROW, rows(2)))


def test_ids_that_differ_only_in_docs_share_a_container(registry: Registry) -> None:
    registry.add("rows", ROW)
    registry.add("rows", {**ROW, "doc": "newer"})
    stream = framed("len32", confluent(1, ROW, rows(1)) + confluent(2, ROW, rows(1, 1)))
    assert Container(pack(*from_kafka(registry.url), stdin=stream).ok().stdout).values == rows(2)
