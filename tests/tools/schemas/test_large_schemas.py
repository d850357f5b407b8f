"""Schemas whose size would show any work that is not linear, as memory or as a hang."""

import resource
from collections.abc import Callable

import pytest

from schemas.common import aliased, avro_schema, compat, through
from support.binary import long
from support.container import block, header
from support.schemas import Schema, array, enum, inline, record
from support.tools import BAD_DATA, SANITIZED, cat, write

MANY = range(10_000)
SMALL_MEMORY = {} if SANITIZED else {resource.RLIMIT_DATA: 400 << 20}


def wide_record(new: bool) -> Schema:
    return record("R", **{f"f{i}": "long" if new else "int" for i in MANY[:: -1 if new else 1]})


def renamed_branches(new: bool) -> Schema:
    return [aliased(record(f"New{i}"), f"Old{i}") if new else record(f"Old{i}") for i in MANY]


def reused_enum(new: bool) -> Schema:
    first = enum("E", *(f"S{i}" for i in MANY))
    return record("R", **{f"f{i}": ["E" if i else first] + ["null"] * new for i in MANY})


def doubling(new: bool) -> Schema:
    """2^100 ways down."""
    inner: Schema = record("T0", v="long" if new else "int")
    for i in range(100):
        inner = record(f"T{i + 1}", a=["null", inner], b=["null", f"T{i}"])
    return inner


def chain(new: bool) -> Schema:
    return [record(f"T{i}", v=["null", f"T{i - 1}" if i else ("int", "long")[new]]) for i in MANY]


@pytest.mark.parametrize(
    ("make", "zeros"),
    [
        (wide_record, 10_000),
        (renamed_branches, 1),
        (reused_enum, 20_000),
        (doubling, 2),
        (chain, 2),
    ],
)
def test_a_large_schema_compares_and_resolves(make: Callable[[bool], Schema], zeros: int) -> None:
    old, new = make(False), make(True)
    files = write("new.avsc", inline(new)), write("old.avsc", inline(old))
    avro_schema("compat", *files, rlimits=SMALL_MEMORY).ok()
    source = header(old) + block(1, bytes(zeros))
    assert len(cat(*through(new), "-j", 1, stdin=source, rlimits=SMALL_MEMORY).ok().lines) == 1


def test_empty_records_are_not_visited_one_by_one() -> None:
    empty: Schema = record("T0")
    for i in range(22):
        empty = record(f"T{i + 1}", a=empty, b=f"T{i}")
    writer = record("R", e=array(empty), n="int")
    reader = record("R", e=array(empty), n="double")
    source = header(writer) + block(1, long(10**6) + long(0) + long(1))
    flags = (*through(reader), "--skip", 1)
    assert not cat(*flags, "--rejects", "bad", stdin=source).ok().stdout


def test_a_chain_entered_from_its_far_end_is_a_limit_and_no_crash() -> None:
    old, new = (
        record("R", **{f"types{it}": (chain(it), {})}, last="T9999") for it in (False, True)
    )
    new["fields"][0]["default"] = old["fields"][0]["default"] = {"v": None}
    compat(new, old).fails(BAD_DATA, "limit")
    source = header(old) + block(1, bytes(3))
    cat(*through(new), "-j", 2, "--max-depth", 5, stdin=source).fails(BAD_DATA, "limit")
