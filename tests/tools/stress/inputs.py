"""The sample orders in every format, as files that the stress tests' commands name."""

import gzip
import shutil
import subprocess
from pathlib import Path

from support.tools import run

EXAMPLES = Path(__file__).parents[3] / "examples"

_MADE = {
    "in.avro": "avro-pack -s s.avsc in.jsonl --block-size {block}",
    "in.csv": "avro-cat --to csv in.avro",
    "in.avro.json": "avro-cat --to avro-json in.avro",
    "in.soe": "avro-pack in.avro --to soe",
    "in.raw": "avro-pack in.avro --to raw --out-framing varint",
    "in.confluent": "avro-pack in.avro --to confluent --schema-id 1 --out-framing base64",
    "in.pb": "avro2proto in.avro",
    "s.proto": "avro2proto --print-proto in.avro",
    "s.avdl": "avro-schema show --to idl s.avsc",
}


def make_inputs(folder: Path, copies: int, block: str) -> None:
    """Fills the folder, which must be the current one, with that many copies of the orders."""
    shutil.copy(EXAMPLES / "orders.avsc", folder / "s.avsc")
    text = (EXAMPLES / "orders.jsonl").read_bytes() * copies
    (folder / "in.jsonl").write_bytes(text)
    (folder / "in.jsonl.gz").write_bytes(gzip.compress(text, 1))
    (folder / "in.json").write_bytes(b"[" + b",".join(text.splitlines()) + b"]")
    for name, command in _MADE.items():
        made = run(*command.format(block=block).split())
        assert made.status == 0, made
        (folder / name).write_bytes(made.stdout)
    subprocess.run(["protoc", "--include_imports", "-os.set", "s.proto"], check=True)
