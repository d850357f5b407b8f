"""An error names the file, the place, the record, the field path and the cause."""

import gzip

import pytest

from support.binary import long, sized
from support.container import Container, block, build, header
from support.samples import NOTE_FLAGS, ROW, ROW_FLAGS, large, row_json, rows
from support.schemas import array, inline, map_of, record
from support.tools import BAD_DATA, cat, pack, write

ORDER = record("Order", lines=array(record("Line", qty="int", notes=(map_of("string"), {}))))


def test_a_json_error_in_full() -> None:
    source = write("in.json", '{"lines":[]}\n\n{"lines":[{"qty":1},\n  {"qty":true}]}\n')
    assert pack("-s", inline(ORDER), source).fails(BAD_DATA).stderr == (
        "avro-pack: in.json: line 4, column 10, record 2, field lines[1].qty: "
        "expected int, found true\n"
    )


def test_a_container_error_in_full() -> None:
    start = header(ORDER) + block(2, long(0) * 2)
    bad = long(2) + long(1) + long(0) + long(2**31) + long(0) + long(0)
    assert cat(write("in.avro", start + block(2, long(0) + bad))).fails(BAD_DATA).stderr == (
        f"avro-cat: in.avro: block at byte offset {len(start)}, record 4, field lines[1].qty: "
        "2147483648 is not a valid int\n"
    )


def test_a_path_shows_map_keys() -> None:
    source = '{"lines":[{"qty":1,"notes":{"a b":1}}]}'
    pack("-s", inline(ORDER), stdin=source).fails(BAD_DATA, 'field lines[0].notes["a b"]:')
    bad = long(1) + long(1) + long(1) + sized("a b") + sized(b"\xff") + long(0) + long(0)
    cat(stdin=header(ORDER) + block(1, bad)).fails(BAD_DATA, 'field lines[0].notes["a b"]:')


def test_places_count_from_the_start_of_each_file() -> None:
    good, bad = write("good.json", row_json(5)), write("bad.json", row_json(1) + b"{}")
    pack(*ROW_FLAGS, good, bad).fails(BAD_DATA, "bad.json: line 2,", "record 2,")
    pack(*ROW_FLAGS, good, "-", stdin="{}").fails(BAD_DATA, "standard input: line 1,", "record 1,")


@pytest.mark.parametrize("threads", [1, 4])
def test_lines_and_records_are_counted_across_chunks(threads: int) -> None:
    sample = large()
    source = sample.json.replace(b"\n", b"\r\n\n") + b'{"id":true}\n' + sample.json + b"later"
    pack(*NOTE_FLAGS, "-j", threads, write("in.json", source)).fails(
        BAD_DATA, f"line {2 * sample.count + 1}, column 7, record {sample.count + 1}, field id:"
    )


def test_columns_are_counted_across_chunks() -> None:
    source = b"[" + row_json(50000).replace(b"\n", b",") + b'{"id":'
    pack(*ROW_FLAGS, stdin=gzip.compress(source + b"true}]", 1)).fails(
        BAD_DATA, f"line 1, column {len(source) + 1}, record 50001,"
    )


def test_offsets_and_records_are_counted_across_blocks_even_when_skipped() -> None:
    sample = large()
    data = sample.container + block(1, long(1) + sized(b"\xff") + bytes(2), "snappy")
    for flags in (), ("--skip", sample.count):
        cat(*flags, stdin=data).fails(
            BAD_DATA, f"offset {len(sample.container)}, record {sample.count + 1}, field body:"
        )


def test_quoted_input_is_short_and_cannot_steer_a_terminal() -> None:
    data = header("string") + block(1, sized(b"\x1b[2J\n\xff" + b"x" * 10000))
    for result in cat(stdin=data), pack("-s", '"int"', stdin="\x1b[2J" + "x" * 10000):
        message = result.fails(BAD_DATA, "[2J").stderr
        assert len(message) < 400 and message[:-1].isprintable()


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "empty"),
        (b'{"id":1}\n', "avro-pack"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"PK\x03\x04", "zip"),
        (b"\x28\xb5\x2f\xfd\x00", "zstd -dc"),
        (b"Obj\x02....", "not an Avro container"),
        (b"Obj\x01\x00" + bytes(16), "no schema"),
    ],
)
def test_what_is_not_a_container_is_described(content: bytes, says: str) -> None:
    cat(write("mystery", content)).fails(BAD_DATA, "mystery: ", says)


def test_a_stated_format_is_not_second_guessed() -> None:
    data = build(ROW, rows(1))
    pack(*ROW_FLAGS, "--from", "json", stdin=data).fails(BAD_DATA, "container", "--from")
    pack(*ROW_FLAGS, "--from", "ocf", stdin=row_json(1)).fails(BAD_DATA, "not an Avro container")
    assert Container(pack(*ROW_FLAGS, write("misnamed.json", data)).ok().stdout).values == rows(1)


def test_an_empty_avro_file_is_not_taken_for_json_of_no_records() -> None:
    pack(*ROW_FLAGS, write("lost.avro", "")).fails(BAD_DATA, "lost.avro", "empty")
