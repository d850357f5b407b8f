"""A selection that cannot work is refused even where no record is asked for."""

import pytest

from support.container import build
from support.samples import ROW, rows
from support.tools import BAD_USAGE, run


@pytest.mark.parametrize("count", [0, 3])
@pytest.mark.parametrize(
    "command",
    [
        "avro-cat -n 0",
        "avro-cat -n 0 --to csv",
        "avro-cat -n 0 --count",
        "avro-cat --print-schema",
        "avro-pack -n 0",
        "avro2proto --print-proto",
    ],
)
def test_a_misspelled_field_is_reported(command: str, count: int) -> None:
    data = build(ROW, rows(count))
    run(*command.split(), "--where", "name=x", stdin=data).ok()
    for flags in ("--where", "nmae=x"), ("--fields", "nmae"):
        assert not run(*command.split(), *flags, stdin=data).fails(BAD_USAGE, "nmae").stdout
