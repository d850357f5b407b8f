"""IDL's imports, and IDL in stores."""

import json
from pathlib import Path

import pytest

from languages.common import field, from_idl, record, shown
from support import wire
from support.tools import BAD_DATA, IO_FAILED, cat, fp, write

SIZE = {"type": "fixed", "name": "Size", "size": 2}


def test_each_kind_of_import_is_found_beside_its_importer() -> None:
    Path("a/b").mkdir(parents=True)
    write("a/main.avdl", 'import idl "b/part.avdl"; record Main { p.Part part; }')
    write(
        "a/b/part.avdl",
        """namespace p; schema int;
        import schema "size.avsc"; import protocol "../q.avpr";
        record Part { Size a; q.Size b; }""",
    )
    write("a/b/size.avsc", json.dumps(SIZE))
    write("a/q.avpr", json.dumps({"protocol": "Q", "namespace": "q", "types": [SIZE]}))
    a, b = field("a", {**SIZE, "namespace": ""}), field("b", {**SIZE, "namespace": "q"})
    assert shown("a/main.avdl") == record(
        "Main", field("part", record("Part", a, b, namespace="p"))
    )


def test_a_cycle_ends_and_a_file_counts_once_by_any_path() -> None:
    write("b.avdl", 'import idl "t.avdl"; import idl "b.avdl"; record B { A? a; }')
    Path("link.avdl").symlink_to("b.avdl")
    text = 'schema A; import idl "./b.avdl"; import idl "link.avdl"; record A { B b; }'
    assert from_idl(text) == record("A", field("b", record("B", field("a", ["null", "A"]))))


def test_imports_may_repeat_a_type_only_alike() -> None:
    write("a.avsc", json.dumps(SIZE))
    write("b.avsc", json.dumps({**SIZE, "doc": "The same."}))
    text = 'import schema "a.avsc"; import schema "b.avsc"; record R { Size size; }'
    assert from_idl(text) == record("R", field("size", SIZE))
    write("b.avsc", json.dumps({**SIZE, "size": 3}))
    fp("t.avdl").fails(BAD_DATA, "declare Size in more than one way")


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("idl", "\n\nrecord {", "imported file part: line 3, column 8: "),
        ("idl", "record R { Lost a; }", "imported file part: line 1, column 12: "),
        ("schema", "{", "line 2, column 1: part: the schema is not valid JSON"),
        ("schema", json.dumps(record("R", field("a", "Lost"))), "line 2, column 1: "),
        ("schema", '{"protocol": "P"}', "write `import protocol`"),
    ],
)
def test_a_mistake_in_an_import_is_placed(kind: str, content: str, message: str) -> None:
    write("part", content)
    fp(write("t.avdl", f'schema int;\nimport {kind} "part";')).fails(BAD_DATA, "t.avdl: ", message)


def test_an_import_must_be_a_file() -> None:
    fp(write("t.avdl", 'import idl "lost";')).fails(IO_FAILED, "line 1, column 1", "lost")
    fp(write("t.avdl", 'import idl ".";')).fails(BAD_DATA, "not a regular file")


def test_imports_meet_limits() -> None:
    for i in range(250):
        write(f"{i}.avdl", f'import idl "{i + 1}.avdl";')
    fp("0.avdl").fails(BAD_DATA, "limit of 200 levels")
    fp("0.avdl", "--max-schema", 1000).fails(BAD_DATA, "with its imports", "limit")


def test_a_store_offers_every_type_of_its_idl() -> None:
    Path("store").mkdir()
    write("store/t.avdl", "schema array<A>; record A { Size size; } record B {} fixed Size(2);")
    a = record("A", field("size", SIZE))
    for schema in (a, record("B"), SIZE, {"type": "array", "items": a}):
        found = fp("--store", "store", "--resolve", wire.fingerprint(schema)).ok()
        assert found.values == [schema]
    message = b"".join(wire.soe(a, [{"size": b"hi"}]))
    assert cat("--store", "store/t.avdl", stdin=message).ok().values == [{"size": "aGk="}]


def test_idl_and_json_use_each_others_types_from_a_store() -> None:
    Path("store").mkdir()
    write("store/size.avsc", json.dumps(SIZE))
    write("store/a.avdl", "record A { Size size; }")
    assert shown("--store", "store", '["null", "A"]') == ["null", record("A", field("size", SIZE))]
