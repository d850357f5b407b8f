"""Runs the programs in AVROKIT_BIN (by default, build/bin)."""

import fcntl
import json
import os
import resource
import select
import subprocess
import termios
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pytest

BIN = Path(os.environ.get("AVROKIT_BIN") or Path(__file__).parents[3] / "build/bin").resolve()
TOOLS = [f"avro-{job}" for job in ("cat", "check", "fp", "pack", "schema", "weigh")]
TOOLS += ["avro2proto", "proto2avro"]
SANITIZED = os.environ.get("AVROKIT_SANITIZED") == "1"
unsanitized = pytest.mark.skipif(SANITIZED, reason="sanitizers change how memory is used")

BAD_DATA, BAD_USAGE, IO_FAILED = 1, 2, 3
# Only a hang waits this long. No test judges speed.
PATIENCE_SECONDS = 120

Argument = str | int | Path
Stream = int | IO[bytes]


@dataclass(frozen=True)
class Result:
    """How a run ended. A negative status is the signal that ended it."""

    status: int
    stdout: bytes
    stderr: str

    def __post_init__(self) -> None:
        # A sanitizer exits with 1, which could pass for bad data.
        assert "Sanitizer" not in self.stderr and "runtime error:" not in self.stderr, self.stderr

    def __repr__(self) -> str:
        return f"Result({self.status}, {self.stdout[:200]!r}, {self.stderr!r})"

    @property
    def text(self) -> str:
        return self.stdout.decode()

    @property
    def lines(self) -> list[str]:
        *lines, rest = self.text.split("\n")
        assert not rest, "the last line is not finished"
        return lines

    @property
    def values(self) -> list[Any]:
        return [json.loads(line) for line in self.lines]

    def ok(self, *notes: str) -> "Result":
        """It succeeded, and standard error has these phrases, or else nothing at all."""
        assert self.status == 0, self.stderr
        assert notes or not self.stderr
        return self._says(notes)

    def fails(self, status: int, *phrases: str) -> "Result":
        assert self.status == status, self
        assert self.stderr.endswith("\n"), "a failure must be explained"
        return self._says(phrases)

    def _says(self, phrases: tuple[str, ...]) -> "Result":
        for phrase in phrases:
            assert phrase in self.stderr
        return self


def _command(tool: str, arguments: tuple[Argument, ...]) -> list[str]:
    return [str(BIN / tool), *map(str, arguments)]


def run(
    tool: str,
    *arguments: Argument,
    stdin: bytes | str | Stream = b"",
    stdout: Stream = subprocess.PIPE,
    env: Mapping[str, str] | None = None,
    rlimits: Mapping[int, int] | None = None,
) -> Result:
    """Runs a tool to its end. Bytes or text for `stdin` arrive through a pipe."""

    def set_limits() -> None:
        for which, most in (rlimits or {}).items():
            resource.setrlimit(which, (most, most))

    source = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(
        _command(tool, arguments),
        input=source if isinstance(source, bytes) else None,
        stdin=None if isinstance(source, bytes) else source,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env={**os.environ, **env} if env else None,
        preexec_fn=set_limits if rlimits else None,
        timeout=PATIENCE_SECONDS,
    )
    return Result(done.returncode, done.stdout or b"", done.stderr.decode())


def cat(*arguments: Argument, **options: Any) -> Result:
    return run("avro-cat", *arguments, **options)


def pack(*arguments: Argument, **options: Any) -> Result:
    return run("avro-pack", *arguments, **options)


def fp(*arguments: Argument, **options: Any) -> Result:
    return run("avro-fp", *arguments, **options)


def write(name: str, content: bytes | str) -> Path:
    """Makes a file in the test's own directory, which is the current one."""
    path = Path(name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def files_here() -> list[str]:
    """Hidden ones too, so that a stray temporary file shows."""
    return sorted(os.listdir())


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


class Running:
    """A tool whose standard input stays open until `finish`."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self.output = b""

    def send(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send_alone(self, data: bytes) -> None:
        """Returns when the tool has read it all, or has ended."""
        pipe = self.process.stdin
        assert pipe
        self.send(data)
        wait_until(
            lambda: (
                fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)) == bytes(4)
                or self.process.poll() is not None
            )
        )

    def read_until(self, is_enough: Callable[[bytes], object]) -> None:
        """Reads on until all the output so far satisfies `is_enough`."""
        pipe = self.process.stdout
        assert pipe
        while not is_enough(self.output):
            assert select.select([pipe], [], [], PATIENCE_SECONDS)[0], "the output was held back"
            more = os.read(pipe.fileno(), 1 << 20)
            assert more, self.wait()
            self.output += more

    def peak_memory_bytes(self) -> int:
        # The figure from wait4 would include the memory of this Python, from before exec.
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) << 10

    def wait(self) -> Result:
        """For a tool that must end although its input has not."""
        self.process.wait(PATIENCE_SECONDS)
        return self.finish()

    def finish(self) -> Result:
        rest, stderr = self.process.communicate(timeout=PATIENCE_SECONDS)
        return Result(self.process.returncode, self.output + (rest or b""), stderr.decode())


@contextmanager
def start(tool: str, *arguments: Argument, stdout: Stream = subprocess.PIPE) -> Iterator[Running]:
    # Under nohup or in a background job, the tool would inherit ignored signals.
    command = ["env", "--default-signal", *_command(tool, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=stdout, stderr=pipe) as process:
        try:
            yield Running(process)
        finally:
            process.kill()
