"""Tables, colours and the progress bar, on a pseudo-terminal."""

import json
import os
import pty
import re
import select
import subprocess
import termios
import time
import tty
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pytest

from support.container import block, build, header
from support.samples import ROW, rows
from support.schemas import record
from support.tools import BIN, PATIENCE_SECONDS, cat, pack, write

COLOR = re.compile(r"\x1b\[[\d;]*m")
ERASE = "\r\x1b[K"


class Terminal:
    """A tool with standard error on a terminal, and standard output too unless it is given."""

    def __init__(self, screen: int, process: subprocess.Popen[bytes]) -> None:
        self.screen = screen
        self.process = process
        self.shown = b""

    def send(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)

    def watch(self, seconds: float) -> bool:
        ready = bool(select.select([self.screen], [], [], seconds)[0])
        self.shown += os.read(self.screen, 1 << 16) if ready else b""
        return ready

    def finish(self) -> str:
        assert self.process.stdin
        self.process.stdin.close()
        # Reading fails once the tool has closed its side.
        with suppress(OSError):
            while True:
                assert self.watch(PATIENCE_SECONDS)
        assert self.process.wait(PATIENCE_SECONDS) == 0, self.shown
        return self.shown.decode()


@contextmanager
def terminal(
    tool: str, *arguments: str, width: int = 80, stdout: int | None = None, **variables: str
) -> Iterator[Terminal]:
    screen, device = pty.openpty()
    tty.setraw(device)
    termios.tcsetwinsize(device, (24, width))
    with subprocess.Popen(
        [BIN / tool, *arguments],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=device if stdout is None else stdout,
        stderr=device,
        env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables},
    ) as process:
        os.close(device)
        try:
            yield Terminal(screen, process)
        finally:
            process.kill()
            os.close(screen)


def shown(values: list[Any], *flags: str, **options: Any) -> str:
    write("in.avro", pack(stdin=json.dumps(values)).ok().stdout)
    with terminal("avro-cat", "in.avro", *flags, **options) as it:
        return it.finish()


def table(values: list[Any], width: int = 80) -> list[str]:
    return shown(values, "--to=table", width=width, NO_COLOR="1").splitlines()


def width_of(text: str) -> int:
    return sum(
        0 if unicodedata.combining(it) else 1 + (unicodedata.east_asian_width(it) in "WF")
        for it in text
    )


def test_columns_align_by_display_width() -> None:
    names = ["佐藤", "e\u0301e\u0301", "😀", "", None]
    assert table([{"name": it, "n": 10**i} for i, it in enumerate(names)]) == [
        "name      n",
        "────  ─────",
        "佐藤      1",
        "e\u0301e\u0301       10",
        "😀      100",
        '""     1000',
        "      10000",
    ]


@pytest.mark.parametrize("width", [2, 9, 17, 24, 31, 40, 61])
def test_a_table_fits_its_window(width: int) -> None:
    lines = table([{"a": "佐藤" * 30, "n": 123456789012, "b": "e\u0301" * 90, "c": "x"}], width)
    *note, head, rule, row = lines
    assert max(map(width_of, (head, rule, row))) <= width
    assert "…" in row
    assert ("123456789012" in row) == (" n" in head)
    assert bool(note) == ("c" not in head)


def test_a_later_wider_row_is_not_cut_to_the_first_page() -> None:
    values = [*rows(9000), {"id": 10**15, "name": "a much longer name"}]
    lines = cat("--to=table", stdin=build(ROW, values)).ok().lines
    assert lines[-1] == f"{10**15}  a much longer name"
    assert sum("row" in it for it in lines) == 9000


@pytest.mark.parametrize(
    "flag", ["--to=json", "--pretty", "--to=table", "--to=csv", "--to=tsv", "--print-schema"]
)
def test_no_control_code_reaches_the_terminal(flag: str) -> None:
    codes = "\x1b[2J\x07\x08\r\x7f\x9b\u202e\u2066"
    text = shown([{f"k{codes}": codes, "list": [codes]}], flag, width=200, NO_COLOR="1")
    assert "\\u001b" in text and "\\u202e" in text
    assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\u2066]", text)


VALUES = [{"a": 'x":', "b": [1, -2.5e-30], "c": {"d": True, "e": None}, "f": []}]


@pytest.mark.parametrize("flags", [(), ("--pretty",), ("--to=table",)])
def test_colour_changes_nothing_else(flags: tuple[str, ...]) -> None:
    colored = shown(VALUES, *flags)
    plain = cat("in.avro", *flags).ok().text
    assert COLOR.sub("", colored) == plain != colored
    assert cat("in.avro", *flags, "--color=always", env={"NO_COLOR": "1"}).ok().text == colored


def test_keys_and_strings_differ_in_colour() -> None:
    assert shown([{"a": "a"}]) == '{\x1b[1;34m"a"\x1b[0m:\x1b[32m"a"\x1b[0m}\n'


def test_colour_can_be_refused() -> None:
    refused = (
        shown(VALUES, NO_COLOR="1"),
        shown(VALUES, TERM="dumb"),
        shown(VALUES, "--color=never"),
    )
    assert set(refused) == {cat("in.avro").ok().text}


HEADER, BLOCK = header(record("R", x="int")), block(1, b"\x02")


def test_the_bar_shows_only_where_it_disturbs_nothing() -> None:
    """All run side by side, and the quiet ones start first, so they have had as long to draw."""
    with (
        terminal("avro-cat", "--no-progress", "-o", "a") as refused,
        terminal("avro-cat", "-o", "b", TERM="dumb") as dumb,
        terminal("avro-cat", stdout=subprocess.PIPE) as piped,
        terminal("avro-cat", NO_COLOR="1") as printing,
        terminal("avro-pack", "-o", "c", width=12) as narrow,
        terminal("avro-cat", "--count") as counting,
        terminal("avro-check") as checking,
        terminal("avro-weigh") as weighing,
    ):
        drawing = [narrow, counting, checking, weighing]
        everyone = [refused, dumb, piped, printing, *drawing]
        deadline = time.monotonic() + PATIENCE_SECONDS
        sent = 0
        while not all(it.shown for it in drawing):
            assert time.monotonic() < deadline, "no bar was drawn"
            for it in everyone:
                it.send(BLOCK if sent else HEADER + BLOCK)
                it.watch(0.01)
            sent += 1
        assert [it.finish() for it in (refused, dumb, piped)] == ["", "", ""]
        assert printing.finish() == '{"x":1}\n' * sent
        assert re.fullmatch(r"(\r[^\r]{11}\x1b\[K)+\r\x1b\[K", narrow.finish())
        for it, report in (counting, f"{sent}\n"), (checking, ": ok"), (weighing, "raw Avro"):
            bar, _, after = it.finish().rpartition(ERASE)
            assert "MB/s" in bar and "\n" not in bar
            assert report in after and "MB/s" not in after


def test_an_error_escapes_overrides_of_direction() -> None:
    done = pack("-s", '"long"', stdin='"a\u202eb"')
    assert "a\\xe2\\x80\\xaeb" in done.stderr
