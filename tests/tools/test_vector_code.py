"""The portable code and the vector code agree with Python, and so with each other."""

import json
from random import Random

import pytest

from support import generate
from support.binary import exact, sized
from support.container import Container, block, build, header
from support.convert import assert_both_ways
from support.samples import NOTE_FLAGS, large
from support.tools import BAD_DATA, cat, pack

# Past two vectors of the widest kind.
OFFSETS = range(70)


@pytest.fixture(autouse=True, params=["default", "portable"])
def _variant(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("AVROKIT_VECTOR", raising=False)
    if request.param == "portable":
        monkeypatch.setenv("AVROKIT_VECTOR", "portable")


def test_a_special_character_at_every_offset() -> None:
    values = [
        "a" * offset + special + "z" * rest
        for special in ['"', "\\", "\n", "\x1f", "\x7f", "é", "€", "😀", ""]
        for offset in OFFSETS
        for rest in (0, 1, 33)
    ]
    assert_both_ways("string", values)


def test_utf8_is_judged_as_python_judges_it_at_every_offset() -> None:
    random = Random(1)
    edges = bytes.fromhex("41 80 8f 90 9f a0 bf c0 c1 c2 df e0 e1 ed ef f0 f1 f4 f5 ff")
    strings = [
        random.choice([b"a" * offset, "é".encode() * (offset // 2)])
        + random.choice([bytes(random.choices(edges, k=random.randint(1, 4))), "😀€".encode()])
        + b"z" * random.choice([0, 1, 40])
        for offset in OFFSETS
        for _ in range(150)
    ]
    mended = [it.decode(errors="replace") for it in strings]
    valid = [it for it in mended if "\ufffd" not in it]
    data = header("string") + block(len(strings), b"".join(map(sized, strings)))
    source = b"".join(b'"' + it + b'"\n' for it in strings)

    assert cat("--rejects", "bad", stdin=data).fails(BAD_DATA).values == valid
    assert cat("--replace-invalid", stdin=data).ok("replaced").values == mended
    result = pack("-s", '"string"', "--rejects", "bad", stdin=source).fails(BAD_DATA)
    assert Container(result.stdout).values == valid
    result = pack("-s", '"string"', "--replace-invalid", stdin=source).ok("replaced")
    assert Container(result.stdout).values == mended


def test_record_boundaries_are_found_among_quotes_and_backslashes() -> None:
    sample = large()
    source = b"[" + sample.json[:-1].replace(b"\n", b",") + b"]"
    assert Container(pack(*NOTE_FLAGS, stdin=source).ok().stdout).payload == sample.payload


@pytest.mark.parametrize("seed", range(1000, 1010))
def test_random_records(seed: int) -> None:
    case = generate.case(seed)
    assert cat(stdin=build(case.schema, case.values)).ok().lines == case.lines()
    made = pack("-s", json.dumps(case.schema), stdin=case.json()).ok().stdout
    assert exact(Container(made).values) == exact(case.values)
