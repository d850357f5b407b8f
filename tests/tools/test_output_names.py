"""What the name after -o says of the format."""

from pathlib import Path

import pytest

from support.container import build
from support.samples import ROW, rows
from support.tools import cat


@pytest.mark.parametrize(
    ("name", "flags", "format_"),
    [
        ("out.csv", (), "csv"),
        ("OUT.TSV", (), "tsv"),
        ("out.csv", ("--to", "json"), "json"),
        ("out.csv.txt", (), "json"),
        ("csv", (), "json"),
    ],
)
def test_the_name_chooses_unless_to_does(name: str, flags: tuple[str, ...], format_: str) -> None:
    data = build(ROW, rows(3))
    cat(*flags, "-o", name, stdin=data).ok()
    assert Path(name).read_bytes() == cat("--to", format_, stdin=data).ok().stdout
