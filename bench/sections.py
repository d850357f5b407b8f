"""The report's sections. Each yields a table's heading and then its rows, or a closing line."""

import shutil
import statistics
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import protobuf_inputs as inputs
from dataset import LAYOUTS, READERS, Dataset
from measure import from_pipe, output, peak_megabytes, piped, seconds
from programs import Command, Program

Rows = Iterator[list[str] | str]

JOBS = ("cat", "pack")


@dataclass(frozen=True)
class Bench:
    avrokit: Program
    peers: dict[str, Program]
    datasets: list[Dataset]
    codecs: list[str]
    runs: int

    def ours(self, job: str, data: Dataset, codec: str = "snappy") -> Command:
        return command_for(self.avrokit, job, data, codec)


def command_for(program: Program, job: str, data: Dataset, codec: str) -> Command:
    return data.cat(program, codec) if job == "cat" else data.pack(program, codec)


def can_do(program: Program, job: str, codec: str) -> bool:
    return codec in program.codecs and (job == "cat" or program.pack is not None)


def does_the_job(bench: Bench, program: Program, job: str, data: Dataset, codec: str) -> bool:
    """Timed output is discarded, so see on a small sample that every record comes out."""
    sample = replace(data, count=100)
    text = output(command_for(program, job, sample, codec))
    if job == "pack":
        reader = bench.avrokit.cat(Path("-"))
        text = subprocess.run(reader, input=text, capture_output=True, check=False).stdout
    return text.count(b"\n") == sample.count


def speed(bench: Bench) -> Rows:
    """Seconds beside the peers, and how many times faster avrokit is than the fastest of them."""
    programs = [bench.avrokit, *bench.peers.values()]
    yield ["case", *(program.name for program in programs), "ratio"]
    ratios: dict[str, list[float]] = {}
    for job, data, codec in product(JOBS, bench.datasets, bench.codecs):
        case = f"{job} {data.name} {codec}"
        able = [program for program in programs if can_do(program, job, codec)]
        sound = [program for program in able if does_the_job(bench, program, job, data, codec)]
        if bench.avrokit not in sound:
            raise SystemExit(f"avrokit lost records in {case}")
        times = seconds([command_for(program, job, data, codec) for program in sound], bench.runs)
        cells = dict.fromkeys(able, "bad output")
        cells.update((program, f"{taken:.3f}") for program, taken in zip(sound, times, strict=True))
        ratio = ""
        if len(sound) > 1:
            ratios.setdefault(codec, []).append(min(times[1:]) / times[0])
            ratio = f"{ratios[codec][-1]:.1f}x"
        yield [case, *(cells.get(program, "") for program in programs), ratio]
    if ratios:
        ratios["all"] = [ratio for some in ratios.values() for ratio in some]
        means = (f"{name} {statistics.geometric_mean(some):.1f}x" for name, some in ratios.items())
        yield f"Geometric means: {', '.join(means)}. The lowest ratio is {min(ratios['all']):.1f}x."


def size(bench: Bench) -> Rows:
    """File size at each codec's default level, against fastavro's file."""
    if bench.datasets[0].writer.name != "fastavro":
        yield "Skipped: it needs fastavro."
        return
    yield ["workload", *bench.codecs]
    for data in bench.datasets:
        row = [data.name]
        for codec in bench.codecs:
            ours = int(output(piped(bench.ours("pack", data, codec), ["wc", "-c"])))
            row.append(f"{ours / 1e6:.1f} MB ({ours / data.avro(codec).stat().st_size - 1:+.1%})")
        yield row


def threads(bench: Bench) -> Rows:
    """Seconds on one thread and on two, with snappy."""
    yield ["case", "-j 1", "-j 2", "gain"]
    for job, data in product(JOBS, bench.datasets):
        one, two = seconds([[*bench.ours(job, data), "-j", count] for count in "12"], bench.runs)
        yield [f"{job} {data.name}", f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}x"]


def pipe(bench: Bench) -> Rows:
    """Seconds with the JSON going through a pipe, with snappy. The bare pipe is `cat | cat`."""
    yield ["case", "file", "pipe", "bare pipe", "pipe / file", "less the bare pipe"]
    for job, data in product(JOBS, bench.datasets):
        direct = bench.ours(job, data)
        through = piped(direct, ["cat"]) if job == "cat" else from_pipe(direct, data.json())
        times = seconds([direct, through, piped(["cat", data.json()], ["cat"])], bench.runs)
        file, with_pipe, bare = times
        ratios = [f"{with_pipe / file:.2f}x", f"{(with_pipe - bare) / file:.2f}x"]
        yield [f"{job} {data.name}", *(f"{taken:.3f}" for taken in times), *ratios]


def layout(bench: Bench) -> Rows:
    """Seconds to pack JSON with spaces or with its keys reversed, with no codec."""
    yield ["workload", *LAYOUTS]
    for data in bench.datasets:
        times = seconds([data.pack(bench.avrokit, "null", name) for name in LAYOUTS], bench.runs)
        yield [data.name, *(f"{taken:.3f} ({taken / times[0]:.2f}x)" for taken in times)]


def memory(bench: Bench) -> Rows:
    """Peak resident MB on two threads, with snappy, for the input once and ten times over."""
    yield ["case", "1x", "10x"]
    for job, data in product(JOBS, bench.datasets):
        *start, source = bench.ours(job, data)
        peaks = (peak_megabytes([*start, "-j", "2", *[source] * times]) for times in (1, 10))
        yield [f"{job} {data.name}", *(f"{peak:.1f}" for peak in peaks)]


