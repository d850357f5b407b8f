"""The report's sections on unusual records and unusual files."""

import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from dataset import Dataset
from library import job
from measure import from_pipe, seconds
from programs import Command, Program
from sections import Bench, Rows
from shapes import SHAPES

SMALL_FILES = 10_000
# polars needs minutes to infer the deep records.
PATIENCE_SECONDS = 10
Case = tuple[str, Command | None]


def shaped(bench: Bench, usual: Dataset) -> Iterator[Dataset]:
    """Peers cannot write some of these from plain JSON, so avrokit writes the containers."""
    for name, shape in SHAPES.items():
        count = max(usual.count // shape.weight, 2)
        yield replace(usual, name=name, count=count, writer=bench.avrokit)


def reblocked(data: Dataset, size: str) -> Path:
    command: Command = [data.avrokit.tool("avro-pack"), data.avro("null"), "--block-size", size]
    return data.output(f"blocks-of-{size}.avro", command)


def small_files(data: Dataset) -> list[Path]:
    """Ten records each."""
    count = min(SMALL_FILES, data.count // 10)
    folder = data.folder / f"{data.name}.{count}.files"
    if not folder.exists():
        folder.mkdir()
        flags = ["-n", str(10 * count), "--roll-records", "10", "-o", str(folder / "part.avro")]
        subprocess.run([data.avrokit.tool("avro-pack"), data.avro("null"), *flags], check=True)
    return sorted(folder.iterdir())


def one_array(data: Dataset) -> Path:
    def write(out: BinaryIO) -> None:
        out.write(b"[" + b",".join(data.json().read_bytes().splitlines()) + b"]")

    return data.file("array.json", write)


def pack_document(program: Program, data: Dataset, pretty: bool) -> Command | None:
    """One array of records, or indented records, for each peer in the form that it can read."""
    if not program.pack or (program.needs_avro_json and not pretty):
        return None
    if program.needs_avro_json or (pretty and program == data.avrokit):
        form = "avro-json" if program.needs_avro_json else "json"
        printer = [*data.cat(data.avrokit, "null"), "--pretty", "--to", form]
        return program.pack(data.schema(), data.output(f"pretty.{form}.jsonl", printer), "null")
    text = one_array(data)
    if pretty:
        text = data.output("pretty.json", ["jq", ".", text])
    return program.pack(data.schema(), text, "null")


def cases(bench: Bench, program: Program, usual: Dataset) -> Iterator[Case]:
    for data in shaped(bench, usual):
        yield f"cat {data.name}", data.cat(program, "null")
        yield f"pack {data.name}", data.pack(program, "null") if program.pack else None
    yield "cat one record a block", program.cat(reblocked(usual, "1"))
    yield "cat one block", program.cat(reblocked(usual, "1G"))
    first, *others = small_files(usual)
    yield "cat small files", [*program.cat(first), *others] if program.pack else None
    yield "pack one array", pack_document(program, usual, pretty=False)
    yield "pack pretty", pack_document(program, usual, pretty=True)


def records_out(bench: Bench, name: str, command: Command | None) -> int | None:
    done = command and subprocess.run(command, capture_output=True, check=False)
    if done and name.startswith("pack") and not done.returncode:
        reader = bench.avrokit.cat(Path("-"))
        done = subprocess.run(reader, input=done.stdout, capture_output=True, check=False)
    return done.stdout.count(b"\n") if done and not done.returncode else None


def shapes(bench: Bench) -> Rows:
    """Seconds beside the peers with no codec. A blank is a job that the peer cannot do."""
    programs = [bench.avrokit, *bench.peers.values()]
    usual = bench.datasets[0]
    yield ["case", *(program.name for program in programs), "ratio"]
    trials = zip(*(cases(bench, it, replace(usual, count=100)) for it in programs), strict=True)
    whole = zip(*(cases(bench, it, usual) for it in programs), strict=True)
    for trial, row in zip(trials, whole, strict=True):
        counts = [records_out(bench, *case) for case in trial]
        if not counts[0]:
            raise SystemExit(f"avrokit fails to {row[0][0]}")
        able = {i: it for i, (_, it) in enumerate(row) if it and counts[i] == counts[0]}
        times = dict(
            zip(able, seconds(list(able.values()), bench.runs, PATIENCE_SECONDS), strict=True)
        )
        cells = [f"{times[i]:.3f}" if i in times else "" for i in range(len(programs))]
        cells = [it.replace("inf", f"over {PATIENCE_SECONDS}") for it in cells]
        ours = times.pop(0)
        yield [row[0][0], *cells, f"{min(times.values()) / ours:.1f}x" if times else ""]


def routes(bench: Bench, data: Dataset) -> dict[str, Command]:
    pack, avro, schema = bench.avrokit.tool("avro-pack"), data.avro("null"), data.schema()
    cat = data.cat(bench.avrokit, "null")
    to_csv: Command = [*cat, "--to", "csv-exact"]
    to_proto: Command = [bench.avrokit.tool("avro2proto"), avro]
    proto = data.output("proto", [*to_proto, "--print-proto"])
    from_proto: Command = [bench.avrokit.tool("proto2avro"), "--proto", proto, "-s", schema]
    return {
        "to JSON": cat,
        "through a pipe": from_pipe(cat, avro),
        "from JSON": data.pack(bench.avrokit, "null"),
        "inferred": [pack, "--codec", "null", data.json()],
        "to CSV": to_csv,
        "from CSV": [
            pack,
            "--codec",
            "null",
            "-s",
            schema,
            "--from",
            "csv-exact",
            data.output("exact.csv", to_csv),
        ],
        "to messages": [pack, avro, "--to", "soe", "--out-framing", "len32"],
        "from messages": [
            *bench.avrokit.cat(data.messages("soe", "len32")),
            "-s",
            schema,
            "--in-framing",
            "len32",
        ],
        "to Protobuf": to_proto,
        "from Protobuf": [*from_proto, "--codec", "null", data.output("made.binpb", to_proto)],
        "library read": job(bench, "read-avrokit", data, data.count),
    }


def paths(bench: Bench) -> Rows:
    """Seconds for each shape through each other source and sink, with no codec."""
    for number, data in enumerate(shaped(bench, bench.datasets[0])):
        commands = routes(bench, data)
        if number == 0:
            yield ["shape", *commands]
        yield [data.name, *(f"{it:.3f}" for it in seconds(list(commands.values()), bench.runs))]
