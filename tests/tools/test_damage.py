"""Damage shows, and output stops at it: whole blocks before it, nothing from the bad one."""

from random import Random

import pytest

from support import generate
from support.binary import long, sized
from support.codecs import CODECS, compress
from support.container import SYNC, Container, block, build, header
from support.samples import ROW, ROW_FLAGS, large, row_json, row_lines, rows
from support.schemas import Schema, array, enum, fixed, map_of
from support.text import FORMS
from support.tools import BAD_DATA, cat, pack, write


def flipped(data: bytes, offset: int, mask: int) -> bytes:
    return data[:offset] + bytes([data[offset] ^ mask]) + data[offset + 1 :]


def test_a_header_cut_at_any_byte_is_truncated() -> None:
    data = header("int", meta={"k": b"v"})
    for size in range(1, len(data)):
        assert not cat(stdin=data[:size]).fails(BAD_DATA, "truncated").stdout


def test_a_file_cut_at_any_byte_gives_its_whole_blocks() -> None:
    data = build(ROW, rows(6), "snappy", per_block=2)
    for done, it in enumerate(Container(data).blocks):
        assert cat(stdin=data[: it.start]).ok().lines == row_lines(2 * done)
        for size in range(it.start + 1, it.end):
            result = cat(write("cut.avro", data[:size]))
            result.fails(BAD_DATA, "cut.avro", f"offset {it.start}", "truncated")
            assert result.lines == row_lines(2 * done)


@pytest.mark.parametrize("codec", CODECS)
def test_a_block_whose_compressed_data_is_cut_gives_nothing(codec: str) -> None:
    start = build(ROW, rows(2), codec)
    stored = compress(codec, Container(start).payload)
    # Deflate may lack its last byte and still hold every record, like a stream never finished.
    for size in range(len(stored) - (codec == "deflate")):
        result = cat(stdin=start + long(2) + sized(stored[:size]) + SYNC)
        assert result.fails(BAD_DATA, f"offset {len(start)}").lines == row_lines(2)


@pytest.mark.parametrize("codec", ["snappy", "zstandard", "bzip2", "xz"])
def test_no_flipped_byte_changes_a_record_that_has_a_checksum(codec: str) -> None:
    data = pack(*ROW_FLAGS, "--codec", codec, "--block-size", 1, stdin=row_json(3)).ok().stdout
    middle, random = Container(data).blocks[1], Random(codec)
    for offset in range(middle.start, middle.end):
        result = cat(stdin=flipped(data, offset, 1 << random.randrange(8)))
        # Some bits of a compressed stream mean nothing.
        if result.status == 0:
            assert result.lines == row_lines(3)
        else:
            assert result.fails(BAD_DATA, f"offset {middle.start}").lines == row_lines(1)


@pytest.mark.parametrize("seed", range(10))
def test_a_flipped_byte_with_no_checksum_gives_valid_json_or_an_error(seed: int) -> None:
    case, random = generate.case(seed, 4), Random(seed)
    data = build(case.schema, case.values, odd=random)
    body = Container(data).header_size
    for attempt in range(24):
        offset = random.randrange(body, len(data)) if attempt % 4 else random.randrange(body)
        result = cat(stdin=flipped(data, offset, random.randrange(1, 256)))
        if result.status == 0:
            assert len(result.values) == 4
        else:
            assert not result.fails(BAD_DATA).stdout


@pytest.mark.parametrize(
    ("schema", "encoded"),
    [
        pytest.param("boolean", b"\x02", id="boolean of 2"),
        pytest.param("int", long(2**31), id="int too wide"),
        pytest.param("long", b"\xff" * 9 + b"\x02", id="long of 65 bits"),
        pytest.param("long", b"\x80" * 10 + b"\x00", id="long of 11 bytes"),
        pytest.param("long", b"\x80", id="unfinished long"),
        pytest.param("long", long(1) + long(2), id="bytes left over"),
        pytest.param("double", bytes(7), id="short double"),
        pytest.param("string", long(-1), id="negative length"),
        pytest.param("string", long(5) + b"abcd", id="length past the end"),
        pytest.param("bytes", long(2**63 - 1), id="largest length"),
        pytest.param(fixed("F", 4), bytes(3), id="short fixed"),
        pytest.param(enum("E", "A"), long(1), id="symbol past the last"),
        pytest.param(enum("E", "A"), long(-1), id="negative symbol"),
        pytest.param(["null", "int"], long(2), id="branch past the last"),
        pytest.param(["null", "int"], long(-1), id="negative branch"),
        pytest.param(array("int"), long(1) + long(1), id="array with no end"),
        pytest.param(array("int"), long(-(2**63)) + bytes(2), id="least count"),
        pytest.param(array("int"), long(-1) + long(2) + long(1) + long(0), id="wrong item bytes"),
        pytest.param(map_of("int"), long(2**40) + bytes(3), id="count past the end"),
    ],
)
def test_an_impossible_value_stops_the_output(schema: Schema, encoded: bytes) -> None:
    good = build(schema, generate.values(Random(1), schema, 2))
    payload = Container(good).payload
    data = good + block(3, payload + encoded) + block(2, payload)
    for form in FORMS:
        assert len(cat("--to", form, stdin=data).fails(BAD_DATA, f"offset {len(good)}").lines) == 2


def test_bytes_after_the_last_block_are_an_error() -> None:
    for junk in b"\n", b"\0" * 100, b"Obj", b"some trailing words, more than a block's head":
        assert cat(stdin=build(ROW, rows(2)) + junk).fails(BAD_DATA).lines == row_lines(2)


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_no_thread_prints_past_the_damage(threads: int) -> None:
    sample = large()
    blocks = Container(sample.container).blocks
    source = write("in.avro", flipped(sample.container, blocks[50].end - 17, 1))
    result = cat("-j", threads, source).fails(BAD_DATA, f"offset {blocks[50].start}", "checksum")
    assert result.lines == (sample.lines * sample.repeats)[: sum(it.count for it in blocks[:50])]


def test_a_block_larger_than_a_batch_still_gives_all_or_nothing() -> None:
    data = header("string") + block(1, sized("ok")) + block(10**6 + 1, sized("abc") * 10**6 + b"\1")
    assert cat(stdin=data).fails(BAD_DATA, "record 1000002").values == ["ok"]
