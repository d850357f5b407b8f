"""The report's sections on the C library, which run the program in library/."""

import re
import subprocess

from dataset import Dataset
from measure import output, run, seconds
from programs import Command
from sections import Bench, Rows


def job(bench: Bench, name: str, data: Dataset, count: int) -> Command:
    program = bench.avrokit.tool("avro-cat").parent.parent / "bench/with_library"
    if not program.exists():
        raise SystemExit(f"no {program}, which is built where avro-c's headers are installed")
    return [program, name, data.avro("null"), str(count)]


def result(bench: Bench, name: str, data: Dataset) -> bytes:
    """The sum of what was read, or the records that were written."""
    made = output(job(bench, name, data, 2000))
    if name.startswith("read"):
        return made
    # avro-c leaves logical types out of its header.
    printer: Command = [bench.avrokit.tool("avro-pack"), "--to", "raw"]
    return subprocess.run(printer, input=made, capture_output=True, check=True).stdout


def library(bench: Bench) -> Rows:
    """Seconds on one thread to get or set every field of every record, with no codec."""
    yield ["case", "avrokit", "avro-c", "times as fast"]
    for verb in "read", "write":
        for data in bench.datasets:
            names = [f"{verb}-avrokit", f"{verb}-avro-c"]
            if len({result(bench, name, data) for name in names}) != 1:
                raise SystemExit(f"the libraries disagree when they {verb} {data.name}")
            ours, theirs = seconds([job(bench, it, data, data.count) for it in names], bench.runs)
            yield [f"{verb} {data.name}", f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}x"]


def allocations(command: Command) -> int:
    """As counted by glibc's own profiler."""
    summary = run(["env", "LD_PRELOAD=libmemusage.so", *command])
    calls = re.findall(r"(?:m|re|c)alloc\|(?:\x1b\[[\d;]*m)? *(\d+)", summary)
    if len(calls) != 3:
        raise SystemExit(f"libmemusage gave no summary: {summary}")
    return sum(map(int, calls))


def single_messages(bench: Bench) -> Rows:
    """Nanoseconds for one single-object message, and allocations after the first thousand."""
    yield ["workload", "make and encode", "decode and read", "allocations"]
    for data in bench.datasets:
        commands = [job(bench, name, data, data.count) for name in ("encode", "encode-decode")]
        encode, both = (it * 1e9 / data.count for it in seconds(commands, bench.runs))
        warm, whole = (allocations(job(bench, "encode-decode", data, n)) for n in (1000, 100_000))
        yield [data.name, f"{encode:.0f}", f"{both - encode:.0f}", str(whole - warm)]
