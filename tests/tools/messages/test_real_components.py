"""Java's single-object messages, Confluent's serializers, and Kafka through kcat."""

import json
from pathlib import Path
from typing import Any

import pytest

from messages.common import A_PRICE, A_TRIP, TRIP, WHOLE_TRIP, add_trip, every_flavour, price
from support import generate
from support.container import Container, build
from support.peers import Driver
from support.registry import Registry
from support.samples import ROW, row_json, rows
from support.schemas import Schema, inline, record
from support.shell import recipes, shell
from support.text import joined, lines
from support.tools import Result, cat, pack, write
from support.wire import confluent as confluent_messages
from support.wire import fingerprint

THEIRS = Path("theirs.avro")
HEX_IN, HEX_OUT = ("--in-framing", "hex"), ("--out-framing", "hex")


def unordered(texts: list[str]) -> list[object]:
    """Peers reorder maps. Numbers stay text, so that every digit and the sign of zero count."""
    return [json.loads(it, parse_float=lambda digits: ("real", digits)) for it in texts]


def assert_peer_saw(case: generate.Case) -> None:
    seen = Container(THEIRS.read_bytes()).values
    assert unordered(lines(case.schema, seen)) == unordered(case.lines())


@pytest.mark.parametrize("seed", range(15))
def test_single_object_messages_are_what_java_reads_and_writes(java: Driver, seed: int) -> None:
    case = generate.case(seed, 8)
    source = write("reference.avro", build(case.schema, case.values))
    ours = pack("--to", "soe", *HEX_OUT, source).ok().lines
    java.call("from_messages", schema=case.schema, messages=ours, target=THEIRS)
    assert_peer_saw(case)
    theirs = bytes.fromhex("".join(java.call("to_messages", source=source)))
    assert unordered(cat("--store", source, stdin=theirs).ok().lines) == unordered(case.lines())


CASES = {
    "bytes": generate.Case({"type": "bytes"}, [b"\x06abc", b"\0"]),
    "string": generate.Case({"type": "string"}, ["é", ""]),
    "decimal": generate.Case(price(2), [A_PRICE]),
    # Python's dates have a narrower range than Avro's, and its values forget their branch.
    **{f"random {i}": generate.case(i, 8, logical=False, any_union=False) for i in (1, 3, 4)},
}


@pytest.mark.parametrize("name", CASES)
def test_confluent_reads_what_pack_writes(confluent: Driver, registry: Registry, name: str) -> None:
    case = CASES[name]
    flags = ("--to", "confluent", "--subject", "t-value", "--register", "-r", registry.url)
    ours = pack("-s", inline(case.schema), *flags, *HEX_OUT, stdin=case.json()).ok().lines
    confluent.call(
        "deserialize", url=registry.url, topic="t", messages=ours, schema=case.schema, target=THEIRS
    )
    assert_peer_saw(case)


def read_from_confluent(
    confluent: Driver, url: str, case: generate.Case, schema: Schema, references: list[Any]
) -> Result:
    source = write("reference.avro", build(case.schema, case.values))
    theirs = confluent.call(
        "serialize", url=url, topic="a b/c", schema=schema, references=references, source=source
    )
    return cat("--from", "confluent", *HEX_IN, "-r", url, stdin=joined(theirs)).ok()


@pytest.mark.parametrize("name", CASES)
def test_cat_reads_what_confluent_writes(confluent: Driver, registry: Registry, name: str) -> None:
    case = CASES[name]
    result = read_from_confluent(confluent, registry.url, case, case.schema, [])
    assert unordered(result.lines) == unordered(case.lines())


@every_flavour
def test_confluents_references_are_followed(confluent: Driver, registry: Registry) -> None:
    references = [vars(it) for it in add_trip(registry).document.references]
    case = generate.Case(WHOLE_TRIP, [A_TRIP])
    assert read_from_confluent(confluent, registry.url, case, TRIP, references).values == [A_TRIP]


def test_the_manuals_recipes_go_through_kafka_and_back(broker: str, registry: Registry) -> None:
    schema = record("Order", id="long", note="string")
    values = [{"id": i, "note": "@@END\n\0" * (i % 4)} for i in range(300)]
    write("orders.avsc", inline(schema))
    write("orders.jsonl", joined(lines(schema, values)))
    consume, produce = recipes("messages.md", "Kafka, with kcat")
    places = {"BROKER": broker, "REGISTRY": registry.url}
    shell(produce, **places).ok()
    shell('echo key: | kcat -P -b "$BROKER" -t orders -K : -Z', **places).ok()
    # Partitions keep no order among themselves.
    expected = sorted([*lines(schema, values), "null"])
    assert sorted(shell(consume, **places).ok().lines) == expected
    # The broker holds plain Confluent messages, with nothing of the delimiter.
    sizes = shell("""kcat -C -b "$BROKER" -t orders -e -q -f '%S\\n'""", **places).ok().values
    assert sorted(sizes) == sorted([-1, *map(len, confluent_messages(1, schema, values))])


def test_the_manuals_first_example_makes_an_archive() -> None:
    write("orders.avsc", inline(ROW))
    write("orders.jsonl", row_json(3))
    (script,) = recipes("messages.md", "Messages")
    assert shell(script).ok().stdout == f"{fingerprint(ROW)}  orders.avsc\n".encode() + row_json(3)
    assert Container(Path("archive.avro").read_bytes()).values == rows(3)
