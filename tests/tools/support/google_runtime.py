"""Google's protoc and Python runtime: Debian's, or the current ones, which know editions."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support import peers
from support.schemas import Type
from support.tools import PATIENCE_SECONDS


@dataclass(frozen=True)
class MessageType:
    driver: peers.Driver
    descriptors: Path
    name: str

    @property
    def flags(self) -> tuple[str | Path, ...]:
        return "--descriptors", self.descriptors, "--message", self.name

    def generate(self, seed: int, count: int) -> list[bytes]:
        return list(map(bytes.fromhex, self._call("generate", seed=seed, count=count)))

    def scramble(self, seed: int, messages: list[bytes]) -> list[bytes]:
        found = self._call("scramble", seed=seed, messages=[it.hex() for it in messages])
        return list(map(bytes.fromhex, found))

    def read(self, messages: list[bytes]) -> list[Any]:
        return list(self._call("read", messages=[it.hex() for it in messages]))

    def _call(self, command: str, **arguments: Any) -> Any:
        return self.driver.call(command, descriptors=self.descriptors, name=self.name, **arguments)


@dataclass(frozen=True)
class Runtime:
    driver: peers.Driver
    # The PATH on which its protoc comes first.
    path: str

    def compile(self, file: Path, name: str) -> MessageType:
        return MessageType(self.driver, compile_set(file, path=self.path), name)


def compile_set(*files: Path, path: str | None = None, imports: bool = True) -> Path:
    target = files[0].with_suffix(".binpb")
    done = subprocess.run(
        ["protoc", *["--include_imports"] * imports, "-o", target, *files],
        env={"PATH": path or os.environ["PATH"]},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == 0, done.stderr + files[0].read_text()
    return target


@contextmanager
def runtime(current: bool) -> Iterator[Runtime]:
    python, path = Path(sys.executable), os.environ["PATH"]
    if current:
        python = peers._prefix("Protobuf's editions") / "bin/python"
        path = f"{python.parent}{os.pathsep}{path}"
    with peers._drive([python, peers._DRIVERS / "protobuf_peer.py"]) as driver:
        yield Runtime(driver, path)


def describe(type_: Type, value: Any) -> Any:
    """An Avro value with its types spelled out, and with maps in no particular order."""
    match type_.kind:
        case "null":
            return None
        case "union":
            assert [it.kind == "null" for it in type_.inner] == [True, False]
            return {"present": describe(type_.inner[1], value.value)} if value.position else None
        case "record":
            return {name: describe(it, value[name]) for name, it in type_.fields.items()}
        case "map":
            return {key: describe(type_.inner[0], it) for key, it in value.items()}
        case "array":
            items = [describe(type_.inner[0], it) for it in value]
            keyed = list(type_.inner[0].fields) == ["key", "value"]
            return sorted(items, key=lambda it: it["key"]) if keyed else items
    if type_.logical == "decimal":
        size = f"{type_.attributes['precision']},{type_.attributes['scale']}"
        return f"decimal({size}) {int.from_bytes(value, signed=True)}"
    return f"{type_.logical or type_.kind} {value!r}"
