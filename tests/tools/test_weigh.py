"""avro-weigh: every figure against the size of a real output."""

import json
import os
import pty
import subprocess
from typing import Any

import pytest
from google.protobuf import descriptor_pb2

from support import codecs, wire
from support.binary import encode
from support.container import Container, build
from support.samples import ROW, ROW_FLAGS, row_json, rows
from support.schemas import array, enum, inline, map_of, parse, record, temporal
from support.tools import BAD_DATA, BIN, Argument, cat, pack, run, write

CODECS = ("null", "snappy", "deflate", "zstandard", "bzip2", "xz")
LINE = record("Line", sku="string", qty="int")
ORDER = record(
    "shop.Order",
    id="long",
    placed=temporal("timestamp-millis"),
    state=enum("State", "NEW", "PAID"),
    note=["null", "string"],
    either=["int", "string"],
    lines=array(LINE),
    extras=map_of(["null", "Line"]),
)


def order(number: int) -> dict[str, Any]:
    return {
        "id": number,
        "placed": "2024-05-06T07:08:09.010Z",
        "state": "PAID",
        "note": "é\n" * (number % 40) or None,
        "either": number if number % 2 else "even",
        "lines": [{"sku": f"sku-{number * i}", "qty": i} for i in range(number % 5)],
        "extras": {"gift": {"sku": "card", "qty": 1}, "none": None},
    }


def write_orders(count: int) -> str:
    lines = "".join(json.dumps(order(i)) + "\n" for i in range(count))
    pack("-s", inline(ORDER), "--meta", "owner=shop", "-o", "orders.avro", stdin=lines).ok()
    return "orders.avro"


def weigh(*arguments: Argument, **options: Any) -> Any:
    (report,) = run("avro-weigh", "--json", *arguments, **options).ok().values
    return report


def table(*arguments: Argument, **options: Any) -> str:
    return run("avro-weigh", *arguments, **options).ok().text


def unframed(stream: bytes) -> list[bytes]:
    return [bytes.fromhex(line) for line in stream.decode().splitlines()]


def real_messages(path: str) -> dict[str, list[bytes]]:
    framing = ("--out-framing", "hex", path)
    return {
        "json": cat(path).ok().stdout.splitlines(keepends=True),
        "avro": unframed(pack("--to", "raw", *framing).ok().stdout),
        "soe": unframed(pack("--to", "soe", *framing).ok().stdout),
        "confluent": unframed(pack("--to", "confluent", "--schema-id", 1, *framing).ok().stdout),
        "protobuf": unframed(run("avro2proto", *framing).ok().stdout),
    }


def field_bytes(report: Any) -> dict[str, int]:
    return {it["path"]: it["bytes"] for it in report["schemas"][0]["fields"]}


def test_formats_weigh_what_the_tools_write() -> None:
    path = write_orders(2000)
    report = weigh(path)
    blocks = Container(pack("--reproducible", path).ok().stdout).blocks
    assert (report["records"], report["batches"]) == (2000, len(blocks))
    assert len(blocks) > 1
    for name, messages in real_messages(path).items():
        weight = report["formats"][name]
        assert weight["bytes"] == sum(map(len, messages))
        ratio = weight["bytes"] / report["formats"]["json"]["bytes"]
        assert weight["ratio"] == pytest.approx(ratio, rel=1e-3)
        rest = iter(messages)
        batches = [b"".join(next(rest) for _ in range(it.count)) for it in blocks]
        for way, pieces in ("alone", messages), ("batched", batches):
            # Python's deflate is another implementation.
            for codec, leeway in ("snappy", 0), ("deflate", 0.1):
                size = sum(len(codecs.compress(codec, it)) for it in pieces)
                assert weight[way][codec]["bytes"] == pytest.approx(size, rel=leeway)


def test_containers_weigh_what_avro_pack_writes() -> None:
    path = write_orders(2000)
    containers = weigh(path)["containers"]
    assert {codec: it["bytes"] for codec, it in containers.items()} == {
        codec: len(pack("--codec", codec, "--reproducible", path).ok().stdout) for codec in CODECS
    }


@pytest.mark.parametrize("codec", ["snappy", "deflate", "zstandard"])
def test_a_record_alone_is_compressed_as_a_block_of_one(codec: str) -> None:
    path = write_orders(20)
    blocks = Container(pack("--codec", codec, "--block-size", 1, path).ok().stdout).blocks
    alone = weigh(path)["formats"]["avro"]["alone"][codec]
    assert alone["bytes"] == sum(len(it.stored) for it in blocks)


@pytest.mark.parametrize("codec", ["snappy", "deflate", "zstandard"])
def test_a_batch_is_compressed_as_a_whole_block(codec: str) -> None:
    path = write_orders(20)
    (block,) = Container(pack("--codec", codec, path).ok().stdout).blocks
    assert weigh(path)["formats"]["avro"]["batched"][codec]["bytes"] == len(block.stored)


def strip(message: Any) -> None:
    for field, value in message.ListFields():
        if field.name in ("options", "json_name"):
            message.ClearField(field.name)
        elif field.message_type:
            for inner in value:
                strip(inner)


def test_schemas_weigh_their_canonical_form_and_bare_descriptor() -> None:
    path = write_orders(1)
    write("order.proto", run("avro2proto", "--print-proto", path).ok().stdout)
    subprocess.run(["protoc", "-oset", "order.proto"], check=True)
    with open("set", "rb") as compiled:
        (file,) = descriptor_pb2.FileDescriptorSet.FromString(compiled.read()).file
    file.ClearField("name")
    strip(file)
    (schema,) = weigh(path)["schemas"]
    assert schema["descriptor"] == {"bytes": file.ByteSize()}
    assert schema["canonical"] == {"bytes": len(wire.canonical(ORDER))}
    assert (schema["name"], schema["fingerprint"]) == ("shop.Order", wire.fingerprint(ORDER))


