"""Containers of numbered rows, and what became of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from support.container import Container, build
from support.samples import ROW, rows
from support.tools import Argument, Result, run, write

OTHER_SYNC = b"((other-marker))"


def archive(name: str, count: int, first: int = 0, codec: str = "snappy", **options: Any) -> Path:
    return write(name, build(ROW, rows(count, first), codec, **{"per_block": 10, **options}))


def opened(path: str | Path) -> Container:
    return Container(Path(path).read_bytes())


def values_in(paths: Iterable[str | Path]) -> list[Any]:
    return [value for path in paths for value in opened(path).values]


def series(pattern: str = "out-*.avro") -> list[Path]:
    return sorted(Path().glob(pattern))


def check(*arguments: Argument, **options: Any) -> Result:
    return run("avro-check", *arguments, **options)


def flipped(data: bytes, at: int, bits: int = 0x55) -> bytes:
    return data[:at] + bytes([data[at] ^ bits]) + data[at + 1 :]
