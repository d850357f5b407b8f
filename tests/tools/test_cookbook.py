"""The recipes of docs/cookbook.md, as they stand there."""

import json
import os
import pwd
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from support.container import Container
from support.registry import Registry
from support.schemas import decimal, inline, record, temporal
from support.server import Reply, Server
from support.shell import ROOT, recipes, shell
from support.tools import PATIENCE_SECONDS, cat, pack, write

ORDERS = [json.loads(it) for it in (ROOT / "examples/orders.jsonl").read_text().splitlines()]


def under(heading: str) -> list[str]:
    return recipes("cookbook.md", heading)


def records_of(*paths: str | Path) -> list[Any]:
    return cat(*paths).ok().values


@pytest.fixture(autouse=True)
def _examples(_own_directory: None) -> None:
    for name in ("orders.avsc", "orders.jsonl"):
        shutil.copy(ROOT / "examples" / name, name)
    pack("-s", "orders.avsc", "orders.jsonl", "-o", "orders.avro").ok()


def test_a_first_look() -> None:
    (look,) = under("A first look")
    assert [it.split()[0] for it in shell(look).ok().lines[2:]] == ["1002", "1005"]


def test_jq() -> None:
    add, change, flatten = under("jq")
    assert shell(add).ok().values == [7]
    shell(change).ok()
    assert records_of("changed.avro") == [it | {"coupon": it["coupon"] or "NONE"} for it in ORDERS]
    shell(flatten).ok()
    items = [{"id": it["id"], **line} for it in ORDERS for line in it["lines"]]
    assert records_of("lines.avro") == items


def test_kafka(broker: str, registry: Registry) -> None:
    fill, search, archive = under("Kafka")
    places = {"BROKER": broker, "REGISTRY": registry.url}
    shell(fill, **places).ok()
    # Partitions keep no order among themselves.
    assert sorted(it["id"] for it in shell(search, **places).ok().values) == [1002, 1004]
    shell(archive, **places).ok()
    assert sorted(records_of("topic.avro"), key=lambda it: it["id"]) == ORDERS


def test_curl() -> None:
    keep, send, download = under("curl")
    with Server() as api:
        api.fail(Reply(200, Path("orders.avro").read_bytes()), on="/orders.avro")
        api.fail(Reply(200, json.dumps({"items": ORDERS}).encode()), times=1, on="/orders")
        api.fail(Reply(200), on="/import")
        shell(keep, API=api.origin).ok()
        assert shell(keep, API=api.origin).status != 0
        assert records_of("fetched.avro") == ORDERS
        shell(send, API=api.origin).ok()
        sent = [json.loads(it) for it in api.requests[-1].body.splitlines()]
        assert sent == [it for it in ORDERS if it["coupon"]]
        assert shell(download, API=api.origin).ok().values == [len(ORDERS)]


def test_files_for_spark_and_bigquery() -> None:
    roll, convert = under("Files for Spark and BigQuery")
    assert shell(roll).status == 0
    (part,) = Path("export").glob("*.avro")
    assert Container(part.read_bytes()).codec == "snappy"
    assert records_of(part) == ORDERS
    write(
        "event.proto",
        'syntax = "proto3"; import "google/protobuf/timestamp.proto";'
        "message Event { google.protobuf.Timestamp at = 1; Event cause = 2; }",
    )
    write("events.pb", bytes.fromhex("06 0a02083c 1200"))
    shell(convert).ok()
    assert records_of("events.avro") == [{"at": "1970-01-01T00:01:00.000000Z", "cause": ""}]


