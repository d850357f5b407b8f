"""--fields, and selection in each of the tools."""

import json
from pathlib import Path
from random import Random
from typing import Any

import pytest

from support import generate
from support.container import Container, build
from support.samples import ROW, row_json, rows
from support.schemas import Branch, Type, inline, parse, record
from support.tools import BAD_USAGE, cat, pack, run, write

FieldPath = list[str]


def records_in(type_: Type) -> list[Type]:
    """Those that a value holds, with no other record between."""
    if type_.kind == "record":
        return [type_]
    return [it for inner in type_.inner for it in records_in(inner)]


def random_path(random: Random, type_: Type) -> FieldPath:
    fields = [field for it in records_in(type_) for field in it.fields.items()]
    if not fields:
        return []
    name, inner = random.choice(fields)
    return [name, *(random_path(random, inner) if random.random() < 0.8 else [])]


def leads_somewhere(type_: Type, path: FieldPath) -> bool:
    return not path or any(
        path[0] in it.fields and leads_somewhere(it.fields[path[0]], path[1:])
        for it in records_in(type_)
    )


def picked(type_: Type, value: Any, paths: list[FieldPath]) -> Any:
    paths = [it for it in paths if leads_somewhere(type_, it)]
    if not paths or [] in paths:
        return value
    match type_.kind:
        case "union":
            return Branch(value.position, picked(type_.inner[value.position], value.value, paths))
        case "array":
            return [picked(type_.inner[0], it, paths) for it in value]
        case "map":
            return {key: picked(type_.inner[0], it, paths) for key, it in value.items()}
        case _:
            return {
                name: picked(
                    type_.fields[name], value[name], [p[1:] for p in paths if p[0] == name]
                )
                for name, *_ in paths
            }


CASES = {seed: generate.case(seed, 6) for seed in range(120)}


@pytest.mark.parametrize(
    "seed", [seed for seed, it in CASES.items() if random_path(Random(0), parse(it.schema))]
)
def test_random_paths_keep_what_they_name_in_their_order(seed: int) -> None:
    case, random = CASES[seed], Random(seed)
    type_ = parse(case.schema)
    paths = [random_path(random, type_) for _ in range(random.randint(1, 5))]
    fields = ",".join(map(".".join, paths))
    packed = pack("--fields", fields, stdin=build(case.schema, case.values)).ok().stdout
    # As text, so that the order of fields counts and NaN equals itself.
    assert repr(Container(packed).values) == repr([picked(type_, it, paths) for it in case.values])


def test_a_key_may_hold_dots_and_spaces() -> None:
    data = pack(stdin='{"a.b": 1, "a": {"b": 2, "c": 3}, "unit price": 4}').ok().stdout
    result = cat("--fields", "unit price, a.b", "--fields=a.c", "--where=unit price>3", stdin=data)
    assert result.ok().lines == ['{"unit price":4,"a.b":1,"a":{"c":3}}']


@pytest.mark.parametrize("job", ["--to=json", "--to=table", "--count", "--print-schema"])
def test_a_misspelling_shows_even_with_no_records(job: str) -> None:
    cat(job, "--fields=naem", stdin=build(ROW, [])).fails(BAD_USAGE, 'did you mean "name"?')


def test_a_misspelling_leaves_no_file() -> None:
    pack("--where=di=1", "-o", "out.avro", stdin=row_json(3)).fails(BAD_USAGE, '"id"')
    assert not Path("out.avro").exists()


def test_the_printed_schema_is_that_of_the_records() -> None:
    data = build(ROW, rows(2))
    reader = inline(record(ROW["name"], added=("int", 7), id="double"))
    flags = ("--reader-schema", reader, "--fields=id,added")
    written = Container(pack(*flags, stdin=data).ok().stdout)
    assert written.values == [{"id": 0, "added": 7}, {"id": 1, "added": 7}]
    assert cat("--print-schema", *flags, stdin=data).ok().values == [written.schema]


def test_weigh_weighs_what_is_selected() -> None:
    chosen = run("avro-weigh", "--json", "--fields=name", "--where=id<3", stdin=row_json(9)).ok()
    alone = "".join(json.dumps({"name": it["name"]}) for it in rows(3))
    assert chosen.text == run("avro-weigh", "--json", stdin=alone).ok().text


def test_protobuf_fields_keep_their_numbers() -> None:
    write("m.proto", 'syntax = "proto3"; message M { int32 a = 1; string b = 5; }')
    flags = ("--proto=m.proto", "--fields=b")
    messages = bytes.fromhex("05 0801 2a0178  05 0802 2a0179")
    data = run("proto2avro", *flags, "--where=a>1", stdin=messages).ok().stdout
    assert run("proto2avro", *flags, "--print-schema").ok().values == [Container(data).schema]
    assert run("avro2proto", stdin=data).ok().stdout == bytes.fromhex("03 2a0179")


def test_the_printed_proto_describes_the_selected_fields() -> None:
    data = build(ROW, rows(3))
    write("m.proto", run("avro2proto", "--fields=name", "--print-proto", stdin=data).ok().stdout)
    messages = run("avro2proto", "--fields=name", "--where=id=2", stdin=data).ok().stdout
    back = run("proto2avro", "--proto=m.proto", stdin=messages).ok().stdout
    assert Container(back).values == [{"name": "row 2"}]
