"""Packing JSON with no schema, and avro-schema infer."""

import gzip
import json
import re
import resource
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import pytest

from schemas.common import avro_schema
from support import generate
from support.container import Container
from support.schemas import Schema, Type, array, decimal, map_of, parse, record
from support.tools import (
    BAD_DATA,
    IO_FAILED,
    Argument,
    cat,
    files_here,
    pack,
    unsanitized,
    write,
)

KEYS = ["a", "b", "a_b", "a-b", "a b", "", "1st", "имя", "long", "null", "A", 'q"\\\n', "k" * 70]
NUMBERS = ["-0.0", "1.50", "1E5", "0.1", "5e-324", "1e-400", "1e400", "0." + "123456789" * 3]


def inferred(source: str | bytes, *flags: Argument) -> Any:
    return json.loads(avro_schema("infer", *flags, stdin=source).ok().text)


def type_of(*values: str) -> Schema:
    (field,) = inferred("".join(f'{{"v":{it}}}\n' for it in values))["fields"]
    found: Schema = field["type"]
    return found


def round_trip(source: str | bytes, *flags: Argument) -> list[Any]:
    return cat(stdin=pack(*flags, stdin=source).ok().stdout).ok().values


def as_lines(values: list[Any]) -> str:
    return "".join(json.dumps(it) + "\n" for it in values)


def random_json(random: Random, depth: int = 0) -> str:
    space = random.choice(["", "", " ", "\n\t"])
    count = range(random.randrange(4))
    match random.randrange(6 if depth > 3 else 10) if depth else random.choice([9] * 30 + [1, 6]):
        case 0:
            return random.choice(["null", "true", "false"])
        case 1:
            return json.dumps(generate.string(random), ensure_ascii=random.random() < 0.5)
        case 2 | 3:
            return str(generate.integer(random, random.choice([8, 64, 64, 70])))
        case 4:
            return repr(random.uniform(-1, 1) * 10 ** random.randint(-30, 30))
        case 5:
            return random.choice(NUMBERS)
        case 6:
            return f"[{space}{','.join(random_json(random, depth + 1) for _ in count)}]"
    keys = map(json.dumps, random.sample(KEYS, len(count)))
    return "{" + ",".join(f"{space}{k}:{space}{random_json(random, depth + 1)}" for k in keys) + "}"


def as_json(type_: Type, value: Any) -> Any:
    """What a stored value stands for, with exact numbers, and without the keys that are null."""
    match type_.kind:
        case "union":
            return as_json(type_.inner[value.position], value.value)
        case "bytes":
            return Decimal(f"{int.from_bytes(value, signed=True)}e-{type_.attributes['scale']}")
        case "long" | "double":
            return Decimal(repr(value))
        case "boolean":
            return ("boolean", value)
        case "array":
            return [as_json(type_.inner[0], it) for it in value]
        case "record":
            keys = [it.get("avrokit.key", it["name"]) for it in type_.attributes["fields"]]
            items = [as_json(it, value[name]) for name, it in type_.fields.items()]
            return {key: it for key, it in zip(keys, items, strict=True) if it is not None}
    return value


def exactly(value: Any) -> Any:
    """The same form for parsed JSON."""
    if isinstance(value, dict):
        return {key: exactly(it) for key, it in value.items() if it is not None}
    if isinstance(value, list):
        return list(map(exactly, value))
    return ("boolean", value) if isinstance(value, bool) else value


@pytest.mark.parametrize("seed", range(40))
def test_random_json_is_stored_with_the_same_values(seed: int) -> None:
    random = Random(seed)
    texts = [random_json(random) for _ in range(random.choice([2, 10, 100]))]
    data = pack(stdin="\n".join(texts)).ok().stdout
    stored = Container(data)
    type_ = parse(stored.schema)
    given = [json.loads(it, parse_int=Decimal, parse_float=Decimal) for it in texts]
    assert [as_json(type_, it) for it in stored.values] == exactly(given)
    # What is printed holds them too.
    schema = write("inferred.avsc", json.dumps(stored.schema))
    again = pack("-s", schema, stdin=cat(stdin=data).ok().stdout).ok().stdout
    assert [as_json(type_, it) for it in Container(again).values] == exactly(given)