def test_without_protoc_only_the_descriptor_is_missing() -> None:
    report = weigh(*ROW_FLAGS, stdin=row_json(3), env={"PATH": os.getcwd()})
    descriptor = report["schemas"][0]["descriptor"]
    assert descriptor["bytes"] is None and "protoc" in descriptor["reason"]
    assert report["formats"]["protobuf"]["bytes"]


def test_fields_go_from_the_heaviest_and_include_their_own() -> None:
    report = weigh(write_orders(100))
    fields = field_bytes(report)
    assert list(fields.values()) == sorted(fields.values(), reverse=True)
    assert sum(fields[it["name"]] for it in ORDER["fields"]) == report["formats"]["avro"]["bytes"]
    skus = [line["sku"] for i in range(100) for line in order(i)["lines"]]
    assert fields["lines[].sku"] == sum(len(encode(parse("string"), it)) for it in skus)
    assert fields["extras[].qty"] == 100


def test_a_record_inside_itself_is_weighed_whole() -> None:
    chain = record("Link", id="int", next=["null", "Link"])
    report = weigh("-s", inline(chain), stdin='{"id":1,"next":{"id":2,"next":null}}')
    assert field_bytes(report) == {"next": 3, "id": 1}


def test_figures_depend_on_neither_threads_nor_how_records_arrive() -> None:
    path = write("rows.avro", build(ROW, rows(12000), per_block=7))
    expected = weigh("-j1", path)
    assert weigh("-j4", path) == expected
    assert weigh("-j3", *ROW_FLAGS, stdin=row_json(12000)) == expected


def test_skip_and_limit_choose_the_records() -> None:
    chosen = weigh("--skip", 5, "-n", 10, stdin=row_json(100))
    assert chosen == weigh(stdin=row_json(10, first=5))


def test_each_schema_has_its_own_container() -> None:
    first = write("a.avro", build(ROW, rows(5)))
    second = write("b.avro", build("bytes", [b"abc"]))
    report = weigh(first, second, first)
    assert [(it["name"], it["records"]) for it in report["schemas"]] == [("Row", 10), ("bytes", 1)]
    apart = weigh(first, first), weigh(second)
    assert report["containers"]["xz"]["bytes"] == sum(
        it["containers"]["xz"]["bytes"] for it in apart
    )
    # Confluent leaves out the length of a payload that is only bytes.
    assert apart[1]["formats"]["confluent"]["bytes"] == 5 + 3


def test_no_records_leave_a_header_and_no_ratio() -> None:
    header = pack(*ROW_FLAGS, "--codec", "null").ok().stdout
    report = weigh(stdin=header)
    assert report["records"] == report["formats"]["avro"]["bytes"] == 0
    assert report["containers"]["null"] == {"bytes": len(header), "ratio": None}
    assert table(stdin=header).startswith("0 records\n")


@pytest.mark.parametrize(("schema", "text"), [("null", "null"), (record("Empty"), "{}")])
def test_records_of_no_bytes(schema: Any, text: str) -> None:
    formats = weigh("-s", inline(schema), stdin=f"{text}\n" * 3)["formats"]
    assert (formats["avro"]["bytes"], formats["json"]["bytes"]) == (0, 3 * len(text) + 3)


def test_tombstones_are_counted_and_left_out() -> None:
    stream = wire.framed("len32", [None, *wire.soe(ROW, rows(2))])
    report = weigh(*ROW_FLAGS, "--from", "soe", "--in-framing", "len32", stdin=stream)
    assert (report["records"], report["tombstones"]) == (2, 1)


def test_a_value_that_protobuf_cannot_hold_leaves_the_other_figures() -> None:
    write("count.proto", 'syntax = "proto3"; message Count { uint32 n = 1; }')
    write("count.avsc", run("proto2avro", "--proto", "count.proto", "--print-schema").ok().stdout)
    lines = '{"n":1}\n{"n":-1}\n'
    formats = weigh("-s", "count.avsc", stdin=lines)["formats"]
    assert formats["protobuf"]["bytes"] is None
    assert "record 2, field n: -1 is out of the range" in formats["protobuf"]["reason"]
    assert formats["avro"]["bytes"] == 2
    assert "not weighed: record Count: record 2" in table("-s", "count.avsc", stdin=lines)


def test_bad_input_gives_no_report() -> None:
    result = run("avro-weigh", *ROW_FLAGS, stdin=row_json(3) + b'{"id":"x"}\n')
    assert not result.fails(BAD_DATA, "line 4").stdout


def test_the_table_has_bars_and_ratios_and_fits_a_terminal() -> None:
    path = write_orders(50)
    lines = table(path).splitlines()
    avro = weigh(path)["formats"]["avro"]
    row = next(it for it in lines if "raw Avro" in it).split()
    assert row[2:5] == [f"{avro['bytes']:,}", f"{avro['bytes'] / 50:.1f}", f"{avro['ratio']:.1%}"]
    assert row[5].startswith("█")
    assert max(map(len, lines)) <= 80


def test_names_bring_no_control_codes() -> None:
    name = "a\x1b[2J\x9b"
    data = build(record(name, **{name: "int"}), [{name: 1}])
    for output in table(stdin=data), table("--json", stdin=data):
        assert "\x1b" not in output and "\x9b" not in output
    assert field_bytes(weigh(stdin=data)) == {name: 1}


def test_a_long_input_at_a_terminal_hints_at_a_limit() -> None:
    path = write("long.avro", build("bytes", [bytes(9 << 20)]))
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stderr:
        command = [BIN / "avro-weigh", path]
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=stderr, check=True)
        assert b"-n 10000" in shown.read(1 << 16)
