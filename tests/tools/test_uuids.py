"""UUIDs on strings and fixed."""

import uuid

import pytest

from support.container import Container, build
from support.convert import assert_spelled, packed, refused
from support.schemas import FIXED_UUID, UUID, Schema, inline
from support.tools import BAD_DATA, cat, pack, write

TEXT = "123e4567-e89b-12d3-a456-426614174abc"


@pytest.mark.parametrize(("schema", "value"), [(UUID, TEXT), (FIXED_UUID, uuid.UUID(TEXT).bytes)])
def test_a_uuid_is_a_canonical_string(schema: Schema, value: str | bytes) -> None:
    assert_spelled(schema, value, f'"{TEXT}"')


def test_upper_case_is_accepted() -> None:
    assert packed(FIXED_UUID, f'"{TEXT.upper()}"') == [uuid.UUID(TEXT).bytes]
    assert [it.lower() for it in packed(UUID, f'"{TEXT.upper()}"')] == [TEXT]


@pytest.mark.parametrize("schema", [UUID, FIXED_UUID])
@pytest.mark.parametrize(
    "source", ["", TEXT[:-1], TEXT + "0", TEXT[:-1] + "g", TEXT.replace("-", "0")]
)
def test_a_malformed_uuid_is_refused(schema: Schema, source: str) -> None:
    refused(schema, f'"{source}"', says="8-4-4-4-12")


def test_a_malformed_uuid_that_someone_else_wrote_passes_with_their_container() -> None:
    theirs = write("theirs.avro", build(UUID, ["not a uuid"]))
    source = cat(theirs).ok().text
    assert source == '"not a uuid"\n'
    assert Container(pack("-s", theirs, stdin=source).ok().stdout).values == ["not a uuid"]
    pack("-s", write("uuid.avsc", inline(UUID)), stdin=source).fails(BAD_DATA, "not a uuid")