WIDE = str(2**53 + 1)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1", str(2**63 - 1), str(-(2**63))], "long"),
        (["1", "0.5", str(2**53)], "double"),
        (["1e5"], "double"),
        (["1", "NaN", "-Infinity"], "double"),
        (["0.10000000000000001", "1.2345678901234569e30"], "double"),
        ([WIDE, "0.5", "1e30"], ["long", "double"]),
        ([WIDE, "1.2345678901234569e30"], decimal(31, 0)),
        ([str(2**63)], decimal(19, 0)),
        (["0.123456789012345678", "-100"], decimal(21, 18)),
        (["1e400", "0.5"], decimal(402, 1)),
        (['"2024-03-01"', '"012"'], "string"),
        (["null"], "null"),
        (["true", "null"], ["null", "boolean"]),
        (["[1]", '"x"', "1"], ["long", "string", array("long")]),
        (["[]"], array("null")),
        (["[]", "[[1]]"], array(array("long"))),
        (["{}", '{"x":1}'], record("V", x=(["null", "long"], None))),
    ],
)
def test_the_values_at_a_place_choose_its_type(values: list[str], expected: Schema) -> None:
    assert type_of(*values) == expected
    assert len(round_trip("".join(f'{{"v":{it}}}' for it in values))) == len(values)


def test_keys_get_distinct_valid_names_and_come_back_as_they_were() -> None:
    value = {key: {key: number} for number, key in enumerate([*KEYS, "\0", "a.b", "string"])}
    names = [it["name"] for it in inferred(json.dumps(value))["fields"]]
    assert all(re.fullmatch(r"[A-Za-z_]\w*", it, re.ASCII) for it in names)
    assert names[:3] == KEYS[:3]
    assert round_trip(json.dumps(value)) == [value]


def test_an_object_that_looks_like_a_tag_stays_an_object() -> None:
    source = '{"v":1}{"v":{"long":2}}'
    assert round_trip(source) == [{"v": 1}, {"v": {"long": 2}}]


@pytest.mark.parametrize(
    ("keys", "objects", "is_map"),
    [(1024, 1, False), (1025, 1, True), (127, 127, False), (128, 128, True), (128, 16, False)],
)
def test_objects_keyed_by_data_are_maps(keys: int, objects: int, is_map: bool) -> None:
    values = [{"v": {f"k{k}": k for k in range(i, keys, objects)}} for i in range(objects)]
    (field,) = inferred(as_lines(values))["fields"]
    assert (field["type"] == map_of("long")) == is_map
    assert exactly(round_trip(as_lines(values))) == values


def test_whole_records_may_have_many_more_keys_before_they_are_maps() -> None:
    assert len(inferred(json.dumps({f"k{i}": i for i in range(10_000)}))["fields"]) == 10_000
    assert inferred(as_lines([{f"k{i}": i} for i in range(3000)])) == map_of("long")


@cache
def many_chunks() -> list[str]:
    """Keys and kinds keep appearing to the very end, and one object slowly turns into a map."""
    return [
        json.dumps(
            {
                f"late{9 - i // 2000}": i if i < 19_999 else 0.5,
                "by_id": {f"id{i // 15}": {f"n{i % 7}": None if i % 5000 else [i]}},
                "text": "x" * 100,
            }
        )
        for i in range(20_000)
    ]


def test_the_schema_is_the_same_however_the_records_come() -> None:
    lines = many_chunks()
    text = "\n".join(lines).encode()
    whole = write("whole.jsonl", text)
    expected = inferred("", whole, "-j", 1)
    names = ["late9", "by_id", "text", *(f"late{8 - i}" for i in range(9))]
    assert [it["name"] for it in expected["fields"]] == names
    assert expected["fields"][-1]["type"] == ["null", "double"]
    assert expected["fields"][1]["type"]["type"] == "map"

    zipped = gzip.compress(text, 1)
    first = write("first.json.gz", gzip.compress("\n".join(lines[:7000]).encode(), 1))
    last = write("last.json", f"[{','.join(lines[9000:])}]")
    ways: list[tuple[str | bytes, list[Argument]]] = [
        ("", [whole, "-j", 5]),
        (text, []),
        (zipped, []),
        ("", [write("whole.gz", zipped)]),
        ("\ufeff[\r\n" + ",\r\n".join(lines) + "]", []),
        ("\n".join(lines[7000:9000]), [first, write("empty.json", ""), "-", last]),
    ]
    payload = Container(pack("--codec", "null", whole).ok().stdout).payload
    for stdin, flags in ways:
        packed = Container(pack("--codec", "null", *flags, stdin=stdin).ok().stdout)
        assert packed.schema == expected
        assert packed.payload == payload


