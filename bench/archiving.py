"""The report's section on merging, recompressing and checking."""

import shutil
import tempfile
from pathlib import Path

from dataset import Dataset
from measure import seconds, shell_words
from programs import Command
from sections import Bench, Rows


def anew(target: Path, *commands: Command) -> Command:
    """The old file goes first, so that both sides pay the same for freeing it."""
    steps: list[Command] = [["rm", "-f", target], *commands]
    return ["sh", "-c", " && ".join(map(shell_words, steps))]


def cases(bench: Bench, data: Dataset, out: Path) -> dict[tuple[str, str], list[Command]]:
    """For each job and its yardstick, the two commands."""
    pack, check = map(bench.avrokit.tool, ("avro-pack", "avro-check"))
    source = data.avro("snappy")
    join: Command = ["sh", "-c", 'cat "$@" > "$0"', out, source, source, source]
    found: dict[tuple[str, str], list[Command]] = {
        ("merge", "cat and sync"): [
            anew(out, [pack, source, source, source, "-o", out]),
            anew(out, join, ["sync", out]),
        ],
        ("check", "avro-cat"): [[check, source], bench.ours("cat", data)],
    }
    if shutil.which("avromod"):
        found["recompress", "avromod"] = [
            anew(out, [pack, "--codec", "deflate", source, "-o", out]),
            anew(out, ["avromod", "--codec=deflate", "--block-size=131072", source, out]),
        ]
    return found


def archives(bench: Bench) -> Rows:
    """Seconds to merge three snappy files, to check one, and to recompress one with deflate."""
    yield ["case", "avrokit", "against", "seconds", "avrokit / that"]
    for data in bench.datasets:
        # Beside the data, since the usual temporary directory may not be a disk.
        with tempfile.TemporaryDirectory(dir=data.folder) as scratch:
            for (job, other), commands in cases(bench, data, Path(scratch, "out.avro")).items():
                ours, theirs = seconds(commands, bench.runs)
                cells = [f"{ours:.3f}", other, f"{theirs:.3f}", f"{ours / theirs:.2f}x"]
                yield [f"{job} {data.name}", *cells]
