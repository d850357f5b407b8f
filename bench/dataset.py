"""A workload's files, each made when it is first asked for."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import BinaryIO

from programs import Command, Program
from shapes import SHAPES
from workloads import WORKLOADS, Workload

# Past this many, records repeat. That is far beyond any block, so no codec gains by it.
DISTINCT_RECORDS = 100_000


def reverse_keys(value: object) -> object:
    if isinstance(value, dict):
        return {key: reverse_keys(value[key]) for key in reversed(value)}
    return [reverse_keys(item) for item in value] if isinstance(value, list) else value


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


LAYOUTS: dict[str, Callable[[object], str]] = {
    "compact": compact,
    "spaced": lambda value: json.dumps(value, ensure_ascii=False),
    "reordered": lambda value: compact(reverse_keys(value)),
}


# What a reader schema makes of a workload's fields.
ADDED = {"name": "added", "type": "long", "default": 0}
READERS: dict[str, Callable[[list[object]], list[object]]] = {
    "add one": lambda fields: [*fields, ADDED],
    "drop, move and add": lambda fields: [*fields[2:], fields[0], ADDED],
}


@dataclass(frozen=True)
class Dataset:
    name: str
    count: int
    folder: Path
    avrokit: Program
    # Writes the containers: a peer if possible, so that avro-cat does not read its own kind.
    writer: Program

    def workload(self) -> Workload:
        return (WORKLOADS | SHAPES)[self.name]

    def schema(self) -> Path:
        text = compact(self.workload().schema)
        return self.file("avsc", lambda out: out.write(text.encode()))

    def reader(self, change: str) -> Path:
        schema = json.loads(self.schema().read_text())
        text = compact({**schema, "fields": READERS[change](schema["fields"])})
        return self.file(f"{change}.avsc", lambda out: out.write(text.encode()))

    def json(self, layout: str = "compact") -> Path:
        def write(out: BinaryIO) -> None:
            random, make = Random(1), self.workload().make
            distinct = range(min(self.count, DISTINCT_RECORDS // self.workload().weight))
            lines = [f"{LAYOUTS[layout](make(random, number))}\n".encode() for number in distinct]
            for done in range(0, self.count, len(lines)):
                out.writelines(lines[: self.count - done])

        return self.file(f"{layout}.jsonl", write)

    def avro(self, codec: str) -> Path:
        return self.output(f"{self.writer.name}.{codec}.avro", self.pack(self.writer, codec))

    def avro_json(self) -> Path:
        return self.output("avro.jsonl", [*self.cat(self.avrokit, "null"), "--to", "avro-json"])

    def messages(self, envelope: str, framing: str) -> Path:
        flags = ["--to", envelope, "--out-framing", framing]
        flags += ["--schema-id", "1"] if envelope == "confluent" else []
        command: Command = [self.avrokit.tool("avro-pack"), self.avro("null"), *flags]
        return self.output(f"{envelope}.{framing}", command)

    def versions(self, count: int) -> list[Path]:
        """A directory of schemas that differ from the workload's only in name."""
        folder = self.folder / f"{self.name}.{count}.schemas"
        folder.mkdir(exist_ok=True)
        paths = [folder / f"v{number}.avsc" for number in range(count)]
        for path in paths:
            path.write_text(compact({**self.workload().schema, "name": path.stem}))
        return paths

    def fingerprints(self, schemas: list[Path]) -> list[str]:
        lines = subprocess.check_output([self.avrokit.tool("avro-fp"), *schemas], text=True)
        return [line.split()[0] for line in lines.splitlines()]

    def interleaved(self, schemas: list[Path], framing: str) -> Path:
        """Single-object messages, each under one of these `versions` at random."""

        def write(out: BinaryIO) -> None:
            random, choices = Random(1), [bytes.fromhex(it) for it in self.fingerprints(schemas)]
            with self.messages("soe", "len32").open("rb") as source:
                while length := source.read(4):
                    message = source.read(int.from_bytes(length, "big"))
                    out.write(length if framing == "len32" else b"")
                    out.write(message[:2] + random.choice(choices) + message[10:])

        return self.file(f"{len(schemas)}-schemas.{framing}", write)

    def cat(self, program: Program, codec: str) -> Command:
        return program.cat(self.avro(codec))

    def pack(self, program: Program, codec: str, layout: str = "compact") -> Command:
        assert program.pack
        text = self.avro_json() if program.needs_avro_json else self.json(layout)
        return program.pack(self.schema(), text, codec)

    def output(self, suffix: str, command: Command) -> Path:
        return self.file(suffix, lambda out: subprocess.run(command, stdout=out, check=True))

    def file(self, suffix: str, write: Callable[[BinaryIO], object]) -> Path:
        path = self.folder / f"{self.name}.{self.count}.{suffix}"
        if not path.exists():
            partial = self.folder / "partial"
            with partial.open("wb") as out:
                write(out)
            partial.rename(path)
        return path
