"""Every source and sink on several threads, to the end and cut short. Nothing may hang.

These are the runs to watch with ThreadSanitizer: see CONTRIBUTING.md. AVROKIT_SEED varies the
threads and the moment of each interruption.
"""

import math
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, suppress
from pathlib import Path
from random import Random

import pytest

from stress.inputs import make_inputs
from support.container import Container
from support.registry import Registry
from support.tools import BAD_DATA, PATIENCE_SECONDS, Result, files_here, run, start, write

# Each is a dozen batches or more of text, and several of Avro.
COPIES, RECORDS = 5000, 25000
# A command, with its input after the "<". Each source and each sink is in at least one.
JOBS = [
    "avro-cat <in.avro",
    "avro-cat --to avro-json --pretty --where total>50 --fields id,lines <in.avro",
    "avro-cat --to csv --reader-schema {inputs}/s.avdl <in.avro",
    "avro-cat --to table <in.avro",
    "avro-cat --count <in.avro",
    "avro-cat --store {inputs}/s.avsc <in.soe",
    "avro-cat --from confluent --in-framing base64 -r {registry} <in.confluent",
    "avro-pack <in.avro",
    "avro-pack --codec zstandard --block-size 4K -o out.avro <in.avro",
    "avro-pack -s {inputs}/s.avsc <in.jsonl",
    "avro-pack -s {inputs}/s.avsc --rejects rejects --codec deflate <in.jsonl",
    "avro-pack -s {inputs}/s.avsc --to soe <in.json",
    "avro-pack -s {inputs}/s.avsc --to raw --out-framing hex <in.jsonl.gz",
    "avro-pack -s {inputs}/s.avsc --from avro-json --append -o out.avro <in.avro.json",
    "avro-pack -s {inputs}/s.avsc --from csv --roll-records 3000 -o out.avro <in.csv",
    "avro-pack -s {inputs}/s.avsc --from raw --in-framing varint --to confluent --out-framing len32"
    " --subject other --register -r {registry} <in.raw",
    "avro-pack <in.jsonl",
    "avro-pack --from csv --roll-schemas -o out.avro <in.csv",
    "avro-check --repair -o - <in.avro",
    "avro-weigh --json <in.avro",
    "avro2proto <in.avro",
    "proto2avro --descriptors {inputs}/s.set <in.pb",
]


class Job:
    def __init__(self, line: str, inputs: Path, registry: str, random: Random) -> None:
        command, name = line.format(inputs=inputs, registry=registry).split(" <")
        self.command = command.split()
        self.data = (inputs / name).read_bytes()
        self.random = random
        self.threads = ("-j", random.randint(2, 8))

    def outcome(self, data: bytes, *flags: str | int) -> tuple[int, str, list[bytes]]:
        """The status, the messages and the outputs, whatever their blocks and markers."""
        with write("input", data).open("rb") as file:
            os.unlink("input")
            result = run(*self.command, *flags, stdin=file)
        outputs = [result.stdout] + [it.read_bytes() for it in outputs_here()]
        for path in outputs_here():
            path.unlink()
        return result.status, result.stderr, [records_of(it) for it in outputs]

    def interrupt(self, ending: int = 0, read_bytes: float = math.inf) -> Result:
        """Signals after a third of the input. More follows, and the pipe then stays open."""
        third, end = len(self.data) // 3, self.random.randrange(len(self.data) // 2, len(self.data))
        with ThreadPoolExecutor(2) as pool, start(*self.command, *self.threads) as tool:
            assert tool.process.stdin and tool.process.stdout
            draining = pool.submit(drain, os.dup(tool.process.stdout.fileno()), read_bytes)
            tool.process.stdout.close()
            tool.process.stdout = None
            with suppress(BrokenPipeError):
                os.write(tool.process.stdin.fileno(), self.data[:third])
            tool.send_alone(b"")
            if read_bytes < math.inf:
                draining.result(PATIENCE_SECONDS)
            feeding = pool.submit(os.write, tool.process.stdin.fileno(), self.data[third:end])
            tool.process.send_signal(ending)
            tool.process.wait(PATIENCE_SECONDS)
            feeding.exception()
            return tool.finish()


def drain(descriptor: int, most: float) -> None:
    while most > 0 and (piece := os.read(descriptor, 1 << 12)):
        most -= len(piece)
    os.close(descriptor)


def outputs_here() -> list[Path]:
    assert not any(it.startswith(".") for it in files_here()), "a temporary file is left"
    return [Path(it) for it in files_here() if it != "cache"]


def records_of(output: bytes) -> bytes:
    if not output.startswith(b"Obj\1"):
        return output
    container = Container(output)
    return b"".join(container.content(it) for it in container.blocks if it.stored)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("inputs")
    with chdir(folder):
        make_inputs(folder, COPIES, "8K")
    return folder


@pytest.fixture
def job(request: pytest.FixtureRequest, inputs: Path, registry: Registry) -> Job:
    run("avro-schema", "register", inputs / "s.avsc", "--subject", "s", "-r", registry.url).ok()
    random = Random(os.environ.get("AVROKIT_SEED", "") + request.node.name)
    return Job(request.param, inputs, registry.url, random)


def each_job(*unless: str) -> pytest.MarkDecorator:
    chosen = [it for it in JOBS if not any(word in it for word in unless)]
    return pytest.mark.parametrize("job", chosen, indirect=True)


@each_job()
def test_threads_do_not_change_a_whole_run(job: Job) -> None:
    outcome = job.outcome(job.data, *job.threads)
    assert outcome[0] == 0 and outcome == job.outcome(job.data, "-j", 1)


@each_job()
def test_threads_do_not_change_what_damage_does(job: Job) -> None:
    data = job.data
    for _ in range(3):
        at = job.random.randrange(len(data) // 4, len(data))
        data = data[:at] + b'\xff"\xff\n' * 8 + data[at:]
    outcome = job.outcome(data, *job.threads)
    assert outcome[0] == BAD_DATA and outcome == job.outcome(data, "-j", 1)


@each_job("avro-check")
def test_threads_do_not_change_a_window(job: Job) -> None:
    window = (
        "--skip",
        job.random.randrange(RECORDS // 4),
        "-n",
        job.random.randrange(RECORDS // 4),
    )
    outcome = job.outcome(job.data, *window, *job.threads)
    assert outcome[0] == 0 and outcome == job.outcome(job.data, *window, "-j", 1)


# Inference waits for the end of its input.
@each_job("avro-check", "avro-pack <in.jsonl", "--roll-schemas")
def test_a_limit_ends_a_run_whose_input_stays_open(job: Job) -> None:
    job.command += ["-n", str(job.random.randrange(RECORDS // 10))]
    assert job.interrupt().status == 0
    outputs_here()


@each_job()
def test_a_signal_ends_a_run(job: Job) -> None:
    ending = job.random.choice([signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
    assert job.interrupt(ending).status == -ending
    for path in outputs_here():
        records_of(path.read_bytes())


# The others write nothing to a pipe before their input ends.
@each_job(" -o out", "--count", "avro-weigh", "avro-pack <in.jsonl")
def test_a_closed_pipe_ends_a_run_quietly(job: Job) -> None:
    result = job.interrupt(read_bytes=job.random.choice([0, 1]))
    assert (result.status, result.stderr) == (-signal.SIGPIPE, "")
    outputs_here()
