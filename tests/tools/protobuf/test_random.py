"""Random messages of random types, judged by Google's runtime, and random Avro schemas."""

from pathlib import Path
from random import Random
from typing import Any

import pytest

from protobuf.common import printed_proto, to_avro, to_messages
from support import generate
from support.binary import exact
from support.container import Container, build
from support.google_runtime import MessageType, Runtime, describe
from support.peers import Peer
from support.protos import FIRST_LINES, random_file
from support.schemas import parse
from support.tools import write

every_syntax = pytest.mark.parametrize("syntax", FIRST_LINES)


def random_type(google: Runtime, syntax: str, seed: int) -> MessageType:
    file = random_file(seed, syntax)
    return google.compile(write("m.proto", file.text), file.root)


def described(avro: bytes) -> list[Any]:
    container = Container(avro)
    type_ = parse(container.schema)
    return [describe(type_, it) for it in container.values]


def assert_same_but_for_order(kind: MessageType, ours: list[bytes], theirs: list[bytes]) -> None:
    assert kind.read(ours) == kind.read(theirs)
    # Readers forgive the wrong packing, or a zero that should have been left out.
    assert list(map(sorted, ours)) == list(map(sorted, theirs))


@every_syntax
@pytest.mark.parametrize("seed", range(12))
def test_messages_go_there_and_back(google: Runtime, syntax: str, seed: int) -> None:
    kind = random_type(google, syntax, seed)
    messages = kind.generate(seed, 8)
    avro = to_avro(kind.flags, *messages)
    assert described(avro) == kind.read(messages)
    assert_same_but_for_order(kind, to_messages(avro), messages)
    assert to_messages(avro, *kind.flags) == to_messages(avro)


@every_syntax
@pytest.mark.parametrize("seed", range(100, 108))
def test_fields_may_be_shuffled_repeated_and_split(google: Runtime, syntax: str, seed: int) -> None:
    kind = random_type(google, syntax, seed)
    plain = kind.generate(seed, 6)
    # Messages side by side are one message, in which the fields repeat.
    messages = kind.scramble(seed, [plain[i - 1] + plain[i] for i in range(len(plain))])
    avro, expected = to_avro(kind.flags, *messages), kind.read(messages)
    assert described(avro) == expected
    assert kind.read(to_messages(avro)) == expected


@every_syntax
@pytest.mark.parametrize("seed", range(200, 204))
def test_other_mappings_lose_nothing(google: Runtime, syntax: str, seed: int) -> None:
    kind = random_type(google, syntax, seed)
    messages = kind.generate(seed, 6)
    avro = to_avro((*kind.flags, "--recursion", "bytes", "--unknown", "keep"), *messages)
    assert_same_but_for_order(kind, to_messages(avro), messages)


@every_syntax
@pytest.mark.parametrize("seed", range(300, 308))
def test_the_printed_proto_means_the_same(google: Runtime, syntax: str, seed: int) -> None:
    kind = random_type(google, syntax, seed)
    messages = kind.generate(seed, 6)
    avro = to_avro(kind.flags, *messages)
    again = google.compile(printed_proto(avro), kind.name)
    assert to_messages(to_avro(again.flags, *messages)) == to_messages(avro)


@pytest.mark.parametrize("peer", ["fastavro", "java"], indirect=True)
@pytest.mark.parametrize("syntax", ["proto2", "proto3"])
def test_peers_read_what_proto2avro_writes(peer: Peer, google: Runtime, syntax: str) -> None:
    for seed in range(400, 405):
        kind = random_type(google, syntax, seed)
        messages = kind.generate(seed, 4)
        peer.copy(write("ours.avro", to_avro(kind.flags, *messages)), Path("theirs.avro"), "null")
        theirs = Path("theirs.avro").read_bytes()
        assert described(theirs) == kind.read(messages)
        assert kind.read(to_messages(theirs)) == kind.read(messages)


@pytest.mark.parametrize("seed", range(40))
def test_any_avro_schema_goes_there_and_back(seed: int) -> None:
    case = generate.case(seed, 8)
    avro = build(case.schema, case.values, odd=Random(seed))
    flags = ("--proto", printed_proto(avro), "-s", write("original.avro", avro))
    assert exact(Container(to_avro(flags, *to_messages(avro))).values) == exact(case.values)
