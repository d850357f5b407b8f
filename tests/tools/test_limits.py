"""A limit gets a refusal that names its flag, and a length field reserves no memory."""

import gzip
import json
import resource
import zlib
from pathlib import Path

import pytest

from support.binary import long, sized
from support.codecs import CODECS, compress
from support.container import MAGIC, SYNC, Container, block, build, header
from support.convert import refused
from support.samples import NOTE, ROW, ROW_FLAGS, large, row_json
from support.schemas import Schema, array, inline, map_of, record
from support.tools import BAD_DATA, Result, cat, pack, run, start, unsanitized, write

CHAIN = record("Link", next=["null", "Link"])
# Room for a tool and its threads, but not for what the inputs below claim.
LITTLE_MEMORY = {resource.RLIMIT_AS: 400 << 20}
# The seconds of processor time are dozens of times too many for any work that is in proportion.
CAPS = {**LITTLE_MEMORY, resource.RLIMIT_CPU: 20}
MIB = 1 << 20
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


def bomb(codec: str) -> bytes:
    """The stored form of 64 GiB of zeros, or of 1 GiB in snappy, which cannot pack as tightly."""
    if codec == "snappy":
        return b"\x81\x80\x80\x80\x04" + b"\0\0" + b"\xfe\1\0" * (1 << 24) + bytes(4)
    if codec == "deflate":
        packer = zlib.compressobj(wbits=-15)
        return (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH)) * 65536 + b"\3\0"
    return compress(codec, bytes(MIB)) * 65536


@unsanitized
@pytest.mark.parametrize("codec", [it for it in CODECS if it != "null"])
def test_a_bomb_is_refused_before_it_is_unpacked(codec: str) -> None:
    path = write("in.avro", header("boolean", codec) + block(1, bomb(codec)))
    for command in "avro-cat", "avro-check", "avro-pack --codec null", "avro-weigh", "avro2proto":
        result = run(*command.split(), path, "--max-block", "72M", "-j", 2, rlimits=CAPS)
        assert result.status == BAD_DATA, result
        assert b"decompressed block passes the limit" in result.stdout + result.stderr.encode()


@unsanitized
@pytest.mark.parametrize(
    ("command", "start_", "unit", "flag"),
    [
        ('avro-pack -s "string"', b'"', b"x", "--max-block"),
        ('avro-pack -s "string" --rejects bad', b'"', b"x", "--max-block"),
        ("avro-pack", b"[[", b"1,", "--max-block"),
        ("avro-pack", b"", b"[", "--max-depth"),
        ("avro-pack --from csv", b'a,b\n1,"', b"x", "--max-block"),
        ("avro-pack --from csv", b"a", b",", "--max-block"),
        *(
            (f'avro-cat --from raw -s "string" --in-framing {it}', b"", b"A", "--max-block")
            for it in ("base64", "hex", "sse", "delim:|", "len32")
        ),
        ('avro-cat --from raw -s {"type":"array","items":"int"}', b"", b"\2", "--max-block"),
        ('avro-cat --from raw -s {"type":"array","items":"null"}', b"", b"\x7e", "--max-items"),
        ("avro-cat", header("int") + long(1) + long(1 << 35), b"x", "--max-block"),
        ("avro-cat", MAGIC + long(1 << 40), b"\0", "--max-schema"),
        ("avro-fp", b'{"doc":"', b"x", "--max-schema"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_gzip_bomb_is_refused(command: str, start_: bytes, unit: bytes, flag: str) -> None:
    """Each holds 16 GiB."""
    path = write(
        "in.gz", gzip.compress(start_) + gzip.compress(unit * (16 * MIB // len(unit))) * 1024
    )
    limits = ("--max-block", "2M", "--max-schema", "2M", "--max-items", MIB)
    threads = () if command == "avro-fp" else ("-j", 2)
    assert_over_limit(run(*command.split(), path, *limits, *threads, rlimits=CAPS), flag)


@unsanitized
def test_very_many_metadata_keys_merge() -> None:
    for name in "ab":
        write(name, header("int", meta={f"{name}{i}": b"" for i in range(200_000)}))
    pack("a", "b", "-j", 2, "-o", "out.avro", rlimits=CAPS).ok()
    assert len(cat("--print-meta", "out.avro", rlimits=CAPS).ok().values[0]) == 400_002


@unsanitized
def test_very_many_inferred_keys() -> None:
    wide = json.dumps({f"key {i}": {"x": i} for i in range(16_000)})
    sparse = "\n".join(f'{{"k{i}":{i}}}' for i in range(300_000))
    for text in wide, sparse:
        pack("-j", 2, "-o", "out.avro", stdin=text, rlimits=CAPS).ok()
        assert cat("out.avro").ok().values == [json.loads(it) for it in text.splitlines()]


def test_very_many_schemas_roll_into_their_own_files() -> None:
    data = b"".join(
        build({"type": "fixed", "name": f"F{i}", "size": 1}, [b"x"]) for i in range(600)
    )
    pack("--roll-schemas", "-o", "out.avro", stdin=data * 2).ok()
    assert sum(len(Container(it.read_bytes()).values) for it in Path().glob("*.avro")) == 1200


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
