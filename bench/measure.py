"""Whole processes, measured from outside. A command that fails ends the benchmark."""

import math
import shlex
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from programs import Command

# Past this, a run's noise is small beside its length, and it is not repeated.
LONG_SECONDS = 3.0


def run(command: Command, patience: float | None = None) -> str:
    """Discards the output, and returns the messages."""
    done = subprocess.run(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=False,
        timeout=patience,
    )
    if done.returncode:
        raise SystemExit(f"{shell_words(command)}: status {done.returncode}\n{done.stderr}")
    return done.stderr


def output(command: Command) -> bytes:
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"{shell_words(command)}: {done.stderr.decode(errors='replace')}")
    return done.stdout


def seconds(commands: Sequence[Command], runs: int, patience: float | None = None) -> list[float]:
    """The median wall time of each, which is infinite past `patience`.

    They take turns, so that a slow spell falls on all alike.
    """
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for command, taken in zip(commands, times, strict=True):
            if not taken or taken[0] < LONG_SECONDS:
                start = time.perf_counter()
                try:
                    run(command, patience)
                    taken.append(time.perf_counter() - start)
                except subprocess.TimeoutExpired:
                    taken.append(math.inf)
    return [statistics.median(taken) for taken in times]


def peak_megabytes(command: Command) -> float:
    # Through GNU time, because a child of this process would inherit its high-water mark.
    return int(run(["/usr/bin/time", "-f", "%M", *command]).split()[-1]) * 1024 / 1e6


def shell_words(command: Command) -> str:
    return shlex.join(map(str, command))


def piped(*commands: Command) -> Command:
    return ["bash", "-o", "pipefail", "-c", " | ".join(map(shell_words, commands))]


def from_pipe(command: Command, source: Path) -> Command:
    """The command with `source` coming through a pipe, in place of its name."""
    return piped(["cat", source], [word for word in command if word != source])