@pytest.fixture(scope="module")
def postgres() -> Iterator[None]:
    """Debian's server, on a Unix socket alone. The environment leads psql there."""
    if not os.environ.get("AVROKIT_PEERS"):
        pytest.skip("not tested against PostgreSQL: AVROKIT_PEERS is not set")
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    assert found, "AVROKIT_PEERS is set, but PostgreSQL is not installed"
    # It refuses to run as root, and no other user can enter pytest's directories.
    owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
    account: dict[str, Any] = (
        {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []} if owner else {}
    )
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:

        def control(program: str, *arguments: str) -> None:
            command = [found[-1].with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=home, check=True, timeout=PATIENCE_SECONDS, **account)

        if owner:
            os.chown(home, owner.pw_uid, owner.pw_gid)
        for name in [it for it in os.environ if it.startswith("PG")]:
            patch.delenv(name)
        # A zone with a half hour, so that exported timestamps have an offset to get right.
        settings = {"HOST": home, "USER": "cook", "DATABASE": "postgres", "TZ": "Asia/Kolkata"}
        for name, value in (settings | {"CLIENTENCODING": "UTF8"}).items():
            patch.setenv(f"PG{name}", value)
        patch.setenv("PSQLRC", os.devnull)
        control("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-A", "trust", "-U", "cook")
        control("pg_ctl", "-l", "log", "-o", f"-F -h '' -k '{home}'", "start")
        try:
            yield
        finally:
            control("pg_ctl", "-m", "immediate", "stop")


def query(sql: str) -> list[str]:
    return shell('psql -qAtc "$SQL"', SQL=sql).ok().lines


@pytest.mark.usefixtures("postgres")
def test_copy_gives_back_what_it_was_given() -> None:
    texts = [None, "", " ", "=1+1", "'=1", 'a "b",\r\nc', "\\.", "NULL", "\\N", "é😀"]
    totals = ["0.00", "-0.01", "9999999.99", "-9999999.99", "0.10"]
    times = ["1969-12-31T23:59:59.999Z", "2024-02-29T18:30:00.000Z", "9000-01-01T00:00:00.120Z"]
    orders = [
        ORDERS[i % 5]
        | {"id": 2**63 - 20 + i, "placed": times[i % 3], "total": totals[i % 5]}
        | {"customer": text or "", "coupon": text}
        for i, text in enumerate(texts)
    ]
    pack("-s", "orders.avsc", "-o", "orders.avro", stdin=json.dumps(orders)).ok()
    for recipe in under("PostgreSQL"):
        shell(recipe).ok()
    assert records_of("exported.avro") == orders
    # Two mistakes that cancel out would pass the trip, so ask the server what it holds.
    assert query("SELECT count(*) - count(coupon), sum(total) FROM orders") == ["1|0.18"]
    assert query("SELECT count(*) FROM orders WHERE coupon IN ('', '=1+1')") == ["2"]
    assert query("SELECT extract(epoch FROM min(placed)) FROM orders") == ["-0.001000"]


@pytest.mark.usefixtures("postgres")
def test_postgresqls_own_spellings_are_read() -> None:
    columns = {
        "yes": ("true", "boolean", True),
        "no": ("false", "boolean", False),
        "nan": ("'NaN'::float8", "double", "NaN"),
        "low": ("'-Infinity'::float8", "double", "-Infinity"),
        "day": ("date '2024-02-29'", temporal("date"), "2024-02-29"),
        "noon": ("time '12:00:00.5'", temporal("time-micros"), "12:00:00.500000"),
        "wide": ("1e28::numeric(38, 2)", decimal(38, 2), f"{10**28}.00"),
        "utc": (
            "timestamptz '2024-01-01 00:00Z'",
            temporal("timestamp-millis"),
            "2024-01-01T00:00:00.000Z",
        ),
    }
    schema = record("Row", **{name: it[1] for name, it in columns.items()})
    select = ", ".join(f"{it[0]} AS {name}" for name, it in columns.items())
    rows = query(f"SET timezone = UTC; COPY (SELECT {select}) TO STDOUT (FORMAT csv, HEADER)")
    packed = pack("--from", "csv-exact", "-s", inline(schema), stdin="\n".join(rows)).ok().stdout
    assert cat(stdin=packed).ok().values == [{name: it[2] for name, it in columns.items()}]
