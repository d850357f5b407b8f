"""-o replaces a file whole or not at all; and outputs that fail or go away."""

import os
import resource
import signal
import stat
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.container import Container, build
from support.samples import NOTE_FLAGS, ROW, ROW_FLAGS, large, row_json, rows
from support.tools import (
    BAD_DATA,
    BAD_USAGE,
    IO_FAILED,
    cat,
    files_here,
    pack,
    run,
    start,
    wait_until,
    write,
)


@dataclass(frozen=True)
class Job:
    command: tuple[str, ...]
    source: bytes


@pytest.fixture(params=["avro-cat", "avro-pack"])
def job(request: pytest.FixtureRequest) -> Job:
    """Each tool, with a good input that makes more output than a pipe holds."""
    if request.param == "avro-cat":
        return Job(("avro-cat",), large().container)
    return Job(("avro-pack", *NOTE_FLAGS, "--codec", "null"), large().json)


def assert_untouched(old: Path) -> None:
    assert (files_here(), old.read_bytes()) == ([old.name], b"old")


def test_bad_data_keeps_the_old_file(job: Job) -> None:
    old = write("out", "old")
    run(*job.command, "-o", old, stdin=job.source[:-5]).fails(BAD_DATA)
    assert_untouched(old)


def test_bad_data_makes_no_new_file(job: Job) -> None:
    run(*job.command, "-o", "out", "--rejects", "bad", "-", "none", stdin=job.source).fails(
        IO_FAILED
    )
    run(*job.command, "-o", "out", stdin=job.source[:-5]).fails(BAD_DATA)
    assert files_here() == []


def test_a_file_size_limit_keeps_the_old_file(job: Job) -> None:
    old = write("out", "old")
    result = run(*job.command, "-o", old, stdin=job.source, rlimits={resource.RLIMIT_FSIZE: 99999})
    result.fails(IO_FAILED, "out", "File too large")
    assert_untouched(old)


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_old_file_and_leaves_no_other(job: Job, ending: signal.Signals) -> None:
    old = write("out", "old")
    with start(*job.command, "-o", old, "--rejects", "bad") as tool:
        tool.send(job.source)
        wait_until(lambda: any(os.path.getsize(it) > 1000 for it in files_here()))
        assert old.read_bytes() == b"old"
        tool.process.send_signal(ending)
        assert tool.wait().status == -ending
    assert_untouched(old)


def test_a_full_disk_is_reported(job: Job) -> None:
    with open("/dev/full", "wb") as full:
        for flags in (), ("-n", 1), ("--help",), ("--help-all",):
            result = run(*job.command, *flags, stdin=job.source, stdout=full)
            result.fails(IO_FAILED, "standard output", "No space left")


def test_a_closed_pipe_ends_a_tool_quietly(job: Job) -> None:
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        for flags in (), ("--rejects", "bad"):
            result = run(*job.command, *flags, stdin=job.source, stdout=pipe)
            assert (result.status, result.stderr, files_here()) == (-signal.SIGPIPE, "", [])


def test_a_target_that_cannot_be_made_is_reported(job: Job) -> None:
    run(*job.command, "-o", "none/out").fails(IO_FAILED, "none/out", "No such file")
    run(*job.command, "-o", ".").fails(IO_FAILED, "directory")


def test_empty_input_replaces_a_file_only_with_allow_empty() -> None:
    old = write("out", "old")
    pack(*ROW_FLAGS, "-o", old).fails(BAD_DATA, "--allow-empty")
    assert_untouched(old)
    pack(*ROW_FLAGS, "-o", old, "--allow-empty").ok()
    assert Container(old.read_bytes()).values == []


def test_empty_input_may_make_a_new_file_and_an_empty_array_may_replace_one() -> None:
    pack(*ROW_FLAGS, "-o", "new").ok()
    pack(*ROW_FLAGS, "-o", write("old", "old"), stdin="[]").ok()
    assert [Container(Path(it).read_bytes()).values for it in files_here()] == [[], []]


def test_a_file_may_replace_itself() -> None:
    path = write("data.avro", build(ROW, rows(5)))
    pack(path, "--codec", "xz", "-o", path).ok()
    made = Container(path.read_bytes())
    assert (made.codec, made.values, files_here()) == ("xz", rows(5), ["data.avro"])


def test_standard_output_may_not_be_an_input() -> None:
    data = build(ROW, rows(5))
    path = write("data.avro", data)
    with path.open("ab") as appending:
        pack(path, stdout=appending).fails(BAD_USAGE, "also an input")
    assert path.read_bytes() == data


def test_a_replaced_file_keeps_its_mode_and_a_new_one_follows_the_umask() -> None:
    old = write("old", "old")
    old.chmod(0o604)
    pack(*ROW_FLAGS, "-o", old, stdin=row_json(1)).ok()
    pack(*ROW_FLAGS, "-o", "new", stdin=row_json(1)).ok()
    assert stat.S_IMODE(old.stat().st_mode) == 0o604
    assert Path("new").stat().st_mode == write("usual", "").stat().st_mode


def test_a_symbolic_link_stays_a_link() -> None:
    target, link = write("target", "old"), Path("link")
    link.symlink_to(target)
    cat("-o", link, stdin=build(ROW, rows(2))).ok()
    assert link.is_symlink() and target.read_bytes() == row_json(2)


def test_a_fifo_is_written_directly() -> None:
    os.mkfifo("fifo")
    with open(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as fifo:
        cat("-o", "fifo", stdin=build(ROW, rows(2))).ok()
        assert fifo.read() == row_json(2)
    assert Path("fifo").is_fifo()


def test_a_dash_is_standard_output() -> None:
    assert cat("-o", "-", stdin=build(ROW, rows(2))).ok().stdout == row_json(2)
    assert files_here() == []
