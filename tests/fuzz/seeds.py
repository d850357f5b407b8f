"""usage: seeds.py DIRECTORY TARGET...

Writes DIRECTORY/TARGET/seeds/ and DIRECTORY/TARGET/words for libFuzzer, from the generators and the
tables of cases in tests/tools, which must be on PYTHONPATH. harness.h has the format of an input.
"""

import ast
import csv
import gzip
import importlib
import io
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import chdir
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from support import container, evolve, generate, protos, schemas, text, wire
from support.google_runtime import runtime
from support.tools import write

ROOT = Path(__file__).resolve().parents[2]
PART_MARK = b"\n%part%\n"
# Small inputs run faster, and a change to one is likelier to matter.
MOST_BYTES = 3000

# A seed is a target's first choices, each with how many there are to choose from, and its parts.
Seed = tuple[list[tuple[int, int]], list[bytes | str]]
USUAL_STYLE = (0, 4)


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


@cache
def cases() -> list[generate.Case]:
    """Whole random schemas, and each of their fields alone."""
    whole = [generate.case(seed, 2) for seed in range(120)]
    found = []
    for seed, case in enumerate(whole):
        for field in case.schema.get("fields", []) if isinstance(case.schema, dict) else []:
            schema = schemas.record("R", a=field["type"], b=["null", "int"])
            try:
                found.append(generate.Case(schema, generate.values(Random(seed), schema, 3)))
            except KeyError:  # It uses a type that another field declares.
                continue
    return [it for it in whole + found[:200] if len(compact(it.schema)) + len(it.json()) < 2000]


def reader_for(seed: int, case: generate.Case) -> str:
    return compact(evolve.changed(seed, case.schema, breaks=0.05))


def tables(*modules: str) -> Iterator[Any]:
    """Every value that the tests of these modules are parametrized with."""
    for module in modules:
        for test in vars(importlib.import_module(module)).values():
            for mark in getattr(test, "pytestmark", []):
                for row in mark.args[1] if mark.name == "parametrize" else []:
                    yield from row if isinstance(row, tuple) else [row]


def literals(*names: str) -> list[str | bytes]:
    """Every string in these files of tests."""
    trees = [ast.parse((ROOT / "tests/tools" / it).read_text()) for it in names]
    nodes = [it for tree in trees for it in ast.walk(tree) if isinstance(it, ast.Constant)]
    return list(dict.fromkeys(it.value for it in nodes if isinstance(it.value, str | bytes)))


def container_seeds() -> Iterator[Seed]:
    codecs = ["null"] * 5 + ["deflate", "snappy", "zstandard", "bzip2", "xz"]
    for i, it in enumerate(cases()):
        codec, meta = codecs[i % len(codecs)], {"k": b"v"} if i % 3 else None
        file = container.build(it.schema, it.values, codec, per_block=2, meta=meta, odd=Random(i))
        file = file * 2 if i % 7 == 0 else gzip.compress(file, mtime=0) if i % 23 == 0 else file
        yield [], [file, reader_for(i, it)]


def records_seeds() -> Iterator[Seed]:
    for i, it in enumerate(cases()):
        random = Random(i)
        row = json.loads(it.lines()[0])
        path, value = "", row
        while isinstance(value, dict | list) and value:
            key = random.choice(list(value)) if isinstance(value, dict) else 0
            path, value = path + (f".{key}" if key else ""), value[key]
        where = path[1:] + random.choice(["=", "!=", "<", ">=", "~"]) + compact(value).strip('"')
        data = container.Container(container.build(it.schema, it.values, odd=random)).payload
        yield [USUAL_STYLE], [data, compact(it.schema), reader_for(i, it), where, path[1:]]


def schema_seeds() -> Iterator[Seed]:
    for i, it in enumerate(cases()[:100]):
        yield [], [compact(evolve.changed(i, it.schema))]
    for it in cases():
        default = json.loads(it.lines("avro-json")[0])
        yield [], [compact(schemas.record("Outer", it=(it.schema, default)))]
    for it in tables("test_schemas", "languages.test_json_schema", "languages.test_show"):
        if isinstance(it, dict | list):
            yield [], [compact(it)]
            yield [], [compact({"type": "object", "properties": {"it": it, "me": {"$ref": "#"}}})]
    for it in [{"enum": ["a", "b"]}, {"type": "integer"}, {"items": {"type": "number"}}]:
        inner = {"type": "object", "properties": {"a": it}, "required": ["a"]}
        for default in ["a", 1, [1.5], {"a": "a"}, {"a": [1]}, {}]:
            both = {"x": {**it, "default": default}, "y": {**inner, "default": default}}
            yield [], [compact({"type": "object", "properties": both})]
    node = {"type": "object", "properties": {"next": {"$ref": "#/$defs/T2"}}, "required": ["next"]}
    yield [], [compact({"$defs": {"T2": node}, "oneOf": [node, {"$ref": "#/$defs/T2"}]})]
    yield [], [compact({"protocol": "P", "types": [cases()[0].schema], "messages": {}})]


