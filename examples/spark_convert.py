"""Converts large container files on Apache Spark, with one split to a task.

    spark-submit spark_convert.py --parts 64 --pack-flags='--codec zstandard' out/ a.avro b.avro

Every worker needs avro-pack, and must see the inputs and the output directory under the same
names. The parts sort in the order of the records, and `_SUCCESS` appears when all are there.

A task may run twice, even at the same time. That is safe because its output has a fixed name,
`-o` publishes a whole file or nothing, and `--reproducible` makes every attempt's bytes the same.
"""

import argparse
import shlex
import subprocess
from pathlib import Path

from pyspark import SparkConf, SparkContext


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Convert container files on Apache Spark.")
    parser.add_argument("--parts", type=int, required=True, help="splits for each input")
    parser.add_argument("--pack", default="avro-pack", help="the program's path on the workers")
    parser.add_argument("--pack-flags", type=shlex.split, default=[], help="more flags for it")
    parser.add_argument("output", type=Path, help="a new directory")
    parser.add_argument("inputs", nargs="+", help="paths or URLs")
    arguments = parser.parse_args()
    if arguments.parts < 1:
        parser.error("--parts must be 1 or more")
    # Parts from a run that split differently would repeat records.
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists already")
    return arguments


def plan(arguments: argparse.Namespace) -> list[list[str]]:
    """One command for each split. Workers have working directories of their own."""
    commands: list[list[str]] = []
    for name in arguments.inputs:
        source = name if "://" in name else str(Path(name).resolve())
        for part in range(1, arguments.parts + 1):
            target = arguments.output.resolve() / f"part-{len(commands):06}.avro"
            flags = ["--split", f"{part}/{arguments.parts}", "--reproducible", "-j", "1"]
            flags += [*arguments.pack_flags, "-o", str(target)]
            commands.append([arguments.pack, *flags, source])
    return commands


def convert(command: list[str]) -> None:
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        # Not the command itself, which may hold a link's signature.
        raise RuntimeError(f"avro-pack ended with status {done.returncode}: {done.stderr}")


def main() -> None:
    arguments = parse_arguments()
    commands = plan(arguments)
    with SparkContext(conf=SparkConf().setAppName("avrokit")) as spark:
        arguments.output.mkdir(parents=True)
        spark.parallelize(commands, len(commands)).foreach(convert)
    (arguments.output / "_SUCCESS").touch()


if __name__ == "__main__":
    main()
