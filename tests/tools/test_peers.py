"""Both directions against avro-c, Apache's Python package, fastavro and Java."""

import json
import math
from pathlib import Path
from typing import Any

import pytest

from support import generate, schemas
from support.codecs import CODECS
from support.container import Container, build
from support.generate import Case
from support.peers import AvroC, Driver, Peer
from support.samples import ROW, ROW_FLAGS, row_json, rows
from support.schemas import Branch, decimal, inline, record, temporal
from support.text import joined, lines
from support.tools import cat, pack, write

PEER_CODECS = {
    "avro_c": ("null", "deflate", "snappy"),
    "apache_python": ("null", "deflate", "bzip2"),
    "fastavro": CODECS,
    "java": CODECS,
}
every_peer_and_codec = pytest.mark.parametrize(
    ("peer", "codec"),
    [(peer, codec) for peer, codecs in PEER_CODECS.items() for codec in codecs],
    indirect=["peer"],
)
OURS, THEIRS = Path("ours.avro"), Path("theirs.avro")


@pytest.fixture
def cases(request: pytest.FixtureRequest, codec: str) -> list[Case]:
    """Random cases, within what each peer can hold in memory with no loss."""
    name = request.node.callspec.params["peer"]
    features = {
        "logical": name == "java",  # Python's dates have a narrower range than Avro's,
        "any_union": name in ("java", "avro_c"),  # and its values forget their branch.
        "empty_records": name != "avro_c",  # It cannot allocate an array of them.
    }
    first = 100 * CODECS.index(codec)
    return [generate.case(seed, 8, **features) for seed in range(first, first + 6)]


def unordered(texts: list[str]) -> list[object]:
    """Peers reorder maps. Numbers stay text, so that every digit and the sign of zero count."""
    return [json.loads(it, parse_float=lambda digits: ("real", digits)) for it in texts]


@every_peer_and_codec
def test_peers_read_what_pack_writes(peer: Peer, codec: str, cases: list[Case]) -> None:
    for case in cases:
        flags = ("-s", inline(case.schema), "--codec", codec, "--block-size", 1000)
        peer.copy(write(OURS.name, pack(*flags, stdin=case.json()).ok().stdout), THEIRS, "null")
        seen = Container(THEIRS.read_bytes()).values
        assert unordered(lines(case.schema, seen)) == unordered(case.lines())


@every_peer_and_codec
def test_cat_reads_what_peers_write(peer: Peer, codec: str, cases: list[Case]) -> None:
    for case in cases:
        peer.copy(write("reference.avro", build(case.schema, case.values)), THEIRS, codec)
        assert Container(THEIRS.read_bytes()).codec == codec
        assert unordered(cat(THEIRS).ok().lines) == unordered(case.lines())


@pytest.mark.parametrize("peer", PEER_CODECS, indirect=True)
def test_peers_read_full_blocks_and_user_metadata(peer: Peer) -> None:
    pack(*ROW_FLAGS, "--codec", "deflate", "--meta", "k=v", "-o", OURS, stdin=row_json(15000)).ok()
    peer.copy(OURS, THEIRS, "deflate")
    assert cat(THEIRS).ok().stdout == row_json(15000)


def test_avrocat_prints_what_pack_writes_by_default(avro_c: AvroC) -> None:
    pack("-s", inline(ROW), "-o", OURS, stdin=row_json(5)).ok()
    assert list(map(json.loads, avro_c.run("avrocat", OURS).splitlines())) == rows(5)


def with_ordinary_reals(value: Any) -> Any:
    """Java cannot read the NaN and infinities that it prints, and prints a float's -0.0 as 0.0."""
    match value:
        case float():
            return value if value and math.isfinite(value) else 0.0
        case Branch(position, inner):
            return Branch(position, with_ordinary_reals(inner))
        case list():
            return list(map(with_ordinary_reals, value))
        case dict():
            return {key: with_ordinary_reals(it) for key, it in value.items()}
    return value


@pytest.mark.parametrize("kind", ["float", "double"])
def test_nan_and_infinities_are_spelled_as_java_spells_them(java: Driver, kind: str) -> None:
    source = write("reference.avro", build(kind, [math.nan, math.inf, -math.inf]))
    assert cat("--to", "avro-json", source).ok().lines == java.call("to_json", source=source)


@pytest.mark.parametrize("seed", range(30))
def test_avro_json_is_what_java_reads_and_writes(java: Driver, seed: int) -> None:
    drawn = generate.case(seed, 8)
    case = Case(drawn.schema, with_ordinary_reals(drawn.values))
    source = write("reference.avro", build(case.schema, case.values))
    ours = cat("--to", "avro-json", source).ok().lines
    java.call("from_json", schema=case.schema, lines=ours, target=THEIRS)
    theirs = joined(java.call("to_json", source=source))
    made = pack("-s", source, "--from", "avro-json", stdin=theirs).ok().stdout
    for data in THEIRS.read_bytes(), made:
        assert unordered(lines(case.schema, Container(data).values)) == unordered(case.lines())


ID = "123e4567-e89b-12d3-a456-426614174000"
# A type, its plain JSON (which is how Java prints it too), and how Python prints it if both
# Python peers know the type.
MEANINGS: dict[str, tuple[schemas.Schema, str, str | None]] = {
    "decimal": (decimal(30, 4), "-12345678901234567890.1230", "-12345678901234567890.1230"),
    "fixed_decimal": (decimal(9, 2, 8), "-1.28", "-1.28"),
    "big_decimal": (schemas.BIG_DECIMAL, "-12345678901234567890.120", None),
    "uuid": (schemas.UUID, ID, ID),
    "fixed_uuid": (schemas.FIXED_UUID, ID, None),
    "date": (temporal("date"), "1582-10-10", "1582-10-10"),
    "time_millis": (temporal("time-millis"), "12:34:56.007", "12:34:56.007000"),
    "time_micros": (temporal("time-micros"), "23:59:59.999999", "23:59:59.999999"),
    "millis": (
        temporal("timestamp-millis"),
        "1969-12-31T23:59:59.999Z",
        "1969-12-31 23:59:59.999000+00:00",
    ),
    "micros": (
        temporal("timestamp-micros"),
        "2024-02-29T01:02:03.000004Z",
        "2024-02-29 01:02:03.000004+00:00",
    ),
    "nanos": (temporal("timestamp-nanos"), "2024-02-29T01:02:03.000000004Z", None),
    "local_millis": (temporal("local-timestamp-millis"), "1900-03-01T01:02:03.004", None),
    "local_micros": (temporal("local-timestamp-micros"), "2024-02-29T01:02:03.000004", None),
    "local_nanos": (temporal("local-timestamp-nanos"), "2024-02-29T01:02:03.000000004", None),
}


@pytest.mark.parametrize("peer", ["apache_python", "fastavro", "java"], indirect=True)
def test_logical_types_mean_the_same_to_peers(peer: Driver, request: pytest.FixtureRequest) -> None:
    in_java = request.node.callspec.params["peer"] == "java"
    known = {name: it for name, it in MEANINGS.items() if in_java or it[2]}
    schema = record("Meanings", **{name: ["null", it[0]] for name, it in known.items()})
    value = {name: it[1] for name, it in known.items()}
    pack("-s", inline(schema), "--codec", "deflate", "-o", OURS, stdin=json.dumps(value)).ok()
    expected = value if in_java else {name: it[2] for name, it in known.items()}
    assert peer.call("show", source=OURS) == [expected]
    peer.copy(OURS, THEIRS, "null")
    assert cat(THEIRS).ok().values == [value]