@pytest.mark.parametrize(
    ("source", "records"),
    [
        ("[]", []),
        ("[1,2]", [1, 2]),
        ("[[1],[2]]", [[1], [2]]),
        ("[1,2]\n[3]", [[1, 2], [3]]),
        ("[1] 2", [[1], 2]),
        ("2 [1]", [2, [1]]),
    ],
)
def test_one_array_is_its_items_and_several_are_records(source: str, records: list[Any]) -> None:
    assert round_trip(source) == records


def test_a_second_array_is_noticed_after_a_first_of_many_chunks() -> None:
    values = [["x" * 100] * 30_000, [1]]
    assert round_trip(as_lines(values)) == values


def test_skip_and_limit_leave_the_schema_that_of_all_the_records() -> None:
    assert round_trip('{"a":1}{"b":2}{"c":3}', "--skip", 1, "-n", 1) == [
        {"a": None, "b": 2, "c": None}
    ]


@pytest.mark.parametrize(
    ("source", "phrases"),
    [
        ("", ["empty"]),
        ('{"a":1}\n{"a":[1,tru]}', ["line 2", "field a[1]"]),
        ('{"a":1}\n{"a":', ["line 2"]),
        ('{"a":1,"a":2}', ["repeated"]),
        ('{"a":NaN}{"a":1e400}', ["NaN", "-s"]),
        ('{"a":1e99999}', ["limit"]),
        ("[" * 5000, ["limit", "--max-depth"]),
        ('{"a":' * 900 + "1" + "}" * 900, ["cannot infer", "limit"]),
    ],
    ids=lambda it: str(it)[:20],
)
def test_what_cannot_be_kept_is_an_error_and_leaves_no_file(
    source: str, phrases: list[str]
) -> None:
    pack("-o", "out.avro", stdin=source, env={"TMPDIR": "."}).fails(BAD_DATA, *phrases)
    assert files_here() == []


def test_malformed_records_are_rejected_once_and_leave_no_trace_in_the_schema() -> None:
    bad = ['{"a":"text","ghost":tru}', '{"other":[1,', "nonsense"]
    source = "".join(f'{{"a":{i}}}\n{it}\n' for i, it in enumerate([bad[0], bad[2], bad[1]]))
    result = pack("--rejects", "bad", stdin=source).fails(BAD_DATA, "rejected 3")
    assert Container(result.stdout).schema == record("Record", a="long")
    assert Container(result.stdout).values == [{"a": 0}, {"a": 1}, {"a": 2}]
    assert Path("bad").read_text().splitlines() == [bad[0], bad[2], bad[1]]


def test_only_a_pipe_needs_the_temporary_directory() -> None:
    env = {"TMPDIR": "missing"}
    pack(write("a.json", "1"), env=env).ok()
    pack(stdin="1", env=env).fails(IO_FAILED, "missing")


@unsanitized
@pytest.mark.parametrize("distinct", [1000, 10**9], ids=["keys that multiply", "endless keys"])
def test_memory_follows_the_schema_and_not_the_keys(distinct: int) -> None:
    random = Random(1)
    line = '{"by_user":{"u%d":{"d%d":{"hits":1,"bytes":2}}}}\n'
    text = "".join(
        line % (random.randrange(distinct), random.randrange(distinct)) for _ in range(300_000)
    )
    limits = {resource.RLIMIT_DATA: 128 << 20}
    result = avro_schema("infer", write("in.json", text), "-j", 1, rlimits=limits).ok()
    assert json.loads(result.text)["fields"][0]["type"]["values"]["type"] == "map"
