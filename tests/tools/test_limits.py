"""A limit gets a refusal that names its flag, and a length field reserves no memory."""

import resource

import pytest

from support.binary import long, sized
from support.codecs import CODECS, compress
from support.container import MAGIC, SYNC, Container, block, build, header
from support.convert import refused
from support.samples import NOTE, ROW, ROW_FLAGS, large, row_json
from support.schemas import Schema, array, inline, map_of, record
from support.tools import BAD_DATA, Result, cat, pack, start, unsanitized, write

CHAIN = record("Link", next=["null", "Link"])
# Room for a tool and its threads, but not for what the inputs below claim.
LITTLE_MEMORY = {resource.RLIMIT_AS: 400 << 20}
NEARLY_A_GIB = (1 << 30) - 1000


def assert_over_limit(result: Result, flag: str) -> None:
    result.fails(BAD_DATA, "limit", flag)


def chain(depth: int) -> tuple[bytes, str]:
    """One record nested this deep, encoded and as JSON."""
    return long(1) * (depth - 1) + long(0), '{"next":' * depth + "null" + "}" * depth


@pytest.mark.parametrize("codec", CODECS)
def test_max_block_applies_to_the_decompressed_size(codec: str) -> None:
    data = header("boolean", codec) + block(1 << 16, bytes(1 << 16), codec)
    assert len(cat("--max-block", "64K", stdin=data).ok().lines) == 1 << 16
    assert_over_limit(cat("--max-block", (1 << 16) - 1, stdin=data), "--max-block")


@unsanitized
def test_a_bomb_is_refused_before_it_is_unpacked() -> None:
    for codec in "zstandard", "bzip2", "xz":
        stream = compress(codec, bytes(1 << 20))
        data = header("boolean", codec) + block(1, stream * 1000)
        result = cat("--max-block", "4M", "-j", 2, stdin=data, rlimits=LITTLE_MEMORY)
        assert_over_limit(result, "--max-block")


def test_a_block_that_claims_over_a_gib_is_refused_at_once() -> None:
    with start("avro-cat") as tool:
        tool.send(header("int") + long(1) + long(2 << 30) + bytes(100))
        assert_over_limit(tool.wait(), "--max-block")


@unsanitized
@pytest.mark.parametrize(
    "data",
    [
        pytest.param(header("int") + long(1) + long(NEARLY_A_GIB) + b"x", id="block"),
        pytest.param(header("bytes") + block(1, long(NEARLY_A_GIB)), id="bytes"),
        pytest.param(header(array("long")) + block(1, long(NEARLY_A_GIB)), id="array"),
        pytest.param(header("int", "deflate") + block(NEARLY_A_GIB, b"x", "deflate"), id="records"),
        pytest.param(
            header("int", "snappy") + block(1, b"\x80\x80\x80\xf0\x03" + bytes(9)), id="snappy"
        ),
        pytest.param(
            header("int", "zstandard")
            + block(
                1, b"\x28\xb5\x2f\xfd\x80\x00" + NEARLY_A_GIB.to_bytes(4, "little") + b"\1\0\0"
            ),
            id="zstandard",
        ),
        pytest.param(MAGIC + long(1 << 40) + sized("k") + long(1 << 20), id="header entries"),
    ],
)
def test_a_false_length_is_bad_data_and_not_a_lack_of_memory(data: bytes) -> None:
    result = cat("-j", 2, stdin=data, rlimits=LITTLE_MEMORY).fails(BAD_DATA)
    assert "memory" not in result.stderr


def test_max_block_applies_to_one_json_record_and_not_to_the_input() -> None:
    pack(*ROW_FLAGS, "--max-block", "1K", stdin=row_json(30000)).ok()
    for size in 2000, 2000000:
        result = pack("-s", '"string"', "--max-block", "1K", stdin=f'"{"x" * size}"')
        assert_over_limit(result, "--max-block")


def test_an_endless_json_record_is_refused_before_it_ends() -> None:
    with start("avro-pack", "-s", '"string"', "--max-block", "1K") as tool:
        tool.send(b'"' + b"x" * 4000)
        assert_over_limit(tool.wait(), "--max-block")


