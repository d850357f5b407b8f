"""What an installation holds. scripts/check-install runs it, and links programs to it."""

import re
import subprocess
from pathlib import Path

import pytest

from support.tools import BIN, SANITIZED, TOOLS

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(SANITIZED, reason="only sanitized programs can link this build")


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    directory = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", BIN.parent, "--prefix", directory)
    return directory


def library_directory(prefix: Path) -> Path:
    return next(prefix.rglob("libavrokit.so")).parent


def test_the_library_exports_what_its_headers_declare_and_no_more(prefix: Path) -> None:
    # The bridge is a library of its own.
    paths = [it for it in (prefix / "include/avrokit").iterdir() if it.name != "avro_c.h"]
    headers = "".join(it.read_text() for it in paths)
    declared = re.findall(r"^(?!static|typedef)\w[\w ]*[ *](ak_\w+)\(", headers, re.M)
    symbols = output("nm", "-Dj", "--defined-only", library_directory(prefix) / "libavrokit.so")
    assert sorted(symbols.split()) == sorted(declared)


@pytest.mark.parametrize("compiler", ["cc -xc -std=c11", "c++ -xc++ -std=c++11"])
def test_each_header_compiles_alone(prefix: Path, compiler: str) -> None:
    headers = sorted((prefix / "include/avrokit").iterdir())
    flags = ("-fsyntax-only", "-Wall", "-Wextra", "-Werror", f"-I{prefix}/include")
    assert headers and output(*compiler.split(), *flags, *headers) == ""


def test_nothing_installed_names_the_source_or_build_tree(prefix: Path) -> None:
    files = [it for it in prefix.rglob("*") if it.is_file()]
    assert {f"{tool}.1" for tool in TOOLS} <= {it.name for it in files}
    for tree in ROOT, BIN.parent:
        assert [it for it in files if bytes(tree) + b"/" in it.read_bytes()] == []
