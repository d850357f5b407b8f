"""usage: with_polars.py cat AVRO... | pack SCHEMA JSON CODEC | to-csv AVRO | from-csv CSV"""

import sys
from typing import Literal

import polars

CODECS: dict[str, Literal["uncompressed", "snappy", "deflate"]] = {
    "null": "uncompressed",
    "snappy": "snappy",
    "deflate": "deflate",
}

match sys.argv[1:]:
    case ["cat", *files]:
        polars.concat(map(polars.read_avro, files)).write_ndjson(sys.stdout.buffer)
    case ["pack", _, text, codec]:
        # polars takes no Avro schema, and infers its own.
        table = polars.read_json(text) if text.endswith(".json") else polars.read_ndjson(text)
        table.write_avro(sys.stdout.buffer, CODECS[codec], name="Row")
    case ["to-csv", avro]:
        polars.read_avro(avro).write_csv(sys.stdout.buffer)
    case ["from-csv", text]:
        polars.read_csv(text).write_avro(sys.stdout.buffer, "snappy", name="Row")
    case _:
        sys.exit(__doc__)
