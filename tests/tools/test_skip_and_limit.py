"""--skip and -n, in both tools."""

import pytest

from support.container import Container, build
from support.samples import NOTE_FLAGS, ROW, ROW_FLAGS, large, row_json, rows
from support.tools import cat, pack, start, write


@pytest.mark.parametrize("skip", [0, 1, 3, 6, 7, 12, 99])
@pytest.mark.parametrize("limit", [0, 1, 3, 7, 99])
def test_the_window_spans_blocks_and_files(skip: int, limit: int) -> None:
    containers = [write(f"{it}.avro", build(ROW, rows(6, it), per_block=3)) for it in (0, 6)]
    texts = [write(f"{it}.json", row_json(6, it)) for it in (0, 6)]
    window, expected = ("--skip", skip, "-n", limit), rows(12)[skip:][:limit]
    assert cat(*window, *containers).ok().values == expected
    assert cat(*window, "--count", *containers).ok().values == [len(expected)]
    assert Container(pack(*window, *containers).ok().stdout).values == expected
    assert Container(pack(*window, *ROW_FLAGS, *texts).ok().stdout).values == expected


def test_a_window_deep_in_a_large_input() -> None:
    sample, window = large(), ("--skip", 15001, "--limit", 5003)
    expected = (sample.lines * sample.repeats)[15001:][:5003]
    assert cat(*window, stdin=sample.container).ok().lines == expected
    assert cat(stdin=pack(*NOTE_FLAGS, *window, stdin=sample.json).ok().stdout).lines == expected


def test_damage_past_the_limit_does_not_matter() -> None:
    assert cat("-n", 4, stdin=build(ROW, rows(6), per_block=2)[:-1]).ok().values == rows(4)
    made = pack(*ROW_FLAGS, "-n", 2, stdin=row_json(2) + b"oops\n").ok().stdout
    assert Container(made).values == rows(2)


def test_the_limit_ends_a_run_whose_input_stays_open() -> None:
    with start("avro-cat", "-n", 2) as tool:
        tool.send(build(ROW, rows(2)))
        assert tool.wait().ok().values == rows(2)
    with start("avro-pack", *ROW_FLAGS, "-n", 2) as tool:
        tool.send(row_json(2))
        assert Container(tool.wait().ok().stdout).values == rows(2)