def test_max_schema_applies_to_headers_and_schema_files() -> None:
    schema = {**ROW, "doc": "x" * 3000}
    data, path = header(schema), write("big.avsc", inline(schema))
    cat("--max-schema", "4K", stdin=data).ok()
    pack("--max-schema", "4K", "-s", path).ok()
    assert_over_limit(cat("--max-schema", "2K", stdin=data), "--max-schema")
    assert_over_limit(pack("--max-schema", "2K", "-s", path), "--max-schema")


def test_a_header_that_claims_over_64_mib_is_refused() -> None:
    data = MAGIC + long(1) + sized("avro.schema") + long(65 << 20) + SYNC
    assert_over_limit(cat(stdin=data), "--max-schema")


@pytest.mark.parametrize(
    ("flags", "most"),
    [((), 1000), (("--max-depth", "5"), 5), (("--max-depth", "100000"), 100000)],
)
def test_nesting_is_allowed_up_to_max_depth(flags: tuple[str, ...], most: int) -> None:
    encoded, source = chain(most)
    assert cat(*flags, stdin=header(CHAIN) + block(1, encoded)).ok().lines == [source]
    assert Container(pack("-s", inline(CHAIN), *flags, stdin=source).ok().stdout).payload == encoded
    encoded, source = chain(most + 1)
    assert_over_limit(cat(*flags, stdin=header(CHAIN) + block(1, encoded)), "--max-depth")
    assert_over_limit(pack("-s", inline(CHAIN), *flags, stdin=source), "--max-depth")


def test_a_dropped_value_cannot_nest_without_end() -> None:
    source = '{"id":1,"name":"","x":' + "[" * 100000 + "]" * 100000 + "}"
    refused(ROW, source, "--unknown", "drop", says="--max-depth")


def test_a_record_that_always_holds_itself_is_refused() -> None:
    assert_over_limit(cat(stdin=header(record("R", r="R")) + block(1, bytes(100))), "--max-depth")


def test_a_schema_cannot_nest_without_end() -> None:
    schema = b'{"type":"array","items":' * 100000 + b'"int"' + b"}" * 100000
    cat(stdin=header(schema)).fails(BAD_DATA, "limit")


@pytest.mark.parametrize("empty", ["null", record("Empty")])
def test_values_of_no_bytes_are_limited_in_a_block(empty: Schema) -> None:
    def cases(count: int) -> list[bytes]:
        halves = (long(count // 2) + long(0)) + (long(count - count // 2) + long(0))
        return [header(empty) + block(count, b""), header(array(empty)) + block(2, halves)]

    for data in cases(100):
        cat("--max-items", 100, stdin=data).ok()
    for data in cases(101):
        assert_over_limit(cat("--max-items", 100, stdin=data), "--max-items")
    for data in cases(2**62) + cases(2**24 + 1)[:1]:
        assert_over_limit(cat(stdin=data), "--max-items")


def test_max_items_leaves_alone_values_that_take_bytes() -> None:
    data = build(map_of("null"), [dict.fromkeys("abcdef")] * 6)
    assert len(cat("--max-items", 5, stdin=data).ok().lines) == 6


def test_pack_writes_no_block_that_cat_would_refuse() -> None:
    data = pack("-s", '"null"', "--max-items", 100, stdin="null\n" * 250).ok().stdout
    assert len(cat("--max-items", 100, stdin=data).ok().lines) == 250


def test_a_schema_that_doubles_at_each_level_is_refused_and_not_expanded() -> None:
    schema = record("R0")
    for level in range(1, 60):
        schema = record(f"R{level}", a=schema, b=f"R{level - 1}")
    flags = ("--max-items", 1000, "--max-block", "1M")
    cat(*flags, stdin=header(schema) + block(1, b"")).fails(BAD_DATA, "limit", "--max-")


def test_one_huge_block_is_read() -> None:
    sample = large()
    data = header(NOTE, "snappy") + block(sample.count * 8, sample.payload * 8, "snappy")
    assert cat(write("in.avro", data)).ok().stdout == sample.json * 8
    assert Container(pack("--codec", "null", "in.avro").ok().stdout).payload == sample.payload * 8


def test_one_huge_value_that_grows_sixfold_as_text() -> None:
    data = build("string", ["\0" * 3000000])
    source = cat(stdin=data).ok().stdout
    assert source == b'"' + b"\\u0000" * 3000000 + b'"\n'
    assert (
        Container(pack("-s", '"string"', stdin=source).ok().stdout).payload
        == Container(data).payload
    )
