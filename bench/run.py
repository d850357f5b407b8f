"""Times avro-cat and avro-pack beside other implementations, and prints Markdown tables.

polars, Java and fastavro come from the conda-forge prefix that AVROKIT_PEERS names, which
`scripts/bench --peers` sets up. Peers that are missing are left out.
"""

import argparse
import os
import platform
import re
import tempfile
from collections.abc import Callable, Collection
from pathlib import Path

from archiving import archives
from dataset import Dataset
from floors import floors
from library import library, single_messages
from programs import CODECS, avrokit, find_peers
from sections import SECTIONS as CONVERSION_SECTIONS
from sections import Bench, Rows
from tables import csv, selection
from unusual import paths, shapes
from workloads import WORKLOADS

ROOT = Path(__file__).resolve().parent.parent
SECTIONS = {
    **CONVERSION_SECTIONS,
    "archives": archives,
    "csv": csv,
    "selection": selection,
    "library": library,
    "serializers": single_messages,
    "floors": floors,
    "shapes": shapes,
    "paths": paths,
}


def some_of(names: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if not set(text.split(",")) <= set(names):
            raise argparse.ArgumentTypeError(f"choose from {','.join(names)}")
        return text.split(",")

    return parse


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    lists: dict[str, Collection[str]] = {
        "--sections": SECTIONS,
        "--workloads": WORKLOADS,
        "--codecs": CODECS,
        "--against": ("polars", "java", "fastavro", "avrocat"),
    }
    for flag, names in lists.items():
        parser.add_argument(
            flag, type=some_of(names), default=list(names), metavar="A,B", help=", ".join(names)
        )
    parser.add_argument("--records", type=positive, default=1_000_000, help="default %(default)s")
    parser.add_argument("--runs", type=positive, default=5, help="default %(default)s")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="where the tools are")
    parser.add_argument(
        "--data", type=Path, help="keep the generated files here, and reuse those that are there"
    )
    return parser.parse_args()


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"


def print_table(rows: Rows) -> None:
    for number, row in enumerate(rows):
        if isinstance(row, str):
            print(f"\n{row}" if number else row, flush=True)
            continue
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|---|" + "---:|" * (len(row) - 1))


def report(arguments: argparse.Namespace, scratch: Path) -> None:
    folder = arguments.data or scratch
    folder.mkdir(parents=True, exist_ok=True)
    prefix = os.environ.get("AVROKIT_PEERS")
    found = find_peers(Path(prefix) if prefix else None, scratch)
    ours = avrokit(arguments.bin.resolve())
    writer = found["fastavro"] or ours
    bench = Bench(
        ours,
        {name: peer for name in arguments.against if (peer := found[name])},
        [Dataset(name, arguments.records, folder, ours, writer) for name in arguments.workloads],
        arguments.codecs,
        arguments.runs,
    )
    print(
        f"{arguments.records:,} records on {describe_machine()}. Wall time of whole processes with "
        f"output discarded: the median of {arguments.runs} runs, or one run if it is long. "
        f"The containers to read were written by {writer.name}."
    )
    if missing := [name for name in arguments.against if not found[name]]:
        print(f"Not installed: {', '.join(missing)}.")
    for name in arguments.sections:
        print(f"\n## {name.capitalize()}\n\n{SECTIONS[name].__doc__}\n", flush=True)
        print_table(SECTIONS[name](bench))


def main() -> None:
    arguments = parse_arguments()
    if not (arguments.bin / "avro-cat").exists():
        raise SystemExit(f"no avro-cat in {arguments.bin}; scripts/bench builds it")
    with tempfile.TemporaryDirectory(prefix="avrokit-bench-") as scratch:
        report(arguments, Path(scratch))


if __name__ == "__main__":
    main()
