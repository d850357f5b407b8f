"""The C programs in examples/, built as their comments say, and the installed bridge."""

import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import avro.io
import avro.schema
import pytest

from support.tools import BIN, SANITIZED, TOOLS

EXAMPLES = Path(__file__).parents[2] / "examples"
ORDERS = (EXAMPLES / "orders.jsonl").read_text()

pytestmark = pytest.mark.skipif(SANITIZED, reason="only sanitized programs can link this build")


def shell(command: str) -> str:
    return subprocess.check_output(["bash", "-eo", "pipefail", "-c", command], text=True)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("prefix")
    subprocess.check_output(["cmake", "--install", BIN.parent, "--prefix", path])
    return path


@pytest.fixture(autouse=True)
def libraries(prefix: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    path = next(prefix.rglob("libavrokit.so")).parent
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(path / "pkgconfig"), prepend=os.pathsep)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(path), prepend=os.pathsep)
    return path


def run_example(name: str) -> str:
    """Runs the commands of its opening comment."""
    for file in f"{name}.c", "orders.avsc", "orders.jsonl":
        shutil.copy(EXAMPLES / file, file)
    shell("avro-pack -s orders.avsc orders.jsonl -o orders.avro")
    comment = Path(f"{name}.c").read_text().split("*/")[0]
    build, run = re.findall(r"^ \*     (.+)", comment, re.M)
    shell(build)
    return shell(run)


def test_every_example_has_a_test() -> None:
    assert [it.name for it in EXAMPLES.glob("*.c") if f"test_{it.stem}" not in globals()] == []


def test_print_records() -> None:
    assert run_example("print_records") == ORDERS


def test_read_fields() -> None:
    assert run_example("read_fields").splitlines() == [
        f"{it['id']}: {it['customer']} pays {it['total']} for {sum(x['qty'] for x in it['lines'])}"
        for it in map(json.loads, ORDERS.splitlines())
    ]


def test_write_records() -> None:
    run_example("write_records")
    same = {"placed": "2024-03-01T09:15:00.000Z", "customer": "Corner Café", "status": "PLACED"}
    assert list(map(json.loads, shell("avro-cat new.avro").splitlines())) == [
        {**same, "id": n, "total": "4.50", "coupon": None, "lines": [{"sku": "CUP", "qty": n}]}
        for n in (1, 2, 3)
    ]


def rabin(canonical_form: str) -> bytes:
    """The specification's algorithm, a bit at a time, in wire order."""
    state = empty = 0xC15D213AA4D7A795
    for byte in canonical_form.encode():
        state ^= byte
        for _ in range(8):
            state = state >> 1 ^ (empty if state & 1 else 0)
    return state.to_bytes(8, "little")


def test_one_message() -> None:
    fields = [{"name": "sensor", "type": "string"}, {"name": "celsius", "type": "double"}]
    schema = avro.schema.parse(json.dumps({"type": "record", "name": "Reading", "fields": fields}))
    body = io.BytesIO()
    reading = {"sensor": "attic", "celsius": 21.5}
    avro.io.DatumWriter(schema).write(reading, avro.io.BinaryEncoder(body))
    prefixes = b"\xc3\x01" + rabin(schema.canonical_form), b"\0" + (42).to_bytes(4, "big")
    expected = [f"{(it + body.getvalue()).hex()} 21.5" for it in prefixes]
    assert run_example("one_message").splitlines() == expected


def test_find_schema() -> None:
    printed = run_example("find_schema")
    assert printed == f"{shell('avro-fp orders.avsc').split()[0]} is shop.Order\n"


def test_with_avro_c() -> None:
    assert list(map(json.loads, run_example("with_avro_c").splitlines())) == [
        {**json.loads(it), "customer": "hidden"} for it in ORDERS.splitlines()
    ]


@pytest.mark.parametrize("compiler", ["cc -xc -std=c11", "c++ -xc++ -std=c++11"])
def test_the_bridge_serves_c_and_cpp(compiler: str) -> None:
    Path("user.c").write_text("#include <avrokit/avro_c.h>\nint main(void) { ak_bridge_free(0); }")
    flags = "-Wall -Wextra -Werror $(pkg-config --cflags --libs avrokit-avro-c)"
    assert shell(f"{compiler} user.c {flags} -o user && ./user") == ""


def test_the_bridge_exports_what_it_declares_and_no_more(prefix: Path, libraries: Path) -> None:
    header = (prefix / "include/avrokit/avro_c.h").read_text()
    declared = re.findall(r"^\w+ (ak_\w+)\(", header, re.M)
    symbols = shell(f"nm -Dj --defined-only '{libraries}/libavrokit-avro-c.so'")
    assert declared and sorted(symbols.split()) == sorted(declared)


def test_only_the_bridge_links_avro_c(prefix: Path, libraries: Path) -> None:
    bridge = libraries / "libavrokit-avro-c.so"
    files = [bridge, libraries / "libavrokit.so", *(prefix / "bin" / it for it in TOOLS)]
    assert [it for it in files if "[libavro.so" in shell(f"readelf -d '{it}'")] == [bridge]
