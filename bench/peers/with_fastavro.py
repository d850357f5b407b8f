"""usage: with_fastavro.py cat AVRO... | pack SCHEMA JSON CODEC"""

import base64
import sys
from pathlib import Path

import fastavro
import orjson  # type: ignore[import-not-found, unused-ignore]

# Java's default. fastavro's own is a quarter of it, which is slower and compresses less.
BLOCK_BYTES = 64_000


def spell(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


match sys.argv[1:]:
    case ["cat", *files]:
        for avro in files:
            with Path(avro).open("rb") as source:
                for record in fastavro.reader(source):
                    sys.stdout.buffer.write(orjson.dumps(record, spell, orjson.OPT_APPEND_NEWLINE))
    case ["pack", schema_path, text, codec]:
        schema = orjson.loads(Path(schema_path).read_bytes())
        with Path(text).open("rb") as source:
            whole = text.endswith(".json")
            records = orjson.loads(source.read()) if whole else map(orjson.loads, source)
            fastavro.writer(sys.stdout.buffer, schema, records, codec, sync_interval=BLOCK_BYTES)
    case _:
        sys.exit(__doc__)
