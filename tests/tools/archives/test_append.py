"""Appending: beside other writers, and through failures."""

import fcntl
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from archives.common import OTHER_SYNC, archive, check, opened
from support.codecs import CODECS
from support.container import SYNC, Container
from support.samples import ROW_FLAGS, large, row_json, rows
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

APPEND = ("--append", "-o", "out.avro")


@pytest.mark.parametrize("codec", CODECS)
def test_records_follow_the_header_of_the_target(codec: str) -> None:
    target = archive("out.avro", 15, 0, codec)
    before = target.read_bytes()
    pack(*APPEND, stdin=row_json(5, 15)).ok()
    pack(*APPEND, archive("more.avro", 20, 20, "deflate", sync=OTHER_SYNC)).ok()
    assert target.read_bytes().startswith(before)
    assert opened(target).values == rows(40)


@pytest.mark.parametrize("flags", [("--codec", "xz"), ("--meta", "a=b"), ("out.avro",)])
def test_what_appending_cannot_do_is_refused(flags: tuple[str, ...]) -> None:
    before = archive("out.avro", 5).read_bytes()
    pack(*APPEND, *flags, stdin=row_json(1)).fails(BAD_USAGE)
    assert Path("out.avro").read_bytes() == before


def test_a_target_that_is_no_container_is_left_alone() -> None:
    target = write("out.avro", "some notes\n")
    pack(*APPEND, *ROW_FLAGS, stdin=row_json(1)).fails(BAD_DATA, "not an Avro container")
    assert target.read_text() == "some notes\n"


def test_many_writers_create_and_fill_one_file() -> None:
    def append(writer: int) -> None:
        text, flags = row_json(500, 500 * writer), (*APPEND, *ROW_FLAGS, "--block-size", 300)
        if writer % 2:
            pack(*flags, write(f"{writer}.jsonl", text)).ok()
        else:
            pack(*flags, stdin=text).ok()

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(append, range(16)))
    # The sort is stable, so each writer's own order is checked too.
    assert sorted(opened("out.avro").values, key=lambda it: it["id"] // 500) == rows(8000)


def test_a_quiet_stream_lets_others_in() -> None:
    target = archive("out.avro", 1)
    size = target.stat().st_size
    with start("avro-pack", *APPEND) as tool:
        tool.send(row_json(1, 1))
        wait_until(lambda: target.stat().st_size > size)
        pack(*APPEND, stdin=row_json(1, 2)).ok()
        tool.send(row_json(1, 3))
        tool.finish().ok()
    assert opened(target).values == rows(4)


def test_a_writer_waits_for_the_lock() -> None:
    target = archive("out.avro", 1)
    size = target.stat().st_size
    with start("avro-pack", *APPEND) as tool, target.open("rb") as holder:
        tool.send_alone(row_json(1, 1))
        wait_until(lambda: target.stat().st_size > size)
        fcntl.flock(holder, fcntl.LOCK_EX)
        tool.send_alone(row_json(1, 2))
        tool.process.terminate()
        assert opened(target).values == rows(2)
        fcntl.flock(holder, fcntl.LOCK_UN)
        assert tool.wait().status == -signal.SIGTERM
    assert opened(target).values == rows(3)


def test_a_failure_from_files_is_taken_back() -> None:
    bad = write("bad.jsonl", row_json(50_000) + b"{}\n")
    pack(*APPEND, *ROW_FLAGS, bad).fails(BAD_DATA, "line 50001")
    assert files_here() == ["bad.jsonl"]
    before = archive("out.avro", 5).read_bytes()
    pack(*APPEND, bad).fails(BAD_DATA, "line 50001")
    assert Path("out.avro").read_bytes() == before


def test_a_failure_from_a_pipe_keeps_the_records_before_it() -> None:
    archive("out.avro", 5)
    pack(*APPEND, stdin=row_json(7, 5) + b"{}\n").fails(BAD_DATA, "line 8")
    assert opened("out.avro").values == rows(12)


@pytest.mark.parametrize("seed", range(4))
def test_a_full_disk_leaves_no_torn_tail(seed: int) -> None:
    before = archive("out.avro", 50).read_bytes()
    limit = {resource.RLIMIT_FSIZE: len(before) + Random(seed).randrange(20_000)}
    text = row_json(9000, 50)
    pack(*APPEND, write("in.jsonl", text), rlimits=limit).fails(IO_FAILED, "out.avro")
    assert Path("out.avro").read_bytes() == before
    pack(*APPEND, stdin=text, rlimits=limit).fails(IO_FAILED, "out.avro")
    kept = opened("out.avro").values
    assert kept == rows(max(len(kept), 50))


@pytest.mark.parametrize("seed", range(6))
def test_a_kill_loses_no_earlier_record(seed: int) -> None:
    data = large()
    source, target = write("in.avro", data.container), write("out.avro", data.container)
    reach = len(data.container) + Random(seed).randrange(2 * len(data.container))
    # The pipe at the end keeps the tool from finishing before the kill.
    with start("avro-pack", *APPEND, "--block-size", "2K", *[source] * 8, "-") as tool:
        wait_until(lambda: target.stat().st_size > reach)
        tool.process.kill()
        tool.wait()
    assert target.read_bytes().startswith(data.container)
    torn = not target.read_bytes().endswith(SYNC)
    assert pack(*APPEND, stdin="").status == (BAD_DATA if torn else 0)
    saved = Container(check("--repair", target, "-o", "-").stdout).payload
    assert len(saved) >= len(data.payload) and (data.payload * 9).startswith(saved)


def test_a_tail_torn_at_any_byte_is_refused() -> None:
    target = archive("out.avro", 12)
    whole, last = target.read_bytes(), opened(target).blocks[-1]
    for size in range(last.start + 1, last.end):
        target.write_bytes(whole[:size])
        pack(*APPEND, stdin=row_json(1)).fails(BAD_DATA, "avro-check --repair")
        assert target.read_bytes() == whole[:size]


def test_reproducible_files_joined_with_cat_are_refused() -> None:
    flags = (*ROW_FLAGS, "--reproducible", "--codec")
    parts = [pack(*flags, codec, stdin=row_json(3)).ok().stdout for codec in ("snappy", "null")]
    write("out.avro", b"".join(parts))
    pack(*APPEND, stdin=row_json(1)).fails(BAD_DATA, "joined")
