"""--split, on one machine and on Spark."""

import gzip
import os
import subprocess
from pathlib import Path

import pytest

from archives.common import OTHER_SYNC, archive, opened, series, values_in
from support.container import Container, build
from support.samples import ROW, large, row_json, rows
from support.tools import BAD_DATA, BAD_USAGE, BIN, PATIENCE_SECONDS, cat, pack, write

SPARK_EXAMPLE = Path(__file__).parents[3] / "examples/spark_convert.py"


def test_a_boundary_at_every_byte_gives_each_record_once() -> None:
    path = write("a.avro", build("long", range(6), per_block=2))
    parts = path.stat().st_size
    texts = [cat(path, "--split", f"{k + 1}/{parts}").ok() for k in range(parts)]
    assert [value for it in texts for value in it.values] == list(range(6))


@pytest.mark.parametrize("parts", [1, 2, 7])
def test_splits_of_large_blocks(parts: int) -> None:
    data = large()
    path = write("a.avro", data.container)
    splits = [f"{k + 1}/{parts}" for k in range(parts)]
    packed = [Container(pack(path, "--split", it).ok().stdout) for it in splits]
    assert b"".join(it.payload for it in packed) == data.payload
    counts = [int(cat(path, "--count", "--split", it).ok().text) for it in splits]
    assert counts == [sum(block.count for block in it.blocks) for it in packed]
    assert min(counts) > data.count / parts / 2


def test_an_empty_split_is_a_container_of_no_records() -> None:
    empty = Container(pack(archive("a.avro", 30), "--split", "1/100").ok().stdout)
    assert (empty.schema, empty.blocks) == (ROW, [])


@pytest.mark.parametrize("split", ["1/2", "2/2"])
def test_a_cut_or_joined_file_is_refused(split: str) -> None:
    data = build(ROW, rows(30), per_block=10)
    for bad in (data[:-1], data + build(ROW, rows(1), sync=OTHER_SYNC)):
        done = cat(write("a.avro", bad), "--split", split).fails(BAD_DATA, "sync marker")
        assert not done.stdout


def test_a_join_under_one_marker_fails_the_split_that_meets_it() -> None:
    path = write("a.avro", build(ROW, rows(30), per_block=10) * 2)
    statuses = [cat(path, "--split", f"{k}/3").status for k in (1, 2, 3)]
    assert statuses == [0, BAD_DATA, 0]


def test_what_cannot_be_split() -> None:
    data = build(ROW, rows(3))
    cat("--split", "1/2", stdin=data).fails(BAD_USAGE, "pipe")
    cat("--split", "1/2", write("a.avro.gz", gzip.compress(data))).fails(BAD_USAGE, "gzip")
    pack("--split", "1/2", write("a.jsonl", row_json(3))).fails(BAD_USAGE, "only containers")


@pytest.mark.parametrize("split", ["0/2", "3/2", "1/0", "1", "1/2/3", "-1/2"])
def test_a_split_that_does_not_exist(split: str) -> None:
    cat(archive("a.avro", 1), "--split", split).fails(BAD_USAGE, "--split")


@pytest.mark.skipif(
    not os.environ.get("AVROKIT_PEERS"), reason="not tested on Spark: AVROKIT_PEERS is not set"
)
def test_spark_with_retries_matches_a_single_run() -> None:
    inputs = [archive("a.avro", 3000), archive("b.avro", 500, 3000, "deflate")]
    # One task fails once before its output exists, and another after.
    flaky = write(
        "flaky-pack",
        f"""#!/bin/sh
        case "$*" in *part-000001*) mkdir '{Path.cwd()}/early' && exit 3 ;; esac
        '{BIN}/avro-pack' "$@" || exit
        case "$*" in *part-000004*) mkdir '{Path.cwd()}/late' && exit 3 ;; esac
        exit 0""",
    )
    flaky.chmod(0o755)
    prefix = Path(os.environ["AVROKIT_PEERS"])
    settings = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(Path.cwd()),
    }
    command: list[str | Path] = [
        *(prefix / "bin/spark-submit", "--master", "local[2,2]"),
        *("--conf", "spark.ui.enabled=false", SPARK_EXAMPLE, "--parts", "3"),
        *("--pack", flaky.resolve(), "--pack-flags=--codec zstandard", "out", *inputs),
    ]
    done = subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode == 0, done.stderr
    assert Path("early").exists() and Path("late").exists()
    parts = series("out/part-*.avro")
    assert sorted(os.listdir("out")) == ["_SUCCESS", *(f"part-{i:06}.avro" for i in range(6))]
    assert {opened(it).codec for it in parts} == {"zstandard"}
    assert values_in(parts) == Container(pack(*inputs).ok().stdout).values == rows(3500)
