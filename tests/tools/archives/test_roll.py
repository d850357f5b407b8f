"""Series of numbered files."""

import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from archives.common import archive, opened, series, values_in
from support.container import build
from support.samples import ROW_FLAGS, row_json, rows
from support.schemas import decimal, record
from support.tools import (
    BAD_DATA,
    BAD_USAGE,
    IO_FAILED,
    files_here,
    pack,
    start,
    wait_until,
    write,
)

TO_OUT = (*ROW_FLAGS, "-o", "out.avro")


@pytest.mark.parametrize(("total", "counts"), [(0, []), (20, [10, 10]), (21, [10, 10, 1])])
def test_by_records(total: int, counts: list[int]) -> None:
    pack(*TO_OUT, "--roll-records", 10, stdin=row_json(total)).ok()
    assert files_here() == [f"out-{i + 1:06}.avro" for i in range(len(counts))]
    assert [len(opened(it).values) for it in series()] == counts
    assert values_in(series()) == rows(total)


def test_by_size() -> None:
    source = archive("a.avro", 5000, meta={"owner": b"me"})
    pack(source, "--roll-size", "8K", "--codec", "null", "-o", "out.avro").ok()
    assert all(4096 < it.stat().st_size <= 8192 for it in series()[:-1])
    assert all(opened(it).user_meta == {"owner": b"me"} for it in series())
    assert len(series()) > 5 and values_in(series()) == rows(5000)


def test_by_the_clock_while_the_input_is_quiet() -> None:
    with start("avro-pack", *TO_OUT, "--roll-seconds", 1) as tool:
        tool.send(row_json(3))
        wait_until(series)
        tool.send(row_json(2, 3))
        tool.finish().ok()
    assert [opened(it).values for it in series()] == [rows(3), rows(2, 3)]


def test_the_clock_cannot_wait_for_inference() -> None:
    pack("--roll-seconds", 1, "-o", "out.avro", stdin=row_json(1)).fails(BAD_USAGE, "-s")
    assert not files_here()


def test_each_meaning_gets_its_own_file_and_marker() -> None:
    schemas = [record("R", v=it) for it in ("bytes", decimal(9, 2), decimal(9, 4))]
    stream = b"".join(build(it, [{"v": bytes([i])}]) for i in range(3) for it in schemas)
    pack("--roll-schemas", "-o", "out.avro", stdin=stream).ok()
    files = [opened(it) for it in series()]
    assert len(files) == len({it.sync for it in files}) == 3
    assert all(schema in [it.schema for it in files] for schema in schemas)
    assert all(it.values == [{"v": bytes([i])} for i in range(3)] for it in files)


def test_more_schemas_than_descriptors() -> None:
    stream = b"".join(build(record(f"R{i}", v="int"), [{"v": i}]) for i in range(60))
    flags = ("--roll-schemas", "-o", "out.avro")
    pack(*flags, stdin=stream, rlimits={resource.RLIMIT_NOFILE: 64}).ok()
    assert sorted(it["v"] for it in values_in(series())) == list(range(60))


def test_numbers_go_on_after_an_earlier_run() -> None:
    earlier = write("out-000007.avro", "mine")
    pack(*TO_OUT, "--roll-records", 5, stdin=row_json(1)).ok()
    assert files_here() == ["out-000007.avro", "out-000008.avro"]
    assert earlier.read_text() == "mine"


def test_runs_at_once_replace_nothing() -> None:
    def roll(writer: int) -> None:
        pack(*TO_OUT, "--roll-records", 10, stdin=row_json(100, 100 * writer)).ok()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(roll, range(4)))
    assert sorted(values_in(series()), key=lambda it: it["id"]) == rows(400)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_commits_the_whole_records_already_read(ending: int) -> None:
    with start("avro-pack", *TO_OUT, "--roll-records", 10) as tool:
        tool.send_alone(row_json(25) + b'{"id":')
        tool.process.send_signal(ending)
        assert tool.wait().status == -ending
    assert values_in(files_here()) == rows(25)


def test_a_bad_record_commits_those_before_it() -> None:
    text = row_json(25) + b"{}\n" + row_json(5)
    pack(*TO_OUT, "--roll-records", 10, stdin=text).fails(BAD_DATA, "line 26")
    assert values_in(files_here()) == rows(25)


@pytest.mark.parametrize("seed", range(6))
def test_a_kill_leaves_only_whole_files(seed: int) -> None:
    published = Random(seed).randrange(1, 12)
    with start("avro-pack", *TO_OUT, "--roll-records", 100) as tool:
        tool.send(row_json(5050))
        wait_until(lambda: len(series()) >= published)
        tool.process.kill()
        tool.wait()
    assert values_in(series()) == rows(100 * len(series()))


def test_a_full_disk_keeps_the_whole_blocks() -> None:
    flags = ("--roll-size", "1M", "--block-size", "1K")
    done = pack(*TO_OUT, *flags, stdin=row_json(9000), rlimits={resource.RLIMIT_FSIZE: 10_000})
    done.fails(IO_FAILED, "out.avro")
    kept = values_in(files_here())
    assert kept and kept == rows(len(kept))


@pytest.mark.parametrize(
    "flags",
    [
        ("--roll-records", "1"),
        ("--append", "-o", "-"),
        ("--roll-records", "1", "--append", "-o", "out.avro"),
        ("--roll-seconds", "1", "--reproducible", "-o", "out.avro"),
        ("--roll-records", "1", "--to", "soe", "-o", "out.bin"),
    ],
)
def test_flags_that_cannot_go_together(flags: tuple[str, ...]) -> None:
    pack(*ROW_FLAGS, *flags, stdin=row_json(1)).fails(BAD_USAGE)
    assert not files_here()
