"""-j never changes the records, their order, the rejects or the messages."""

from pathlib import Path
from random import Random

import pytest

from support.container import Container
from support.samples import NOTE_FLAGS, large
from support.text import joined
from support.tools import BAD_DATA, cat, pack, write

THREADS = [1, 2, 3, 16]


@pytest.mark.parametrize("threads", THREADS)
def test_records_keep_their_order(threads: int) -> None:
    sample = large()
    data = pack(*NOTE_FLAGS, "-j", threads, "--codec", "zstandard", stdin=sample.json).ok().stdout
    assert Container(data).payload == sample.payload
    assert cat("--threads", threads, stdin=data).ok().stdout == sample.json


def test_many_small_files_keep_their_order() -> None:
    paths = [write(f"{i}.json", str(i)) for i in range(300)]
    made = pack("-s", '"int"', "-j", 8, *paths).ok().stdout
    assert Container(made).values == list(range(300))


def test_rejects_and_messages_are_the_same_wherever_chunks_end() -> None:
    sample, random = large(), Random(1)
    lines, bad = [], []
    for line in sample.lines * sample.repeats:
        if random.random() < 0.3:
            # Cut short anywhere, or of the wrong type.
            bad.append(
                random.choice([line[: random.randrange(1, len(line))].rstrip(), '{"id":[]}'])
            )
            lines.append(bad[-1])
        lines.append(line)
    source, messages = write("in.json", joined(lines)), set()
    for threads in THREADS:
        flags = (*NOTE_FLAGS, "-j", threads, "--rejects", "bad")
        with source.open("rb") as file:
            result = pack(*flags, stdin=file if threads % 2 else file.read())
        assert Container(result.fails(BAD_DATA).stdout).payload == sample.payload
        assert Path("bad").read_bytes() == joined(bad)
        messages.add(result.stderr)
    assert len(messages) == 1
