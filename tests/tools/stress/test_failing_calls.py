"""Allocations, writes, syncs and renames fail in turn, once and then for good.

A run then gives its usual result, or else names the cause, exits with 3, and leaves each file old
or new. With AddressSanitizer it also leaks nothing. This tries a sample of the calls, and
AVROKIT_SAMPLE sets its size for each job and kind of call, where 0 is all.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest

from stress.inputs import make_inputs
from support.codecs import CODECS
from support.container import Container
from support.registry import Registry
from support.tools import BIN, IO_FAILED, SANITIZED, Result, pack, run, write

SAMPLE = int(os.environ.get("AVROKIT_SAMPLE", 2 if SANITIZED else 6))
FOREVER = 2**32
FAILURE_BLOCK_BYTES = 18
CAUSES = {
    "allocate": "memory",
    "write": "No space left",
    "sync": "Input/output error",
    "rename": "Input/output error",
}
# "out" and "old.avro" exist already. "<FILE" comes through a pipe.
JOBS = [
    "avro-cat in.avro -o out",
    "avro-cat in.avro --pretty --where total>50 --fields id,lines.sku -n 2",
    "avro-cat in.avro --to csv --reader-schema s.avdl -o out",
    "avro-cat in.avro --to table",
    "avro-cat in.avro --print-meta",
    "avro-cat in.avro --count --split 1/2",
    "avro-cat in.soe --store store --to avro-json",
    "avro-cat --from confluent --in-framing base64 -r {registry} in.confluent",
    "avro-cat " + " ".join(f"{it}.avro" for it in CODECS),
    *(f"avro-pack in.avro --codec {it} --block-size 100 -o out" for it in CODECS),
    "avro-pack -s s.avsc in.jsonl.gz --meta k=v",
    "avro-pack -s s.avsc bad.jsonl --rejects rejects -o out",
    "avro-pack -s s.avsc --from avro-json in.avro.json --to soe -o out",
    "avro-pack -s s.avsc in.csv --encoding utf8 -o out",
    "avro-pack -s json-schema.json --unknown drop in.json -o out",
    "avro-pack -o out <in.jsonl",
    "avro-pack in.csv -o out",
    "avro-pack old.avro in.avro -o old.avro",
    "avro-pack --append in.jsonl -o old.avro",
    "avro-pack --append -o old.avro <in.avro",
    "avro-pack --append in.avro -o new.avro",
    "avro-pack in.avro --roll-records 2 -o part.avro",
    "avro-pack --roll-schemas -o part.avro <in.jsonl",
    "avro-pack -s s.avsc --from raw --in-framing varint in.raw --to confluent --schema-id 1 -n 1",
    "avro-check --json in.avro torn.avro",
    "avro-check --repair torn.avro -o out",
    "avro-fp --algo sha256 s.avsc s.avdl in.avro",
    "avro-fp --add --store new-store s.avsc",
    "avro-schema show --to idl s.avsc",
    "avro-schema show --to tree s.avdl",
    "avro-schema infer in.jsonl",
    "avro-schema compat --level full s.avsc s.avdl",
    "avro-schema list --store store",
    "avro-weigh --json in.avro",
    "avro-weigh in.jsonl",
    "avro2proto in.avro -o out",
    "avro2proto --print-proto in.avro",
    "proto2avro --descriptors s.set in.pb -o out",
    "proto2avro --proto s.proto --print-schema",
    # The field API, through the examples, which exit with 1.
    "../tests/write_records s.avsc out",
    "../tests/read_fields in.avro",
    "../tests/print_records in.avro",
    "../tests/one_message",
]
Files = dict[str, bytes]


@dataclass(frozen=True)
class Bench:
    library: Path
    files: Files
    registry: str


@pytest.fixture(scope="module")
def bench(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Bench]:
    library = tmp_path_factory.mktemp("preload") / "failing_calls.so"
    source = Path(__file__).with_name("failing_calls.c")
    # Only with tail calls can LeakSanitizer tell the loader's own blocks.
    options = ["-O2", "-D_GNU_SOURCE", "-shared", "-fPIC"]
    subprocess.run(["cc", *options, source, "-o", library], check=True)
    template = tmp_path_factory.mktemp("template")
    with chdir(template), Registry() as registry:
        make_inputs(template, 1, "100")
        for codec in CODECS:
            pack("in.avro", "--codec", codec, "-o", f"{codec}.avro").ok()
        write("out", "old")
        write("torn.avro", Path("in.avro").read_bytes()[:-9])
        write("bad.jsonl", b"{}\n" + Path("in.jsonl").read_bytes())
        properties = {"id": {"type": "integer"}, "coupon": {"type": ["string", "null"]}}
        write("json-schema.json", json.dumps({"type": "object", "properties": properties}))
        shutil.copy("in.avro", "old.avro")
        run("avro-fp", "--add", "--store", "store", "s.avsc").ok()
        cache = {"XDG_CACHE_HOME": str(library.parent)}
        flags = ("--subject", "orders", "-r", registry.url)
        run("avro-schema", "register", "s.avsc", *flags, env=cache).ok()
        yield Bench(library, files_in(template), registry.url)


def files_in(folder: str | Path) -> Files:
    paths = (f"{parent}/{it}" for parent, _, names in os.walk(folder) for it in names)
    return {it.removeprefix(f"{folder}/"): Path(it).read_bytes() for it in paths}


def attempt(bench: Bench, job: str, **settings: str | int) -> tuple[Result, Files]:
    """Runs the job, and then puts the files back as they were."""
    environment = {
        "LD_PRELOAD": str(bench.library),
        "ASAN_OPTIONS": "verify_asan_link_order=0:exitcode=99",
        "TMPDIR": ".",
        **({"FAIL_AFTER_CURL": "1"} if "{registry}" in job else {}),
        **{f"FAIL_{name.upper()}": str(it) for name, it in settings.items()},
    }
    command, _, piped = job.format(registry=bench.registry).partition("<")
    try:
        result = run(*command.split(), stdin=bench.files.get(piped, b""), env=environment)
    finally:
        files = files_in(".")
        restore(bench.files, files)
    return result, files


def restore(files: Files, found: Files) -> None:
    for name in found.keys() - files.keys():
        os.unlink(name)
    for name, content in files.items():
        if found.get(name) != content:
            Path(name).parent.mkdir(exist_ok=True)
            write(name, content)
    shutil.rmtree("../cache", ignore_errors=True)


def choose_spans(job: str, callers: list[str]) -> list[tuple[int, int]]:
    """The first and last call to fail. A sample has at most one call from each place."""
    numbers = list(range(1, len(callers) + 1))
    if not SAMPLE:
        return [(it, last) for it in numbers for last in (it, FOREVER)]
    random = Random(job)
    random.shuffle(numbers)
    places = list({callers[it - 1]: it for it in numbers}.values())
    chosen = random.sample(places, min(SAMPLE, len(places)))
    return [(it, random.choice([it, it, FOREVER])) for it in chosen]


def check_failure(job: str, call: str, result: Result, usual: Result) -> None:
    result.fails(1 if job.startswith("..") else IO_FAILED)
    assert CAUSES[call] in result.stderr or "cannot start a thread" in result.stderr
    marked = FAILURE_BLOCK_BYTES if result.stdout.startswith(b"Obj\1") else 0
    written = result.stdout[: len(result.stdout) - marked]
    # A report may name the failure, and a table's widths follow its rows.
    assert usual.stdout.startswith(written) or "avro-check" in job or "--to table" in job


def check_files(job: str, files: Files, old: Files, new: Files) -> None:
    assert old.keys() <= files.keys()
    for name, content in files.items():
        if content not in (old.get(name), new.get(name)):
            # What keeps a stream's records may end early, but is a sound file.
            assert "--roll" in job or ("--append" in job and "<" in job), name
            assert name in new and content.startswith(old.get(name, b""))
            assert Container(new[name]).payload.startswith(Container(content).payload)


@pytest.mark.parametrize("call", CAUSES)
@pytest.mark.parametrize("job", JOBS)
def test_a_failing_call_gives_an_error_or_the_right_output(
    bench: Bench, job: str, call: str
) -> None:
    if not (BIN / job.split()[0]).exists():
        pytest.skip("the examples are not built")
    os.mkdir("work")
    os.chdir("work")
    restore(bench.files, {})
    usual, new = attempt(bench, job, call=call, log="../log")
    assert usual.status in (0, 1), usual
    faults = []
    for first, last in choose_spans(job, Path("../log").read_text().split()):
        try:
            result, files = attempt(bench, job, call=call, first=first, last=last)
            if (result.status, result.stdout, files) != (usual.status, usual.stdout, new):
                check_failure(job, call, result, usual)
                check_files(job, files, bench.files, new)
        except AssertionError as fault:
            faults.append(f"calls {first} to {last}: {fault}")
    assert not faults, "\n".join(faults)
