"""Random schemas and values survive both JSON forms and every codec. The seed names the case."""

import json
import os
from random import Random
from typing import Any

import pytest

from support import generate
from support.binary import exact
from support.codecs import CODECS
from support.container import Container, build
from support.convert import assert_both_ways
from support.schemas import inline
from support.text import FORMS
from support.tools import BAD_DATA, cat, pack, write

# Set AVROKIT_SEEDS higher for a longer search.
SEEDS = range(int(os.environ.get("AVROKIT_SEEDS", "120")))


@pytest.mark.parametrize("seed", SEEDS)
def test_both_tools_agree_with_the_reference(seed: int) -> None:
    case = generate.case(seed)
    assert_both_ways(case.schema, case.values)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_cat_then_pack_keeps_values_and_branches(seed: int) -> None:
    case, random = generate.case(seed + 10**6), Random(seed)
    form, before, after = random.choice(FORMS), random.choice(CODECS), random.choice(CODECS)
    source = write("in.avro", build(case.schema, case.values, before, per_block=7, odd=random))
    style = ("--bytes", random.choice(["base64", "hex"]))
    text = cat(source, "--to", form, *style, *["--pretty"] * random.randrange(2)).ok().stdout
    flags = ("--from", form, *style, "--codec", after, "--block-size", random.choice([300, 9999]))
    made = Container(pack("-s", source, *flags, stdin=text).ok().stdout)
    assert made.schema == case.schema
    assert exact(made.values) == exact(case.values)


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_key_order_spacing_and_escapes_do_not_matter(seed: int) -> None:
    case, random = generate.case(seed), Random(seed)

    def shuffled(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return dict(random.sample(pairs, len(pairs)))

    values = [json.loads(it, object_pairs_hook=shuffled) for it in case.lines()]
    source = " ".join(json.dumps(it, separators=(" ,\n", "\t: ")) for it in values)
    made = pack("-s", inline(case.schema), stdin=source).ok().stdout
    assert cat(stdin=made).ok().values == values


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_mangled_json_is_rejected_or_makes_sound_records(seed: int) -> None:
    case, random = generate.case(seed, 5), Random(seed)
    lines = []
    for line in case.lines() * 20:
        at = random.randrange(1, len(line) + 1)
        lines.append(line[:at] + random.choice(['"', "\\", *"{}[],:-.e0 ", ""]) + line[at + 1 :])
    result = pack("-s", inline(case.schema), "--rejects", "bad", stdin="\n".join(lines))
    assert result.status in (0, BAD_DATA)
    assert len(cat(stdin=result.stdout).ok().values) == len(Container(result.stdout).values)
