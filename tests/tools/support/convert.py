"""One trip through one tool, with the reference code on the other side of it."""

from collections.abc import Sequence
from typing import Any

from support.binary import exact
from support.container import Container, build
from support.schemas import Schema, inline
from support.text import FORMS, joined, lines, tokens
from support.tools import BAD_DATA, Argument, Result, cat, pack


def printed(schema: Schema, values: Sequence[Any], *flags: Argument) -> list[str]:
    """The lines that avro-cat prints for these values."""
    return cat(*flags, stdin=build(schema, values)).ok().lines


def packed(schema: Schema, source: str | bytes, *flags: Argument) -> list[Any]:
    """The values that avro-pack writes for this text."""
    return Container(pack("-s", inline(schema), *flags, stdin=source).ok().stdout).values


def refused(schema: Schema, source: str | bytes, *flags: Argument, says: str = "") -> Result:
    """avro-pack takes this text for bad data, and says on which line."""
    return pack("-s", inline(schema), *flags, stdin=source).fails(BAD_DATA, "line ", says)


def assert_spelled(schema: Schema, value: Any, spelling: str, form: str = "json") -> None:
    """The value prints as exactly this, and this is read as exactly the value."""
    assert printed(schema, [value], "--to", form) == [spelling]
    assert exact(packed(schema, spelling, "--from", form)) == exact([value])


def assert_both_ways(schema: Schema, values: list[Any], forms: Sequence[str] = FORMS) -> None:
    """Both tools agree with the reference on these values."""
    for form in forms:
        expected = lines(schema, values, form)
        actual = printed(schema, values, "--to", form)
        if form == "json":
            assert actual == expected
        else:  # The specification leaves the choice of escapes open.
            assert tokens(actual) == tokens(expected)
        assert exact(packed(schema, joined(expected), "--from", form)) == exact(values)
