"""A container on standard output shows that its writer failed."""

import signal
from pathlib import Path

import pytest

from support.container import Container, build
from support.peers import Peer, PeerError
from support.samples import ROW, ROW_FLAGS, row_json, rows
from support.tools import BAD_DATA, IO_FAILED, cat, pack, start, write


def records_before_the_failure_block(data: bytes) -> list[object]:
    made = Container(data)
    last = made.blocks[-1]
    assert (last.count, last.stored) == (1, b"") and last.sync != made.sync
    return Container(data[: last.start]).values


@pytest.mark.parametrize("count", [0, 3, 30000])
def test_a_bad_record_ends_the_output_after_the_good_ones(count: int) -> None:
    result = pack(*ROW_FLAGS, stdin=row_json(count) + b"oops\n" + row_json(5)).fails(BAD_DATA)
    assert records_before_the_failure_block(result.stdout) == rows(count)


def test_a_missing_or_cut_input_does_too() -> None:
    data = build(ROW, rows(4), per_block=2)
    result = pack("-", "none.avro", stdin=data).fails(IO_FAILED)
    assert records_before_the_failure_block(result.stdout) == rows(4)
    result = pack(stdin=data[:-1]).fails(BAD_DATA)
    assert records_before_the_failure_block(result.stdout) == rows(2)


def test_a_signal_does_too() -> None:
    with start("avro-pack", *ROW_FLAGS, "--codec", "null") as tool:
        tool.send(row_json(3))
        tool.read_until(lambda output: b"row 2" in output)
        tool.process.terminate()
        result = tool.wait()
    assert result.status == -signal.SIGTERM
    assert records_before_the_failure_block(result.stdout) == rows(3)


def test_the_next_tool_says_that_the_writer_failed_and_passes_it_on() -> None:
    data = pack(*ROW_FLAGS, stdin=row_json(3) + b"oops").fails(BAD_DATA).stdout
    assert cat(stdin=data).fails(BAD_DATA, "wrote this file failed").values == rows(3)
    cat("--count", stdin=data).fails(BAD_DATA, "wrote this file failed")
    assert records_before_the_failure_block(pack(stdin=data).fails(BAD_DATA).stdout) == rows(3)


@pytest.mark.parametrize("peer", ["avro_c", "apache_python", "fastavro", "java"], indirect=True)
@pytest.mark.parametrize("codec", ["null", "deflate"])
@pytest.mark.parametrize("count", [0, 3])
def test_other_readers_refuse_the_output(peer: Peer, codec: str, count: int) -> None:
    flags = (*ROW_FLAGS, "--codec", codec)
    peer.copy(write("good.avro", pack(*flags, stdin=row_json(3)).ok().stdout), Path("a"), "null")
    failed = pack(*flags, stdin=row_json(count) + b"oops").fails(BAD_DATA).stdout
    with pytest.raises(PeerError):
        peer.copy(write("failed.avro", failed), Path("b"), "null")
