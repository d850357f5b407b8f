"""Streams stay live and small. These tests wait for output, and never time it."""

import fcntl
import os
import termios
from contextlib import suppress

import pytest

from support.container import Container, build
from support.samples import NOTE_FLAGS, ROW, ROW_FLAGS, large, row_json, row_lines, rows
from support.tools import BAD_DATA, Running, start, unsanitized, wait_until


def records_in(output: bytes) -> int:
    with suppress(EOFError):
        return len(Container(output).values)
    return 0


def trickle(tool: Running, data: bytes) -> None:
    """Makes each byte a read of its own."""
    pipe = tool.process.stdin
    assert pipe
    for byte in data:
        tool.send(bytes([byte]))
        wait_until(lambda: fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)) == bytes(4))


@pytest.mark.parametrize("threads", [1, 3])
def test_cat_prints_each_block_while_the_next_is_incomplete(threads: int) -> None:
    data = build(ROW, rows(4), "snappy", per_block=2)
    with start("avro-cat", "-j", threads) as tool:
        tool.send(data[:-20])
        tool.read_until(lambda output: output == row_json(2))
        tool.send(data[-20:])
        tool.read_until(lambda output: output == row_json(4))
        assert tool.finish().ok().stdout == row_json(4)


@pytest.mark.parametrize(
    ("threads", "opening", "gap", "closing"),
    [(1, "", "\n", ""), (3, "", "", ""), (2, "[", ",", "]")],
    ids=["lines", "back to back", "array"],
)
def test_pack_writes_a_block_while_the_next_record_is_incomplete(
    threads: int, opening: str, gap: str, closing: str
) -> None:
    source = (opening + gap.join(row_lines(3)) + closing).encode()
    with start("avro-pack", *ROW_FLAGS, "-j", threads) as tool:
        tool.send(source[:-5])
        tool.read_until(lambda output: records_in(output) == 2)
        tool.send(source[-5:])
        assert Container(tool.finish().ok().stdout).values == rows(3)


def test_a_pause_does_not_end_a_number() -> None:
    with start("avro-pack", "-s", '"long"') as tool:
        tool.send(b"1\n23")
        tool.read_until(records_in)
        tool.send(b"45\n")
        assert Container(tool.finish().ok().stdout).values == [1, 2345]


def test_a_bad_record_is_reported_while_the_input_stays_open() -> None:
    with start("avro-pack", *ROW_FLAGS) as tool:
        tool.send(b'{"id":true}\n')
        tool.wait().fails(BAD_DATA, "line 1")


def test_input_may_arrive_a_byte_at_a_time() -> None:
    with start("avro-cat") as tool:
        trickle(tool, build("string", ["a", "é"], "snappy", per_block=1))
        assert tool.finish().ok().values == ["a", "é"]
    with start("avro-pack", "-s", '"string"') as tool:
        trickle(tool, '\ufeff [ "é\\\\" ,\r\n"\\"],\\ud83d\\ude00"]\n'.encode())
        assert Container(tool.finish().ok().stdout).values == ["é\\", '"],😀']


@unsanitized
@pytest.mark.parametrize("layout", ["container", "lines", "array"])
def test_memory_does_not_follow_the_size_of_the_input(layout: str) -> None:
    sample = large()
    header_size = Container(sample.container).header_size
    command, opening, piece, closing = {
        "container": (("avro-cat",), sample.container, sample.container[header_size:], b""),
        "lines": (("avro-pack", *NOTE_FLAGS), b"", sample.json, b""),
        "array": (
            ("avro-pack", *NOTE_FLAGS),
            b"[",
            sample.json.replace(b"\n", b","),
            sample.lines[0].encode() + b"]",
        ),
    }[layout]
    with open(os.devnull, "wb") as nowhere, start(*command, "-j", 2, stdout=nowhere) as tool:
        tool.send(opening)
        for _ in range((100 << 20) // len(sample.json)):
            tool.send(piece)
        peak = tool.peak_memory_bytes()
        tool.send(closing)
        tool.finish().ok()
    assert peak < 32 << 20


def test_a_line_that_just_fills_a_read_does_not_wait_for_more() -> None:
    short, long = b'"' + b"a" * 97 + b'"\n', b'"' + b"b" * (256 * 1024 - 3) + b'"\n'
    with start("avro-pack", "-s", '"string"') as tool:
        tool.send(short * 2000)
        tool.read_until(lambda output: records_in(output) == 2000)
        tool.send(long)
        tool.read_until(lambda output: records_in(output) == 2001)
        assert Container(tool.finish().ok().stdout).values[-1] == "b" * (len(long) - 3)
