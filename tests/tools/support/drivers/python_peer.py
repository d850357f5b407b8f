"""Serves fastavro or Apache's Python package to the tests. peers.py describes the protocol."""

import json
import sys
from typing import Any


class Fastavro:
    def __init__(self) -> None:
        import fastavro

        self.library = fastavro

    def read(self, source: str, reader_schema: Any = None) -> tuple[Any, list[Any]]:
        with open(source, "rb") as file:
            reader = self.library.reader(file, reader_schema)
            return json.loads(reader.metadata["avro.schema"]), list(reader)

    def write(self, target: str, schema: Any, values: list[Any], codec: str) -> None:
        with open(target, "wb") as file:
            self.library.writer(file, schema, values, codec=codec, sync_interval=2000)

    def digests(self, schema: Any) -> dict[str, str]:
        form = self.library.schema.to_parsing_canonical_form(schema)
        names = {"rabin": "CRC-64-AVRO", "md5": "MD5", "sha256": "SHA-256"}
        found = {ours: self.library.schema.fingerprint(form, it) for ours, it in names.items()}
        return {"canonical": form, **found}


class Apache:
    def __init__(self) -> None:
        import avro.datafile
        import avro.io
        import avro.schema

        self.library = avro

    def read(self, source: str) -> tuple[Any, list[Any]]:
        with open(source, "rb") as file:
            reader = self.library.datafile.DataFileReader(file, self.library.io.DatumReader())
            return json.loads(reader.schema), list(reader)

    def write(self, target: str, schema: Any, values: list[Any], codec: str) -> None:
        avro = self.library
        parsed = avro.schema.parse(json.dumps(schema))
        with (
            open(target, "wb") as file,
            avro.datafile.DataFileWriter(file, avro.io.DatumWriter(), parsed, codec) as writer,
        ):
            for value in values:
                writer.append(value)

    def digests(self, schema: Any) -> dict[str, str]:
        # Debian's release has no fingerprints yet.
        return {"canonical": self.library.schema.parse(json.dumps(schema)).canonical_form}


def copy(peer: Fastavro | Apache, source: str, target: str, codec: str) -> None:
    peer.write(target, *peer.read(source), codec)


def show(peer: Fastavro | Apache, source: str) -> list[dict[str, str]]:
    """Each field of each record, as `str` prints the peer's own value for it."""
    return [{name: str(it) for name, it in record.items()} for record in peer.read(source)[1]]


def digests(peer: Fastavro | Apache, schema: Any) -> dict[str, str]:
    """The canonical form, and its digests under avro-fp's names for them."""
    return peer.digests(schema)


def resolve(peer: Fastavro, source: str, target: str, reader: Any) -> None:
    peer.write(target, reader, peer.read(source, reader)[1], "null")


COMMANDS: dict[str, Any] = {"copy": copy, "show": show, "digests": digests, "resolve": resolve}


def main() -> None:
    peer = Fastavro() if sys.argv[1] == "fastavro" else Apache()
    for line in sys.stdin:
        request = json.loads(line)
        command = COMMANDS[request.pop("command")]
        try:
            reply = {"result": command(peer, **request)}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
