"""Merging, recompressing, and output that is the same every time."""

import pytest

from archives.common import OTHER_SYNC, archive, flipped, opened
from support.codecs import CODECS
from support.container import Container, block, build, header
from support.samples import NOTE_FLAGS, ROW, ROW_FLAGS, large, row_json, rows
from support.schemas import Schema, decimal, inline, record, temporal
from support.tools import BAD_DATA, cat, files_here, pack, start, write


@pytest.mark.parametrize("codec", CODECS)
def test_blocks_of_one_codec_are_copied(codec: str) -> None:
    inputs = [archive("a.avro", 25, 0, codec), archive("b.avro", 15, 25, codec, sync=OTHER_SYNC)]
    merged = Container(pack(*inputs).ok().stdout)
    assert (merged.codec, merged.values) == (codec, rows(40))
    assert [it.stored for it in merged.blocks] == [
        it.stored for path in inputs for it in opened(path).blocks
    ]


@pytest.mark.parametrize("codec", CODECS)
def test_recompressing_keeps_each_block(codec: str) -> None:
    inputs = [archive(f"{it}.avro", 15, 15 * i, it) for i, it in enumerate(CODECS)]
    merged = Container(pack(*inputs, "--codec", codec).ok().stdout)
    assert (merged.codec, merged.values) == (codec, rows(15 * len(CODECS)))
    assert [it.count for it in merged.blocks] == [10, 5] * len(CODECS)


def test_recompressing_decodes_no_record() -> None:
    done = pack("--codec", "deflate", stdin=header(ROW) + block(1, b"\xff" * 40)).ok()
    assert Container(done.stdout).payload == b"\xff" * 40


def test_a_block_size_regroups() -> None:
    merged = Container(pack(archive("a.avro", 500), "--block-size", "1M").ok().stdout)
    assert (len(merged.blocks), merged.values) == (1, rows(500))


def test_a_copied_block_keeps_the_checksum_that_shows_its_damage() -> None:
    source = archive("a.avro", 30)
    damaged = flipped(source.read_bytes(), opened(source).blocks[1].end - 18)
    cat(stdin=pack(stdin=damaged).ok().stdout).fails(BAD_DATA, "checksum")
    pack("--codec", "deflate", stdin=damaged).fails(BAD_DATA, "checksum")


def test_a_cut_input_leaves_no_output() -> None:
    cut = write("cut.avro", archive("a.avro", 30).read_bytes()[:-1])
    pack("a.avro", cut, "-o", "out.avro").fails(BAD_DATA, "cut.avro", "truncated")
    assert files_here() == ["a.avro", "cut.avro"]


def test_metadata_of_every_input_is_kept() -> None:
    archive("a.avro", 1, meta={"both": b"1", "a": b"\xff"})
    archive("b.avro", 1, meta={"b": b"", "both": b"1"})
    merged = Container(pack("a.avro", "b.avro").ok().stdout)
    assert merged.user_meta == {"both": b"1", "a": b"\xff", "b": b""}


def test_each_conflicting_key_is_named_once() -> None:
    archive("a.avro", 1, meta={"x": b"1", "y": b"1", "z": b"1"})
    archive("b.avro", 1, meta={"x": b"2", "y": b"2", "z": b"1"})
    archive("c.avro", 1, meta={"x": b"3", "z": b"3"})
    done = pack("a.avro", "b.avro", "c.avro").ok("b.avro", "c.avro")
    assert [done.stderr.count(f'"{key}"') for key in "xyz"] == [1, 1, 1]
    assert Container(done.stdout).user_meta == opened("a.avro").user_meta


def test_a_chosen_value_settles_a_conflict() -> None:
    inputs = [archive(f"{it}.avro", 1, meta={"x": it.encode()}) for it in "ab"]
    assert Container(pack(*inputs, "--meta", "x=c").ok().stdout).user_meta == {"x": b"c"}


def test_another_structure_needs_a_reader_schema() -> None:
    narrow = record("Row", id="long")
    inputs = [archive("a.avro", 1), write("b.avro", build(narrow, [{"id": 7}]))]
    pack(*inputs).fails(BAD_DATA, "b.avro", "--reader-schema")
    merged = Container(pack(*inputs, "--reader-schema", inline(narrow)).ok().stdout)
    assert merged.values == [{"id": 0}, {"id": 7}]


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        (decimal(9, 2), decimal(9, 4), b"\x01"),
        (temporal("timestamp-millis"), temporal("timestamp-micros"), 1),
    ],
)
@pytest.mark.parametrize("flags", [(), ("--append",)])
def test_another_meaning_is_refused(
    first: Schema, second: Schema, value: object, flags: tuple[str, ...]
) -> None:
    before = build(record("R", v=first), [{"v": value}])
    inputs = [
        write("a.avro", before),
        write("b.avro", build(record("R", v=second), [{"v": value}])),
    ]
    target = write("out.avro", before)
    pack(*inputs, *flags, "-o", target).fails(BAD_DATA, "b.avro")
    assert target.read_bytes() == before


def test_reproducible_bytes_depend_on_the_records_alone() -> None:
    data = large()
    text = write("in.jsonl", data.json)
    first = pack("--reproducible", *NOTE_FLAGS, text, "-j", 1).ok().stdout
    assert Container(first).payload == data.payload
    assert pack("--reproducible", *NOTE_FLAGS, "-j", 5, stdin=data.json).ok().stdout == first
    other = pack(*NOTE_FLAGS, text, "--codec", "null", "--block-size", "3K").ok().stdout
    assert pack("--reproducible", "-j", 3, stdin=other).ok().stdout == first


def test_reproducible_blocks_ignore_how_a_pipe_delivers() -> None:
    with start("avro-pack", "--reproducible", *ROW_FLAGS) as tool:
        tool.send_alone(row_json(5))
        tool.read_until(len)
        tool.send_alone(row_json(5, 5))
        piecemeal = tool.finish().ok().stdout
    assert piecemeal == pack("--reproducible", *ROW_FLAGS, stdin=row_json(10)).ok().stdout


def test_reproducible_headers_that_differ_have_different_markers() -> None:
    variants = [(), ("--codec", "null"), ("--meta", "a=b")]
    files = [pack("--reproducible", *ROW_FLAGS, *it, stdin=row_json(1)).ok() for it in variants]
    assert len({Container(it.stdout).sync for it in files}) == len(variants)