def idl_seeds() -> Iterator[Seed]:
    for it in literals("languages/test_idl.py", "languages/test_show.py"):
        if isinstance(it, str) and re.search("[{<@;?(]", it):
            yield [], [it if re.search("record|protocol|schema", it) else f"record R {{{it} a;}}"]
    imports = 'import idl "b"; import schema "c"; import protocol "d"; record R { B b; C c; D d; }'
    protocol = {"protocol": "P", "types": [schemas.fixed("D", 2)]}
    yield [], [imports, "enum B { X }", compact(schemas.enum("C", "Y")), compact(protocol)]


def json_seeds() -> Iterator[Seed]:
    for i, it in enumerate(cases()):
        lines = it.lines("avro-json" if i % 3 == 0 else "json")
        data = text.joined(lines)
        if i % 5 == 0:
            data = json.dumps(list(map(json.loads, lines)), indent=1, sort_keys=True).encode()
        yield [(i % 3 == 0, 2), USUAL_STYLE], [data, compact(it.schema), reader_for(i, it)]
    # Either record fits until its last field, so the branch is found by trial.
    second = schemas.record("B", next=["null", "A", "B"], b="int")
    first = schemas.record("A", next=["null", "A", second], a="int")
    yield [(0, 2)], ['{"next":' * 4 + "null" + ',"b":1}' * 3 + ',"a":1}', compact(first)]
    for it in literals("test_json_input.py", "schemas/test_inference.py"):
        if isinstance(it, str) and it.startswith(("{", "[")):
            yield [(0, 2)], [it]


def cells(type_: schemas.Type, value: Any, path: str = "", depth: int = 0) -> dict[str, Any]:
    """Near enough to a row: the parser settles which records are spread over columns."""
    if type_.kind == "union" and len(type_.inner) == 2:
        type_ = max(type_.inner, key=lambda it: it.kind != "null")
    if type_.kind != "record" or depth == 3:
        return {path[1:] or "value": compact(value) if isinstance(value, dict | list) else value}
    fields = value if isinstance(value, dict) else {}
    parts = [cells(it, fields.get(k), f"{path}.{k}", depth + 1) for k, it in type_.fields.items()]
    return {heading: cell for it in parts for heading, cell in it.items()}


def csv_seeds() -> Iterator[Seed]:
    inner = schemas.record("In", x="int", y="string")
    optional = schemas.record("R", a=["null", inner], b=schemas.record("B", c=["null", "In"]))
    nested = [generate.Case(optional, generate.values(Random(i), optional, 4)) for i in range(6)]
    for i, it in enumerate(cases() + nested):
        rows = [cells(schemas.parse(it.schema), json.loads(line)) for line in it.lines()]
        out = io.StringIO()
        writer = csv.writer(out, delimiter=",;\t"[i % 3], lineterminator=["\n", "\r\n"][i % 2])
        writer.writerows([rows[0], *(row.values() for row in rows)])
        yield (
            [(i % 3 == 2, 4), USUAL_STYLE],
            [out.getvalue(), compact(it.schema), reader_for(i, it)],
        )
    kinds = ["double", "long", "boolean", schemas.decimal(9, 2)]
    kinds += map(schemas.temporal, ["date", "time-millis", "timestamp-micros"])
    for it in literals("csv_text/test_csv_reading.py"):
        if isinstance(it, bytes) or "\n" in it:
            yield [], [it]
        elif re.match(r"\W?\d|March", it):
            for kind in kinds:
                yield [(0, 4)], [f'a;b\n"{it}";1\n', compact(schemas.record("R", a=kind, b="int"))]


def messages_seeds() -> Iterator[Seed]:
    for i, it in enumerate(cases()):
        envelope, framing = i % 3, i % 8
        messages: list[Any] = [
            wire.soe(it.schema, it.values),
            wire.confluent(7, it.schema, it.values),
            wire.raw(it.schema, it.values),
        ][envelope]
        messages += [None] * (framing == 2)
        data = wire.framed(wire.FRAMINGS[framing - 1], messages) if framing else messages[0]
        yield (
            [(envelope, 4), (framing, 8)],
            [data, compact(it.schema), wire.DELIMITED, reader_for(i, it)],
        )


