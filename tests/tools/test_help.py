"""Help, man pages and completions, which all come from one table of options."""

import re
import subprocess

import pytest

from support.tools import TOOLS, run, write

pytestmark = pytest.mark.parametrize("tool", TOOLS)


def options_of(tool: str) -> list[str]:
    return re.findall(r"^ (?:-\w,|   ) (--[\w-]+)", run(tool, "--help-all").ok().text, re.M)


def generated(tool: str, what: str) -> str:
    return run(tool, "--generate", what).ok().text


def test_help_fits_a_screen_and_leads_with_examples(tool: str) -> None:
    result = run(tool, "--help").ok()
    assert result.text.startswith(f"Usage: {tool} ")
    assert len(result.lines) <= 24
    assert result.text.index(f"\n  {tool} ") < result.text.index("\n     --")
    assert run(tool, "-h").ok().text == result.text


def test_the_man_page_is_valid_and_has_every_example_and_option(tool: str) -> None:
    command = ["groff", "-man", "-Tutf8", "-P-cbou", "-ww", "-rLL=120n"]
    page = subprocess.run(
        command, input=generated(tool, "man"), capture_output=True, text=True, check=True
    )
    assert page.stderr == ""
    examples = re.findall(rf"^  ({tool} .*)", run(tool, "--help").text, re.M)
    assert examples and all(it in page.stdout for it in examples + options_of(tool))


def test_bash_completes_options_and_their_choices(tool: str) -> None:
    def complete(before: str, word: str) -> list[str]:
        call = f'_complete_{tool} {tool} "$1" "$2"; echo "${{COMPREPLY[@]}}"'
        script = generated(tool, "bash") + call
        return subprocess.check_output(["bash", "-c", script, "-", word, before], text=True).split()

    assert complete(tool, "--") == options_of(tool)
    assert complete("--generate", "") == ["man", "bash", "zsh"]
    assert complete("file", "or") == []


def test_zsh_is_given_every_option(tool: str) -> None:
    write("completion", generated(tool, "zsh"))
    script = '_arguments() { print -rl -- "$@" }; source ./completion'
    specs = subprocess.check_output(["zsh", "-fc", script], text=True)
    spec = r"^\*?(--[\w-]+)=?\[(?:[^][:\\]|\\.)+\](?::[\w-]+:.+)?$"
    assert re.findall(spec, specs, re.M) == options_of(tool)
