"""Fixed data sets."""

from dataclasses import dataclass
from functools import cache
from random import Random

from support import generate, text
from support.container import Container, build
from support.schemas import Branch, array, inline, map_of, record

ROW = record("Row", id="long", name="string")
ROW_FLAGS = ("-s", inline(ROW))


def rows(count: int, first: int = 0) -> list[dict[str, object]]:
    return [{"id": i, "name": f"row {i}"} for i in range(first, first + count)]


def row_lines(count: int, first: int = 0) -> list[str]:
    return [f'{{"id":{i},"name":"row {i}"}}' for i in range(first, first + count)]


def row_json(count: int, first: int = 0) -> bytes:
    return text.joined(row_lines(count, first))


NOTE = record(
    "Note",
    id="long",
    body="string",
    tags=array("string"),
    parts=array(record("Part", label=["null", "string"], sizes=map_of(array("int")))),
)
NOTE_FLAGS = ("-s", inline(NOTE))


@dataclass(frozen=True)
class Large:
    """Records of NOTE: `lines` over and over, with their encoding and a container of them."""

    lines: list[str]
    repeats: int
    json: bytes
    payload: bytes
    container: bytes

    @property
    def count(self) -> int:
        return len(self.lines) * self.repeats


@cache
def large() -> Large:
    """About 4 MB of JSON, so many chunks, whose strings are full of JSON's own punctuation."""
    random = Random(1)
    decoys = ['"}\n{"id":1,', "\\", "\\\\", '\\"', "],[", "}]", '"', "{[" * 20, "\\" * 65]
    values = [
        {
            "id": i,
            "body": generate.string(random) + random.choice(decoys),
            "tags": random.choices(decoys, k=random.randrange(4)),
            "parts": [
                {"label": Branch(1, random.choice(decoys)), "sizes": {random.choice(decoys): [i]}},
                {"label": Branch(0, None), "sizes": {}},
            ][: random.randrange(3)],
        }
        for i in range(997)
    ]
    lines, repeats = text.lines(NOTE, values), 24
    data = build(NOTE, values, "snappy", per_block=300)
    once = Container(data)
    whole = data + data[once.header_size :] * (repeats - 1)
    return Large(lines, repeats, text.joined(lines) * repeats, once.payload * repeats, whole)