def startup(bench: Bench) -> Rows:
    """Milliseconds to print a file of five records."""
    if "avrocat" not in bench.peers:
        yield "Skipped: it needs avrocat."
        return
    yield ["workload", "avrokit", "avrocat", "avrokit / avrocat"]
    for data in bench.datasets:
        five = replace(data, count=5)
        commands = [
            five.cat(program, "null") for program in (bench.avrokit, bench.peers["avrocat"])
        ]
        ours, theirs = seconds(commands, 40 * bench.runs)
        yield [data.name, f"{ours * 1e3:.2f}", f"{theirs * 1e3:.2f}", f"{ours / theirs:.2f}x"]


def messages(bench: Bench) -> Rows:
    """Seconds to print messages, against the same records in an uncompressed container."""
    single = [("soe", framing) for framing in ("none", "len32", "base64", "sse")]
    single += [("confluent", "len32"), ("raw", "none")]
    mixed = ("none", "len32")
    yield ["workload", "container", *map(" ".join, single), *(f"100 schemas {it}" for it in mixed)]
    for data in bench.datasets:
        cat, schemas = bench.avrokit.tool("avro-cat"), data.versions(100)
        commands = [bench.ours("cat", data, "null")]
        for envelope, framing in single:
            flags = ["--from", envelope, "--in-framing", framing]
            commands.append([cat, "-s", data.schema(), *flags, data.messages(envelope, framing)])
        for framing in mixed:
            source = data.interleaved(schemas, framing)
            commands.append([cat, "--store", schemas[0].parent, "--in-framing", framing, source])
        base, *times = seconds(commands, bench.runs)
        yield [data.name, f"{base:.3f}", *(f"{taken:.3f} ({taken / base:.2f}x)" for taken in times)]


def stores(bench: Bench) -> Rows:
    """Milliseconds for a new process to resolve one fingerprint in a directory of schemas."""
    yield ["workload", "schemas", "named freely", "filled by --add"]
    data, fp = bench.datasets[0], bench.avrokit.tool("avro-fp")
    schemas = data.versions(min(10_000, data.count))
    free = schemas[0].parent
    added = free.with_suffix(".added")
    output([fp, "--add", "--store", added, *schemas])
    (wanted,) = data.fingerprints(schemas[-1:])
    times = seconds([[fp, "--resolve", wanted, "--store", it] for it in (free, added)], bench.runs)
    yield [data.name, f"{len(schemas):,}", *(f"{taken * 1e3:.1f}" for taken in times)]


def evolution(bench: Bench) -> Rows:
    """Seconds to print through a reader schema, and to pack with none, with snappy."""
    yield ["workload", "cat", *READERS, "pack", "inferred"]
    for data in bench.datasets:
        cat = bench.ours("cat", data)
        printing = [cat, *([*cat, "--reader-schema", data.reader(name)] for name in READERS)]
        inferring: Command = [bench.avrokit.tool("avro-pack"), data.json()]
        row = [data.name]
        for commands in (printing, [bench.ours("pack", data), inferring]):
            base, *times = seconds(commands, bench.runs)
            row += [f"{base:.3f}", *(f"{taken:.3f} ({taken / base:.2f}x)" for taken in times)]
        yield row


def protobuf(bench: Bench) -> Rows:
    """Seconds from Protobuf to Avro with snappy, and back; and peak resident MB on two threads."""
    if not shutil.which("protoc"):
        yield "Skipped: it needs protoc."
        return
    yield ["workload", "proto2avro", "fields shuffled", "avro2proto", "MB there", "MB back"]
    for data in bench.datasets:
        start: Command = [
            bench.avrokit.tool("proto2avro"),
            "--descriptors",
            inputs.descriptors(data),
        ]
        there = [*start, inputs.in_order(data)]
        back: Command = [bench.avrokit.tool("avro2proto"), data.output("pb.avro", there)]
        base, *times = seconds([there, [*start, inputs.shuffled(data)], back], bench.runs)
        peaks = [f"{peak_megabytes([*command, '-j', '2']):.1f}" for command in (there, back)]
        yield [data.name, f"{base:.3f}", *(f"{it:.3f} ({it / base:.2f}x)" for it in times), *peaks]


def nesting(bench: Bench) -> Rows:
    """Seconds for as many levels of Protobuf at each depth, so that linear time is a flat row."""
    depths, data = (10, 100, 1000, 10_000), bench.datasets[0]
    yield ["case", *(f"{depth:,} deep" for depth in depths)]
    limit = ["--max-depth", str(depths[-1])]
    start: Command = [bench.avrokit.tool("proto2avro"), *limit, "--codec", "null"]
    start += ["--descriptors", inputs.nesting_descriptors(data)]
    for kind in ("messages", "groups"):
        there = [[*start, inputs.nested(data, kind, depth)] for depth in depths]
        back: list[Command] = [
            [bench.avrokit.tool("avro2proto"), *limit, data.output(f"{kind}.{depth}.avro", command)]
            for depth, command in zip(depths, there, strict=True)
        ]
        for tool, commands in (("proto2avro", there), ("avro2proto", back)):
            yield [f"{tool} {kind}", *(f"{taken:.3f}" for taken in seconds(commands, bench.runs))]


# A section's name selects it on the command line, and its docstring is its caption.
SECTIONS: dict[str, Callable[[Bench], Rows]] = {
    section.__name__: section
    for section in (
        speed,
        size,
        threads,
        pipe,
        layout,
        memory,
        startup,
        messages,
        stores,
        evolution,
        protobuf,
        nesting,
    )
}