@cache
def protobuf_types() -> list[tuple[bytes, str, list[bytes]]]:
    """Descriptor sets, each with the name of a message and some such messages."""
    current = "AVROKIT_PEERS" in os.environ
    found = []
    with TemporaryDirectory() as scratch, chdir(scratch), runtime(current) as google:
        for syntax in list(protos.FIRST_LINES)[: 2 + current]:
            files = [protos.random_file(seed, syntax) for seed in range(150)]
            for i, file in enumerate(sorted(files, key=lambda it: len(it.text))[:25]):
                source = file.text
                for module, names in protos.WELL_KNOWN.items():
                    if not any(
                        f".google.protobuf.{it} " in source.replace(">", " ") for it in names
                    ):
                        source = source.replace(f'import "google/protobuf/{module}.proto";', "")
                kind = google.compile(write(f"{syntax}_{i}.proto", source), file.root)
                plain = sorted(kind.generate(i, 8), key=len)[:3]
                messages = plain + kind.scramble(i, plain[1:])
                found.append((kind.descriptors.read_bytes(), file.root, messages))
    return found


def protobuf_seeds() -> Iterator[Seed]:
    for descriptors, name, messages in protobuf_types():
        yield [(1, 2)], [wire.framed("varint", messages[:2]), descriptors, name]
        for it in messages[2:]:
            yield [(0, 2)], [it, descriptors, name]


def descriptors_seeds() -> Iterator[Seed]:
    for descriptors, name, messages in protobuf_types():
        yield [(0, 4)], [descriptors, name, min(messages, key=len)]


def registry_seeds() -> Iterator[Seed]:
    def version(schema: Any, **more: Any) -> dict[str, Any]:
        return {"subject": ":.c:s", "version": 1, "id": 1, "schema": compact(schema), **more}

    plain, inner = version("long"), version(schemas.enum("E", "A"))
    references = [{"name": "E", "subject": "e", "version": 1}]
    user = version(schemas.record("R", e="E"), references=references)
    others = [version({"type": "object"}, schemaType=it) for it in ("JSON", "PROTOBUF")]
    missing = "404" + compact({"error_code": 40403, "message": "Schema not found"})
    talks = [
        [plain],
        [user, inner],
        [others[0]],
        [others[1]],
        [missing, [1, 2], user, inner, plain],
    ]
    talks += [[[plain, user, *others], [], [], inner], [missing, ["s"], [], [1], user, inner]]
    for talk in talks:
        for question in range(8):
            yield [(question, 8)], [it if it is missing else "200" + compact(it) for it in talk]


def encoded(seed: Seed, random: Random) -> bytes:
    """The choices that a seed leaves open are random."""
    number, place = 0, 1
    for choice, count in seed[0]:
        number, place = number + choice * place, place * count
    number += place * random.randrange((1 << 32) // place)
    parts = [it.encode(errors="replace") if isinstance(it, str) else it for it in seed[1]]
    return number.to_bytes(4, "little") + PART_MARK.join(parts)


# Where each target's parser is, whose short strings are the words that it looks for.
FOLDERS = {"schema": "schema", "idl": "schema/idl", "csv": "convert/csv", "registry": "fingerprint"}
USUAL_WORDS = ["null", "true", "NaN", "-Infinity", "1e400", "-0.0", "9223372036854775808", "data: "]
USUAL_WORDS += [r"\\ud83d\\ude00", r"\\u0000", r"\xef\xbb\xbf", r"\xff" * 9 + r"\x01", r"\x0d\x0a"]


def words(target: str) -> str:
    found = set(USUAL_WORDS)
    for file in (ROOT / FOLDERS[target]).rglob("*.c") if target in FOLDERS else []:
        found.update(re.findall(r'"([$\w-]{2,24})"', file.read_text()))
    return "".join(f'"{it}"\n' for it in sorted(found))


def main(directory: Path, targets: list[str]) -> None:
    for target in targets:
        seeds = directory / target / "seeds"
        shutil.rmtree(seeds, ignore_errors=True)
        seeds.mkdir(parents=True)
        (directory / target / "words").write_text(words(target))
        for i, seed in enumerate(globals()[f"{target}_seeds"]()):
            if len(content := encoded(seed, Random(i))) <= MOST_BYTES:
                (seeds / str(i)).write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
