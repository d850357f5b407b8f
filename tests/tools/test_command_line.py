"""Help, usage errors, terminals, and inputs that cannot be opened."""

import os
import pty
import re
from collections.abc import Iterator

import pytest

from support.container import MAGIC, build
from support.samples import ROW_FLAGS
from support.tools import BAD_USAGE, IO_FAILED, cat, pack, run, write

both_tools = pytest.mark.parametrize("tool", ["avro-cat", "avro-pack"])


@pytest.fixture
def terminal() -> Iterator[tuple[int, int]]:
    """The side that reads what a program writes, and the program's side."""
    screen, device = pty.openpty()
    yield screen, device
    os.close(screen)
    os.close(device)


@both_tools
def test_a_mistyped_flag_suggests_the_right_one(tool: str) -> None:
    run(tool, "--feilds=secret").fails(BAD_USAGE, "--feilds (", 'did you mean "--fields"?')
    assert "did you mean" not in run(tool, "--zzzzzzzz").fails(BAD_USAGE).stderr


@both_tools
def test_every_option_in_the_help_is_known_and_takes_a_value_if_it_shows_one(tool: str) -> None:
    text = run(tool, "--help-all").text
    options = re.findall(r"^ (?:-\w,|   ) (--[\w-]+)( '?[A-Z])?", text, re.M)
    assert len(options) > 15
    for name, value in options:
        word, says = (name, "needs a value") if value else (f"{name}=x", "takes no value")
        run(tool, word).fails(BAD_USAGE, f"{name} {says}")


@both_tools
def test_version_names_the_tool_and_the_project(tool: str) -> None:
    assert re.fullmatch(rf"{tool} \(avrokit\) \d+\.\d+\.\d+\n", run(tool, "--version").ok().text)


@both_tools
@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--nonsense", "option --nonsense"),
        ("-Z", "option -Z"),
        ("-n -1", "--limit"),
        ("-n 1x", "--limit"),
        ("--skip 99999999999999999999", "--skip"),
        ("-j 0", "--threads"),
        ("--to yaml", '"yaml"'),
        ("--from yaml", '"yaml"'),
        ("--bytes octal", "base64, hex or text"),
        ("--max-block 1X", "--max-block"),
        ("--max-block 0", "--max-block"),
        ("--max-block 99999999999G", "--max-block"),
    ],
)
def test_bad_usage_is_one_line_on_standard_error(tool: str, words: str, says: str) -> None:
    result = run(tool, *words.split()).fails(BAD_USAGE, says)
    assert result.stderr.startswith(f"{tool}: ") and result.stderr.count("\n") == 1
    assert not result.stdout


def test_a_tool_refuses_the_options_of_another() -> None:
    cat("--codec", "null").fails(BAD_USAGE, "option --codec")
    pack("--pretty").fails(BAD_USAGE, "option --pretty")


def test_options_may_follow_files_until_two_dashes() -> None:
    source = write("in.avro", build("int", [1, 2]))
    assert cat(source, "-n1", env={"POSIXLY_CORRECT": "1"}).ok().values == [1]
    assert cat("--", write("-n1", build("int", [3, 4]))).ok().values == [3, 4]


def test_an_input_that_cannot_be_read_is_an_io_failure() -> None:
    good = write("good.avro", build("int", [1]))
    assert cat(good, "none.avro").fails(IO_FAILED, "none.avro", "No such file").values == [1]
    pack(*ROW_FLAGS, "none.json").fails(IO_FAILED, "none.json", "No such file")
    os.mkdir("folder")
    cat("folder").fails(IO_FAILED, "folder", "directory")


def test_binary_goes_to_a_terminal_only_by_force(terminal: tuple[int, int]) -> None:
    screen, device = terminal
    pack(*ROW_FLAGS, stdout=device).fails(BAD_USAGE, "terminal", "--force")
    pack(*ROW_FLAGS, "--force", stdout=device).ok()
    assert os.read(screen, 4) == MAGIC


def test_cat_does_not_wait_for_a_container_from_a_terminal(terminal: tuple[int, int]) -> None:
    cat(stdin=terminal[1]).fails(BAD_USAGE, "--help")
