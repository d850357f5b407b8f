"""The build as it is installed, moved elsewhere, and packaged."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from support.tools import BIN, SANITIZED, TOOLS, write

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
PROGRAM = EXAMPLES / "print_records.c"

pytestmark = pytest.mark.skipif(SANITIZED, reason="only sanitized programs can link this build")


def output(*command: str | Path, **environment: str) -> str:
    return subprocess.check_output(command, text=True, env={**os.environ, **environment})


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    first = tmp_path_factory.mktemp("installed") / "first"
    output("cmake", "--install", BIN.parent, "--prefix", first)
    return first.rename(first.with_name("moved"))


def library_directory(prefix: Path) -> Path:
    return next(prefix.rglob("libavrokit.so")).parent


def check_main_job(prefix: Path, *programs: str | Path) -> None:
    text = EXAMPLES / "orders.jsonl"
    output(prefix / "bin/avro-pack", "-s", EXAMPLES / "orders.avsc", text, "-o", "orders.avro")
    for program in prefix / "bin/avro-cat", *programs:
        printed = output(program, "orders.avro", LD_LIBRARY_PATH=str(library_directory(prefix)))
        assert printed == text.read_text()


def link_with_pkg_config(prefix: Path) -> Path:
    path = str(library_directory(prefix) / "pkgconfig")
    flags = output("pkg-config", "--cflags", "--libs", "avrokit", PKG_CONFIG_PATH=path)
    output("cc", PROGRAM, *flags.split(), "-o", "program")
    return Path("program").resolve()


def test_a_program_links_through_pkg_config(prefix: Path) -> None:
    check_main_job(prefix, link_with_pkg_config(prefix))


def test_a_program_links_either_library_through_cmake(prefix: Path) -> None:
    lines = ["cmake_minimum_required(VERSION 3.21)", "project(user C)"]
    lines += ["find_package(avrokit 0.1 REQUIRED)"]
    for name in "avrokit", "static":
        lines += [f"add_executable({name} {PROGRAM})"]
        lines += [f"target_link_libraries({name} avrokit::{name})"]
    write("CMakeLists.txt", "\n".join(lines))
    output("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", "out")
    check_main_job(prefix, "out/avrokit", "out/static")
    assert "libavrokit" not in output("readelf", "-d", "out/static")


def test_the_library_exports_what_its_headers_declare_and_no_more(prefix: Path) -> None:
    headers = "".join(it.read_text() for it in (prefix / "include/avrokit").iterdir())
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


def test_the_debian_packages_hold_working_tools_and_library() -> None:
    output("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", Path.cwd())
    packages = {it.name.split("_")[0]: it for it in Path().glob("*.deb")}
    assert set(packages) == {"avrokit", "libavrokit0.1", "libavrokit-dev"}
    for name in "avrokit", "libavrokit0.1":
        depends = output("dpkg-deb", "--field", packages[name], "Depends")
        assert all(it in depends for it in ("libcurl4", "libjansson", "libsnappy"))
    for package in packages.values():
        output("dpkg-deb", "--extract", package, "root")
    prefix = Path("root/usr").resolve()
    check_main_job(prefix, link_with_pkg_config(prefix))
