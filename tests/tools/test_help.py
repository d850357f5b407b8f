"""Help, man pages and completions, which all come from one table of options."""

import re
import shutil
import subprocess

import pytest

from support.registry import Registry
from support.shell import ROOT, shell
from support.tools import BAD_USAGE, TOOLS, files_here, run, write

every_tool = pytest.mark.parametrize("tool", TOOLS)

# The files that the examples name.
SAMPLES = """
avro-pack -s orders.avsc orders.jsonl -o orders.avro
for copy in jan feb torn; do cp orders.avro $copy.avro; done
cp orders.avsc new.avsc
avro-cat --to csv orders.avro -o orders.csv
avro-schema register orders.avsc --subject orders-value -r "$REGISTRY"
avro2proto --print-proto orders.avro -o order.proto
avro2proto orders.avro -o orders.pb
avro2proto orders.avro -n 1 --out-framing none -o one.pb
to_topic=(--to confluent --out-framing len32 --register -r "$REGISTRY")
avro2proto orders.avro "${to_topic[@]}" --subject protobuf-value -o topic.pb
avro-pack orders.avro "${to_topic[@]}" --subject orders-value -o topic.bin
kcat() { cat topic.bin; }
"""


def options_of(tool: str) -> list[str]:
    return re.findall(r"^ (?:-\w,|   ) (--[\w-]+)", run(tool, "--help-all").ok().text, re.M)


def examples_of(tool: str) -> list[str]:
    *_, examples, _, _ = run(tool, "--help").ok().text.split("\n\n")
    assert examples.startswith(f"  {tool} ")
    return [it.removeprefix("  ") for it in examples.splitlines()]


def generated(tool: str, what: str) -> str:
    return run(tool, "--generate", what).ok().text


@every_tool
def test_help_fits_a_screen_and_leads_with_examples(tool: str) -> None:
    result = run(tool, "--help").ok()
    assert result.text.startswith(f"Usage: {tool} ")
    assert len(result.lines) <= 24
    assert max(map(len, result.lines + run(tool, "--help-all").ok().lines)) <= 80
    assert result.text.index(f"\n  {tool} ") < result.text.index("\n     --")
    assert run(tool, "-h").ok().text == result.text


@every_tool
def test_the_man_page_is_valid_and_has_every_example_and_option(tool: str) -> None:
    command = ["groff", "-man", "-Tutf8", "-P-cbou", "-ww", "-rLL=78n"]
    page = subprocess.run(
        command, input=generated(tool, "man"), capture_output=True, text=True, check=True
    )
    assert page.stderr == ""
    assert max(map(len, page.stdout.splitlines())) <= 78
    assert "\N{HYPHEN}" not in page.stdout
    assert all(it in page.stdout for it in examples_of(tool) + options_of(tool))
    assert ("SCHEMA_REGISTRY_URL" in page.stdout) == ("--registry" in options_of(tool))
    assert all(f"{it}(1)" in page.stdout for it in TOOLS)
    (manual,) = re.findall(r"[\w-]+\.md", page.stdout)
    assert tool in (ROOT / "docs" / manual).read_text()


@every_tool
def test_the_examples_run(tool: str, registry: Registry) -> None:
    for name in ("orders.avsc", "orders.jsonl"):
        shutil.copy(ROOT / "examples" / name, name)
    shell(SAMPLES + "\n".join(examples_of(tool)), REGISTRY=registry.url, BROKER="none").ok()


def bash_offers(tool: str, *words: str) -> list[str]:
    """For the last word. "FILES" stands for bash's own file names, its answer to no offer."""
    call = f"""
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) otherwise=FILES
        compopt() {{ otherwise=; }}
        _complete_{tool} {tool} "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]:-$otherwise}}"
    """
    command = ["bash", "-c", generated(tool, "bash") + call, "-", tool, *words]
    return subprocess.check_output(command, text=True).split()


@every_tool
def test_bash_completes_options_and_their_choices(tool: str) -> None:
    assert bash_offers(tool, "--") == options_of(tool)
    assert bash_offers(tool, "--generate", "") == ["man", "bash", "zsh"]
    assert bash_offers(tool, "--generate", "=", "z") == ["zsh"]
    assert bash_offers(tool, "file", "or") == bash_offers(tool, "-o", "") == ["FILES"]
    assert bash_offers(tool, "--max-depth", "") == []


@pytest.mark.parametrize("flag", ["--codec", "--in-framing", "--date-format"])
def test_the_usual_values_of_a_free_option_are_offered_and_taken(flag: str) -> None:
    values = bash_offers("avro-pack", flag, "")
    assert len(values) >= 5 and "FILES" not in values
    for value in values:
        assert run("avro-pack", flag, value, "-s", '"int"', "--from", "soe").status == 0


@every_tool
def test_zsh_is_given_every_option(tool: str) -> None:
    write("completion", generated(tool, "zsh"))
    script = '_arguments() { print -rl -- "$@" }; source ./completion'
    specs = subprocess.check_output(["zsh", "-fc", script], text=True)
    spec = r"^\*?(--[\w-]+)=?\[(?:[^][:\\]|\\.)+\](?::[\w-]+:.+)?$"
    assert re.findall(spec, specs, re.M) == options_of(tool)


@pytest.mark.parametrize(
    ("command", "ending"),
    [
        ("avro-cat --prety", 'did you mean "--pretty"?'),
        ("avro-cat --pr", 'did you mean "--pretty", "--print-schema" or "--print-meta"?'),
        ("avro-cat --csv", 'did you mean "--to csv"?'),
        ("avro-pack --raw", 'did you mean "--from raw" or "--to raw"?'),
        ("avro-cat --head=3", 'did you mean "--limit"?'),
        ("avro-pack --schema-file", 'did you mean "--schema"?'),
        ("avro-cat --codec", "avro-pack has it"),
        ("avro-cat --zip", "lists them)"),
        ("avro-cat --=", "lists them)"),
        ("avro-cat -pretty", "-pretty needs two dashes: --pretty"),
        ("avro-pack -output=secret", "-output needs two dashes: --output"),
        ("avro-schema shwo", 'did you mean "show"?'),
    ],
)
def test_a_mistake_gets_advice_that_fits(command: str, ending: str) -> None:
    assert run(*command.split()).fails(BAD_USAGE).stderr.endswith(ending + "\n")
    assert files_here() == []


def test_a_value_or_a_file_may_look_like_an_option_with_one_dash() -> None:
    run("avro-pack", "-o", "-count", stdin="1").ok()
    assert run("avro-cat", "--", "-count").ok().values == [1]
