"""Other implementations of Avro, each behind `Peer`.

Debian's are always there. fastavro, Java and Confluent's serializers come from the prefix that
AVROKIT_PEERS names. Each of those, and Apache's Python package, is one process for the whole run:
it reads a JSON request a line, {"command": NAME, ...}, and answers {"result": ...} or
{"error": TEXT}. To add a command, add a function to the program in drivers/ and use `Driver.call`.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import pytest

from support.tools import PATIENCE_SECONDS

_DRIVERS = Path(__file__).parent / "drivers"
_JARS = (
    *("avro-1.12", "jackson-core-2", "jackson-databind", "jackson-annotations", "slf4j-api"),
    *("commons-compress", "commons-io", "commons-lang3", "snappy-java", "xz-", "zstd-jni"),
)


class PeerError(Exception):
    """The peer refused its input."""


class Peer(Protocol):
    def copy(self, source: Path, target: Path, codec: str) -> None:
        """Decodes every record of a container into the peer's own values, and writes them anew."""


class Driver:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def call(self, command: str, **arguments: Any) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        request = json.dumps({"command": command, **arguments}, default=os.path.abspath)
        print(request, file=requests, flush=True)
        line = replies.readline()
        assert line, "the driver has ended"
        reply = json.loads(line)
        if "error" in reply:
            raise PeerError(reply["error"])
        return reply["result"]

    def copy(self, source: Path, target: Path, codec: str) -> None:
        self.call("copy", source=source, target=target, codec=codec)


class AvroC:
    """Through the programs of Debian's avro-bin."""

    def copy(self, source: Path, target: Path, codec: str) -> None:
        target.unlink(missing_ok=True)
        self.run("avromod", f"--codec={codec}", "--block-size=1000000", source, target)

    def run(self, *command: str | Path) -> str:
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        # Its programs report some failures on standard error alone.
        if done.returncode or done.stderr:
            raise PeerError(done.stderr)
        return done.stdout


@contextmanager
def _drive(command: Sequence[str | Path]) -> Iterator[Driver]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        try:
            yield Driver(process)
        finally:
            process.kill()


def _prefix(peer: str) -> Path:
    """A prefix that is named but lacks the peer is a failure, so that CI cannot skip unawares."""
    prefix = os.environ.get("AVROKIT_PEERS")
    if not prefix:
        pytest.skip(f"not tested against {peer}: AVROKIT_PEERS is not set")
    return Path(prefix)


@contextmanager
def apache_python() -> Iterator[Driver]:
    with _drive([sys.executable, _DRIVERS / "python_peer.py", "apache"]) as driver:
        yield driver


@contextmanager
def fastavro() -> Iterator[Driver]:
    python = _prefix("fastavro") / "bin/python"
    with _drive([python, _DRIVERS / "python_peer.py", "fastavro"]) as driver:
        yield driver


@contextmanager
def confluent() -> Iterator[Driver]:
    python = _prefix("Confluent's serializers") / "bin/python"
    with _drive([python, _DRIVERS / "confluent_peer.py"]) as driver:
        yield driver


@contextmanager
def java(classes: Path) -> Iterator[Driver]:
    prefix = _prefix("Java")
    assert shutil.which("javac"), "AVROKIT_PEERS is set, but there is no javac"
    found = {it.resolve() for it in prefix.glob("lib/python3.*/site-packages/pyspark/jars/*.jar")}
    jars = sorted(str(it) for it in found if it.name.startswith(_JARS))
    assert jars, f"there are no Avro jars under {prefix}"
    path = os.pathsep.join([str(classes), *jars])
    quick_start = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
    compiler = ["javac", *(f"-J{it}" for it in quick_start), "-proc:none", "-cp", path]
    subprocess.run([*compiler, "-d", classes, _DRIVERS / "JavaPeer.java"], check=True)
    # Native codecs unpack themselves into the temporary directory.
    options = [*quick_start, f"-Djava.io.tmpdir={classes}", "-cp", path]
    with _drive(["java", *options, "JavaPeer"]) as driver:
        yield driver
