"""What avro-cat prints, and from where."""

import gzip
import json
import subprocess

import pytest

from support.binary import long
from support.container import Container, block, build, header
from support.samples import ROW, large, row_json, row_lines, rows
from support.schemas import Branch, record
from support.tools import BAD_DATA, BAD_USAGE, cat, pack, write

TEN = build(ROW, rows(10), "snappy", per_block=3)


def test_files_and_standard_input_are_read_in_order_whatever_their_schemas() -> None:
    first, last = write("a", build("int", [1])), write("c", build("string", ["x"], "xz"))
    assert cat(first, "-", last, first, stdin=TEN).ok().values == [1, *rows(10), "x", 1]


def test_containers_joined_end_to_end_are_one_stream() -> None:
    parts = [TEN, header("long"), build("int", [1], "deflate", sync=bytes(16)), TEN]
    assert cat(stdin=b"".join(parts)).ok().values == [*rows(10), 1, *rows(10)]
    assert cat("--count", stdin=b"".join(parts)).ok().text == "21\n"


def test_a_gzipped_container_is_read() -> None:
    assert cat(stdin=gzip.compress(TEN)).ok().lines == row_lines(10)


def test_a_container_with_no_records_prints_nothing() -> None:
    assert cat(stdin=header(ROW)).ok().text == ""
    assert cat("--count", stdin=header(ROW)).ok().text == "0\n"


def test_blocks_of_no_records_are_passed_over() -> None:
    data = header("int") + block(0, b"") + block(1, long(7)) + block(0, b"")
    assert cat("--from", "ocf", "--to", "json", stdin=data).ok().values == [7]


def test_a_large_file_prints_whole() -> None:
    assert cat(write("in.avro", large().container)).ok().stdout == large().json


def test_jq_can_filter_between_the_tools() -> None:
    source = write("in.avro", TEN)
    jq = ["jq", "select(.id >= 7)"]
    kept = subprocess.run(jq, input=cat(source).ok().stdout, capture_output=True, check=True)
    assert Container(pack("-s", source, stdin=kept.stdout).ok().stdout).values == rows(3, 7)


def test_pretty_indents_by_two_and_leaves_strings_alone() -> None:
    lines = large().lines[:200]
    expected = [json.dumps(json.loads(it), indent=2, ensure_ascii=False) + "\n" for it in lines]
    assert cat("--pretty", "-n", 200, stdin=large().container).ok().text == "".join(expected)


def test_pretty_applies_to_avro_json() -> None:
    data = build(record("R", a=["null", "int"]), [{"a": Branch(1, 1)}])
    result = cat("--pretty", "--to", "avro-json", stdin=data).ok()
    assert result.text == '{\n  "a": {\n    "int": 1\n  }\n}\n'


def test_count_adds_up_all_files() -> None:
    assert cat("--count", write("a", TEN), "-", stdin=TEN).ok().text == "20\n"


def test_count_does_not_open_blocks() -> None:
    data = header(ROW, "snappy") + block(3, b"this is not snappy")
    assert cat("--count", stdin=data).ok().text == "3\n"
    cat(stdin=data).fails(BAD_DATA, "snappy")


@pytest.mark.parametrize(
    "data",
    [TEN[:-1], TEN[:-1] + b"?", header(ROW) + block(1000, b"ab"), header(ROW) + block(-1, b"ab")],
    ids=["cut", "wrong sync", "implausible", "negative"],
)
def test_count_prints_no_number_for_a_damaged_file(data: bytes) -> None:
    assert not cat("--count", stdin=data).fails(BAD_DATA, "byte offset").stdout


def test_print_schema_gives_a_line_a_file_and_needs_only_the_header() -> None:
    result = cat("--print-schema", write("a", TEN[:-5]), write("b", header("int"))).ok()
    assert result.values == [ROW, "int"]
    pretty = cat("--print-schema", "--pretty", stdin=TEN).ok()
    assert pretty.text == json.dumps(ROW, indent=2) + "\n"


def test_print_meta_gives_text_or_else_base64() -> None:
    data = header("int", "xz", {"owner": 'é"\n'.encode(), "empty": b"", "blob": b"\xff\0"})
    expected = {
        "avro.schema": '"int"',
        "avro.codec": "xz",
        "owner": 'é"\n',
        "empty": "",
        "blob": {"base64": "/wA="},
    }
    assert cat("--print-meta", stdin=data).ok().values == [expected]
    pretty = cat("--print-meta", "--pretty", stdin=data).ok()
    assert pretty.text == json.dumps(expected, indent=2, ensure_ascii=False) + "\n"


def test_only_one_thing_is_printed_at_a_time() -> None:
    cat("--count", "--print-schema", stdin=TEN).fails(BAD_USAGE, "--count", "--print-schema")


@pytest.mark.parametrize("flag", ["-o", "--output"])
def test_output_goes_to_the_named_file(flag: str) -> None:
    target = write("out.json", "old")
    assert not cat(flag, target, stdin=TEN).ok().stdout
    assert target.read_bytes() == row_json(10)
