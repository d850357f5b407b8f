"""The README's tour, the translations of other tools' commands, and the manual's links."""

import re
import shutil
from pathlib import Path

import pytest

from support.shell import ROOT, shell

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_tour_prints_what_it_shows() -> None:
    shutil.copytree(ROOT / "examples", "examples")
    tour = "".join(re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.S))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", tour, re.M)
    assert steps
    for command, shown in steps:
        # A reader's shell has no pipefail, and a tool before -n 1 may end by SIGPIPE.
        result = shell(f"set +o pipefail; {command}")
        assert result.text + result.stderr == shown, command
        assert (result.status != 0) == bool(result.stderr), command


def test_the_translations_of_other_tools_commands_run() -> None:
    shell(
        """
        cp "$EXAMPLES/orders.avsc" a.avsc
        cp "$EXAMPLES/orders.jsonl" a.txt
        avro-pack -s a.avsc "$EXAMPLES/orders.jsonl" -o a.avro
        avro-cat --to avro-json a.avro -o a.json
        avro-schema show --to idl a.avsc -o a.avdl
        """,
        EXAMPLES=str(ROOT / "examples"),
    ).ok()
    page = (ROOT / "docs/other-tools.md").read_text()
    commands = re.findall(r"^\| `[^`]+` \| `([^`]+)`", page, re.M)
    assert len(commands) == page.count("\n| `") - page.count("` | avrokit |")
    for command in commands:
        shell(command.replace("\\|", "|")).ok()


def anchors_of(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_every_link_leads_somewhere(page: Path) -> None:
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)
