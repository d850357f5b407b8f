"""Schemas found in files, and the rule that a fingerprint has one meaning."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import pytest

from messages.common import (
    A_PRICE,
    A_TRIP,
    ANN,
    PLACE,
    POINT,
    TRIP,
    USER,
    WHOLE_TRIP,
    numbered,
    price,
    store,
)
from support.container import Container, build
from support.samples import ROW, rows
from support.schemas import Schema, enum, inline, record, temporal
from support.tools import BAD_DATA, IO_FAILED, Result, cat, fp, pack, write
from support.wire import canonical, fingerprint, soe

A_ROW = soe(ROW, rows(1))[0]


def add_at_once(schemas: list[Schema]) -> list[Result]:
    with ThreadPoolExecutor(len(schemas)) as pool:
        return list(pool.map(lambda it: fp("--add", "--store", "a/b", inline(it)), schemas))


def test_a_store_is_a_file_a_container_or_a_directory_of_any_depth() -> None:
    store({"a/b/row": ROW})
    for path in "store", "store/", "store/a/b/row.avsc", write("old.avro", build(ROW, [])):
        assert cat("--store", path, stdin=A_ROW).ok().values == rows(1)


def test_stores_add_up_from_flags_or_else_the_environment() -> None:
    flags = store({"row": ROW}, "one") + store({"user": USER}, "two")
    stream, both = A_ROW + soe(USER, [ANN])[0], [*rows(1), ANN]
    assert cat(*flags, stdin=stream).ok().values == both
    assert cat(*flags[:2], "-s", inline(USER), stdin=stream).ok().values == both
    listed = {"AVROKIT_STORE": "one::two"}
    assert cat(stdin=stream, env=listed).ok().values == both
    cat(*flags[:2], stdin=stream, env=listed).fails(BAD_DATA, fingerprint(USER))


@pytest.mark.parametrize("linked", ["file", "directory"])
def test_a_store_follows_links(linked: str) -> None:
    store({"row": ROW}, "real")
    os.mkdir("store")
    os.symlink(".", "store/loop")
    if linked == "file":
        os.symlink("../real/row.avsc", "store/row.avsc")
    else:
        os.symlink("../real", "store/inner")
    assert cat("--store", "store", stdin=A_ROW).ok().values == rows(1)


def test_an_unknown_fingerprint_says_which_and_where_it_was_looked_for() -> None:
    flags = store({"user": USER}, "one") + store({"price": price(2)}, "two")
    cat(*flags, "-s", write("point.avsc", inline(POINT)), stdin=A_ROW).fails(
        BAD_DATA, f"unknown fingerprint {fingerprint(ROW)}", "store one", "store two", "point.avsc"
    )
    cat(stdin=A_ROW).fails(BAD_DATA, fingerprint(ROW), "--store")


def test_a_bad_file_in_a_directory_is_named_only_if_the_search_fails() -> None:
    flags = store({"row": ROW})
    broken = write("store/broken.avsc", '{"type":')
    assert cat(*flags, stdin=A_ROW).ok().values == rows(1)
    fp(*flags, "--resolve", fingerprint(USER)).fails(BAD_DATA, str(broken))
    cat(*flags, "--store", broken, stdin=A_ROW).fails(BAD_DATA, str(broken))


def test_a_missing_store_is_a_failure_of_input() -> None:
    cat("--store", "absent", stdin=A_ROW).fails(IO_FAILED, "absent")


def test_files_use_each_others_types_in_any_order() -> None:
    flags = store({"a": TRIP, "b/place": PLACE, "c": POINT})
    message = soe(WHOLE_TRIP, [A_TRIP])[0]
    archive = Container(pack(*flags, stdin=message).ok().stdout)
    assert (canonical(archive.schema), archive.values) == (canonical(WHOLE_TRIP), [A_TRIP])
    made = pack(*flags, "-s", "store/a.avsc", "--to", "soe", stdin=json.dumps(A_TRIP))
    assert made.ok().stdout == message
    assert fp(*flags, "--canonical", "store/a.avsc").ok().lines == [canonical(WHOLE_TRIP)]


def test_files_may_use_each_other_in_a_circle() -> None:
    flags = store({"a": record("A", b=["null", "B"]), "b": record("B", a=["null", "A"])})
    whole = record("A", b=["null", record("B", a=["null", "A"])])
    found = fp(*flags, "--resolve", fingerprint(whole), "--canonical")
    assert found.ok().lines == [canonical(whole)]


def test_a_file_that_lists_types_offers_each() -> None:
    flags = store({"all": [POINT, PLACE, TRIP]})
    assert cat(*flags, stdin=soe(WHOLE_TRIP, [A_TRIP])[0]).ok().values == [A_TRIP]


TAGS = [enum("Tag", "A"), enum("Tag", "A", "B")]
USES_TWO = {"tag0": TAGS[0], "tag1": TAGS[1], "order": record("Order", p="Price", t="Tag")}


def test_every_mix_of_versions_of_used_types_is_found() -> None:
    prices = [price(2), record("Price", amount="long")]
    flags = store({**USES_TWO, "price0": prices[0], "price1": prices[1]})
    for one, tag in product(prices, TAGS):
        fp(*flags, "--resolve", fingerprint(record("Order", p=one, t=tag))).ok()


def test_two_meanings_of_a_used_type_are_refused_beside_another_with_versions() -> None:
    flags = store({**USES_TWO, "price0": price(2), "price1": price(4)})
    message = soe(record("Order", p=price(4), t=TAGS[0]), [{"p": A_PRICE, "t": "A"}])[0]
    cat(*flags, stdin=message).fails(BAD_DATA, "scale")


def test_a_schema_to_write_with_may_not_use_a_type_that_has_versions() -> None:
    flags = store({"a": TAGS[0], "b": TAGS[1]})
    pack(*flags, "-s", inline(record("R", t="Tag")), stdin='{"t":"A"}').fails(BAD_DATA, "Tag")


@pytest.mark.parametrize("exists", [True, False], ids=["old store", "new store"])
def test_add_writes_a_whole_schema_under_its_fingerprint(exists: bool) -> None:
    if exists:
        os.makedirs("new/store")
    flags = store({"place": PLACE, "point": POINT}, "parts")
    source = write("trip.avsc", inline({**TRIP, "doc": "kept"}))
    for _ in range(2):
        added = fp("--add", "--store", "new/store", *flags, source)
        assert added.ok().lines == [f"{fingerprint(WHOLE_TRIP)}  trip.avsc"]
        assert os.listdir("new/store") == [f"{fingerprint(WHOLE_TRIP)}.avsc"]
    (found,) = fp("--store", "new/store", "--resolve", fingerprint(WHOLE_TRIP)).ok().values
    assert (canonical(found), found["doc"]) == (canonical(WHOLE_TRIP), "kept")


def test_resolve_takes_either_spelling_and_keeps_logical_types() -> None:
    flags, wire = store({"price": price(2)}), fingerprint(price(2))
    number = int.from_bytes(bytes.fromhex(wire), "little", signed=True)
    assert fp(*flags, "--resolve", wire.upper()).ok().values == [price(2)]
    assert fp(*flags, "--decimal", "--resolve", number).ok().values == [price(2)]


def test_a_file_named_for_another_fingerprint_is_not_opened() -> None:
    fp("--add", "--store", "store", inline(ROW)).ok()
    os.mkfifo(f"store/{fingerprint(USER)}.avsc")  # Reading it would never end.
    assert cat("--store", "store", stdin=A_ROW).ok().values == rows(1)


def test_a_files_name_is_not_taken_on_trust() -> None:
    flags = store({fingerprint(ROW): USER})
    cat(*flags, stdin=A_ROW).fails(BAD_DATA, "unknown fingerprint")
    assert cat(*flags, stdin=soe(USER, [ANN])[0]).ok().values == [ANN]
    fp("--add", *flags, inline(ROW)).fails(BAD_DATA, "another schema than its name")


def test_many_processes_may_add_at_once() -> None:
    for result in add_at_once([numbered(i % 6) for i in range(18)]):
        result.ok()
    held = {it.name: json.loads(it.read_text()) for it in Path("a/b").iterdir()}
    assert held == {f"{fingerprint(numbered(i))}.avsc": numbered(i) for i in range(6)}


def test_of_rival_meanings_added_at_once_one_wins() -> None:
    results = add_at_once([price(scale) for scale in range(9)])
    (winner,) = [scale for scale, it in enumerate(results) if it.status == 0]
    assert fp("--store", "a/b", "--resolve", fingerprint(price(0))).ok().values == [price(winner)]


@pytest.mark.parametrize(
    ("one", "other", "says"),
    [
        (price(2), price(4), "scale"),
        (price(2), record("Price", amount="bytes"), "logical type"),
        (temporal("timestamp-millis"), temporal("timestamp-micros"), "timestamp-micros"),
        ({"type": "int", "proto.type": "sint32"}, "int", "proto.type"),
    ],
)
def test_one_fingerprint_with_two_meanings_is_refused(
    one: Schema, other: Schema, says: str
) -> None:
    message = bytes.fromhex(f"c301{fingerprint(one)}00")
    flags = store({"one": one})
    assert not cat(*flags, "-s", inline(other), stdin=message).fails(BAD_DATA, says).stdout
    fp("--add", *flags, inline(other)).fails(BAD_DATA, says)
    assert os.listdir("store") == ["one.avsc"]
    store({"other": other})
    cat(*flags, stdin=message).fails(BAD_DATA, fingerprint(one), "one.avsc", "other.avsc", says)


def test_an_ambiguous_fingerprint_does_not_spoil_the_others() -> None:
    flags = store({"a": price(2), "b": price(4), "row": ROW})
    assert cat(*flags, stdin=A_ROW).ok().values == rows(1)


def test_schemas_that_differ_in_docs_defaults_or_aliases_are_one() -> None:
    other = {**record("Row", id=("long", 7), name="string"), "doc": "d", "aliases": ["Line"]}
    assert cat(*store({"a": ROW, "b": other}), stdin=A_ROW).ok().values == rows(1)


def test_two_meanings_are_not_written_under_one_fingerprint() -> None:
    files = [write(f"{scale}.avro", build(price(scale), [A_PRICE])) for scale in (2, 4)]
    refused = pack(*files, "--to", "soe").fails(BAD_DATA, "4.avro", "scale")
    assert refused.stdout == soe(price(2), [A_PRICE])[0]
