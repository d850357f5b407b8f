"""How the text around records may be laid out."""

import gzip
import json
from collections.abc import Callable

import pytest

from support.container import Container
from support.convert import packed, refused
from support.samples import NOTE_FLAGS, ROW, ROW_FLAGS, large, row_json, row_lines, rows
from support.schemas import Branch, array
from support.tools import BAD_DATA, pack, write

Layout = Callable[[list[str], int], str]


def respell(line: str, indent: int | None = None, backwards: bool = False) -> str:
    items = list(json.loads(line).items())
    return json.dumps(dict(items[::-1] if backwards else items), indent=indent)


# From the lines of some records and a number of repeats, to the whole input.
LAYOUTS: dict[str, Layout] = {
    "lines": lambda lines, times: "\n".join(lines * times) + "\n",
    "no last newline": lambda lines, times: "\n".join(lines * times),
    "BOM and CRLF": lambda lines, times: "\ufeff" + "\r\n".join(lines * times) + "\r\n",
    "blank lines": lambda lines, times: "\n \t" + "\n\n\t ".join(lines * times) + "\n\n ",
    "back to back": lambda lines, times: "".join(lines * times),
    "spaced": lambda lines, times: " ".join([respell(it) for it in lines] * times),
    "backwards": lambda lines, times: "\n".join([respell(it, None, True) for it in lines] * times),
    "indented": lambda lines, times: "\n".join([respell(it, 2) for it in lines] * times),
    "a token a line": lambda lines, times: "\n".join([respell(it, 0) for it in lines] * times),
    "array on one line": lambda lines, times: "[" + ",".join(lines * times) + "]",
    "array of lines": lambda lines, times: "\ufeff [\r\n" + ",\r\n".join(lines * times) + "\r\n]\n",
    "array, commas first": lambda lines, times: "[" + "\n,".join(lines * times) + "\n]",
    "array, indented": lambda lines, times: (
        "[\n" + ",\n".join([respell(it, 1) for it in lines] * times) + "\n]"
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_records(layout: str) -> None:
    assert packed(ROW, LAYOUTS[layout](row_lines(3), 1)) == rows(3)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_holds_across_chunks_from_a_file_and_a_pipe(layout: str) -> None:
    sample = large()
    source = LAYOUTS[layout](sample.lines, sample.repeats).encode()
    for result in pack(*NOTE_FLAGS, write("in", source)), pack(*NOTE_FLAGS, stdin=source):
        assert Container(result.ok().stdout).payload == sample.payload


def test_space_may_surround_every_token() -> None:
    source = ' \t{\r\n"id" \n: \t1\n , "name"\n:\n"row 1" \r} '
    assert packed(ROW, source) == rows(1, 1)
    assert packed(array(["int", "long"]), '[ { "long" : 1 } , 2 ] [ ]') == [
        [Branch(1, 1), Branch(0, 2)],
        [],
    ]


@pytest.mark.parametrize("gap", [" ", "\n", ","])
def test_a_number_is_never_split_between_chunks(gap: str) -> None:
    values = list(range(10**15, 10**15 + 50000))
    source = gap.join(map(str, values))
    assert packed("long", f"[{source}]" if gap == "," else source) == values


def test_one_record_may_be_larger_than_many_chunks() -> None:
    values = [{"id": 0, "name": ""}, {"id": 1, "name": '\\"}\n' * 500000}, {"id": 2, "name": ""}]
    assert packed(ROW, json.dumps(values)) == values
    assert packed(ROW, "\n".join(map(json.dumps, values))) == values


def test_an_array_is_one_record_if_the_schema_can_hold_it() -> None:
    assert packed("int", "[1,2]") == [1, 2]
    assert packed(array("int"), "[1,2] [3]") == [[1, 2], [3]]
    assert packed(["int", array("int")], "[1,2]") == [Branch(1, [1, 2])]


@pytest.mark.parametrize("source", ["", " \n", "[]", " [\n] ", "\ufeff"])
def test_input_with_no_records_makes_a_container_with_no_blocks(source: str) -> None:
    made = Container(pack(*ROW_FLAGS, stdin=source).ok().stdout)
    assert (made.schema, made.blocks) == (ROW, [])


@pytest.mark.parametrize(
    "source", ["[1,2", "[1,", "[", "[1,]", "[,1]", "[1 2]", "[1,,2]", "[1] 2", "[1]]", "1,2", "1]"]
)
def test_broken_punctuation_between_records_is_refused(source: str) -> None:
    refused("int", source)


@pytest.mark.parametrize(
    "source",
    [
        '{"id":1,"name":"a",}',
        '{"id":1 "name":"a"}',
        '{"id" 1,"name":"a"}',
        '{id:1,"name":"a"}',
        "{'id':1,'name':'a'}",
        '{"id":1,"name":"a"]',
        '{"id":1,"name":"a"} // note',
        '{"id":1,"name":"a"}\0',
    ],
)
def test_what_is_nearly_json_is_refused(source: str) -> None:
    refused(ROW, source)


def test_a_record_cut_anywhere_is_refused() -> None:
    line = '{"id":-12,"body":"é\\u00e9","tags":[""],"parts":[{"label":null,"sizes":{"k":[1]}}]}'
    whole = line.encode()
    pack(*NOTE_FLAGS, stdin=whole).ok()
    for size in range(1, len(whole)):
        pack(*NOTE_FLAGS, stdin=whole[:size]).fails(BAD_DATA, "line 1", "record 1")


def test_gzip_is_told_by_its_magic_and_may_have_several_members() -> None:
    sample = large()
    middle = len(sample.json) // 2
    source = gzip.compress(sample.json[:middle], 1) + gzip.compress(sample.json[middle:], 1)
    for result in pack(*NOTE_FLAGS, write("in", source)), pack(*NOTE_FLAGS, stdin=source):
        assert Container(result.ok().stdout).payload == sample.payload


def test_cut_or_damaged_gzip_is_bad_data() -> None:
    source = gzip.compress(row_json(100))
    pack(*ROW_FLAGS, stdin=source[:-1]).fails(BAD_DATA, "gzip", "truncated")
    pack(*ROW_FLAGS, stdin=source[:-8] + bytes(4) + source[-4:]).fails(BAD_DATA, "gzip", "damaged")


def test_each_file_has_its_own_layout() -> None:
    first = write("a.json", "\ufeff" + json.dumps(rows(2)))
    last = write("c.json.gz", gzip.compress(row_json(2, 4)))
    result = pack(*ROW_FLAGS, first, "-", last, stdin=row_json(2, 2).rstrip()).ok()
    assert Container(result.stdout).values == rows(6)


def test_utf16_is_read_by_its_mark_or_its_name() -> None:
    text = row_json(1).decode()
    bare = text.encode("utf-16-le")
    pack(*ROW_FLAGS, stdin=bare).fails(BAD_DATA, "UTF-16", "--encoding")
    for flags, given in ((), text.encode("utf-16")), (("--encoding", "UTF-16LE"), bare):
        assert Container(pack(*ROW_FLAGS, *flags, stdin=given).ok().stdout).values == rows(1)
