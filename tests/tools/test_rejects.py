"""--rejects goes on past bad records and saves them as they came."""

import json
from pathlib import Path

import pytest

from support.binary import long, sized
from support.container import Container, block, build, header
from support.samples import ROW, ROW_FLAGS, row_json, row_lines, rows
from support.text import joined
from support.tools import BAD_DATA, BAD_USAGE, IO_FAILED, cat, files_here, pack, write

FLAGS = (*ROW_FLAGS, "--rejects", "bad")


@pytest.mark.parametrize(
    "bad",
    [
        b'{ "id" : "x",  "name":"spacing is kept" }',
        b'{"id":1}',
        b'{"id":1,"name":"","extra":[{}]}',
        b'{"id":1,"name":"\xff"}',
        b'{\n  "id": true,\n  "name": "on several lines"\n}',
        b'{"id":1,"name":"cut in a string',
        b'{"id":1,"name":"cut after one"',
        b'{"id":1,',
        b'{"id":',
        b'{"id":1,"name":"a",}',
        b"not json at all",
        b"null",
    ],
)
def test_a_bad_record_is_saved_and_its_neighbours_are_written(bad: bytes) -> None:
    result = pack(*FLAGS, "-o", "out", stdin=row_json(2) + bad + b"\n" + row_json(2, 2))
    result.fails(BAD_DATA, "record 3", "rejected 1 record, saved in bad")
    assert Container(Path("out").read_bytes()).values == rows(4)
    assert Path("bad").read_bytes() == bad + b"\n"


def test_standard_output_is_a_sound_container_despite_rejects() -> None:
    result = pack(*FLAGS, stdin=b"1\n" + row_json(2) + b"2").fails(BAD_DATA, "rejected 2")
    assert Container(result.stdout).values == rows(2)
    assert Path("bad").read_text() == "1\n2\n"


def test_a_row_whose_message_holds_the_delimiter_is_rejected() -> None:
    flags = ("--to", "raw", "--out-framing", "delim:@", "--rejects", "bad")
    result = pack(write("a.csv", "a\nx\ny@z\nw\n"), *flags).fails(BAD_DATA, "rejected 1")
    assert result.stdout == b"\2x@\2w@"
    assert Path("bad").read_text() == "a\ny@z\n"


def test_a_clean_run_succeeds_and_leaves_no_stale_rejects() -> None:
    stale = write("bad", "stale")
    pack(*FLAGS, stdin=row_json(2)).ok()
    assert stale.read_bytes() == b""


def test_many_rejects_are_all_saved_but_not_all_explained() -> None:
    result = pack(*FLAGS, stdin="{}\n" * 5000).fails(BAD_DATA, "line 1,", "rejected 5000")
    assert Path("bad").read_text() == "{}\n" * 5000
    assert result.stderr.count("\n") < 50


def test_items_of_one_big_array_are_saved_a_line_each() -> None:
    source = json.dumps([*rows(1), {"id": "x"}, *rows(1, 1), 5])
    result = pack(*FLAGS, stdin=source).fails(BAD_DATA, "rejected 2")
    assert Container(result.stdout).values == rows(2)
    assert Path("bad").read_text() == '{"id": "x"}\n5\n'


def test_malformed_json_inside_one_big_array_is_fatal() -> None:
    first, last = row_lines(2)
    pack(*FLAGS, "-o", "out", stdin=f'[{first},\n{{"id":,\n{last}]').fails(BAD_DATA, "line 2")
    assert files_here() == []


def test_records_past_the_limit_are_not_rejected() -> None:
    result = pack(*FLAGS, "-n", 2, stdin=b"1\n" + row_json(2) + b"2\n" + row_json(1))
    assert Container(result.fails(BAD_DATA, "rejected 1 ").stdout).values == rows(2)
    assert Path("bad").read_text() == "1\n"


def test_cat_saves_records_with_bad_content_as_a_container() -> None:
    bad = long(7) + sized(b"\xff")
    good = Container(build(ROW, rows(1))).payload
    data = (
        header(ROW, "deflate") + block(3, good + bad + good, "deflate") + block(1, bad, "deflate")
    )
    result = cat("--rejects", "bad", stdin=data).fails(BAD_DATA, "record 2", "rejected 2")
    assert result.stdout == joined(row_lines(1) * 2)
    saved = Container(Path("bad").read_bytes())
    assert (saved.schema, saved.payload) == (ROW, bad * 2)
    assert (
        cat("--replace-invalid", "bad").ok("replaced 2").values == [{"id": 7, "name": "\ufffd"}] * 2
    )


def test_damage_to_a_container_is_not_a_reject() -> None:
    data = build("string", ["a"]) + block(1, long(99)) + block(1, sized("b"))
    assert cat("--rejects", "bad", stdin=data).fails(BAD_DATA, "record 2").values == ["a"]


@pytest.mark.parametrize("clash", ["in.json", "./in.json", "out", "./out", "row.avsc"])
def test_rejects_need_a_file_of_their_own(clash: str) -> None:
    source, schema = write("in.json", "{}"), write("row.avsc", ROW_FLAGS[1])
    pack("-s", schema, source, "-o", "out", "--rejects", clash).fails(BAD_USAGE, "--rejects")
    assert (files_here(), source.read_text()) == (["in.json", "row.avsc"], "{}")


def test_the_output_is_not_replaced_if_rejects_cannot_be_saved() -> None:
    old = write("out", "old")
    with open("/dev/full", "wb") as full:
        result = pack(*ROW_FLAGS, "--rejects", "-", "-o", old, stdin="{}", stdout=full)
    result.fails(IO_FAILED, "No space left")
    assert old.read_text() == "old"


@pytest.mark.parametrize("line", [b"[INFO] ready\n", b"[2024-03-01 10:00] ready\n"])
def test_a_first_line_in_brackets_opens_no_array(line: bytes) -> None:
    pack(*FLAGS, "-o", "out", stdin=line + row_json(2)).fails(BAD_DATA, "rejected 1 record")
    assert Container(Path("out").read_bytes()).values == rows(2)
    assert Path("bad").read_bytes() == line


@pytest.mark.parametrize("form", ["{}", "[{}]"], ids=["lines", "array"])
def test_json_that_the_reader_schema_refuses_is_rejected(form: str) -> None:
    good, bad = ["1"] * 200_000, ["true", "null", '"x"', "null"]
    values = [it for one in bad for it in (one, *good)]
    source = form.format((",\n" if "[" in form else "\n").join(values))
    flags = ("-s", '["null", "long"]', "--reader-schema", '"long"', "--rejects", "bad")
    done = pack(*flags, "-o", "good.avro", stdin=source)
    done.fails(BAD_DATA, "line 200002, column 1, record 200002: the writer's null")
    assert Path("bad").read_text().split() == bad
    assert cat("--count", "good.avro").ok().text == "800000\n"
