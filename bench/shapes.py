"""Unusual records, which no code was tuned to: a schema and a seeded generator for each."""

import base64
import uuid
from datetime import UTC, datetime
from random import Random

from workloads import START_MILLIS, TIMESTAMP, WORDS, Record, Workload, array_of, record_type, words

KINDS = ("long", "double", "string")
COLUMNS = {f"column_{number}": KINDS[number % 3] for number in range(1000)}
DEPTH = 40
BRANCHES = 40
DECIMAL = {"type": "bytes", "logicalType": "decimal"}
SCRIPTS = ("данные", "δεδομένα", "データの流れ", "数据记录", "بيانات", "आँकड़े", "🙂🚀", "çà")


def scalar(random: Random, kind: str) -> object:
    if kind == "string":
        return random.choice(WORDS)
    return random.randrange(10**6) / 100 if kind == "double" else random.randrange(10**6)


def sparse(random: Random, _: int) -> Record:
    return {
        name: scalar(random, kind) if random.random() < 0.02 else None
        for name, kind in COLUMNS.items()
    }


def nested_type(depth: int) -> Record:
    inner = {"inner": nested_type(depth - 1)} if depth else {}
    return record_type(f"Level{depth}", number="int", **inner)


def nested(random: Random, _: int, depth: int = DEPTH) -> Record:
    inner = {"inner": nested(random, 0, depth - 1)} if depth else {}
    return {"number": random.randrange(1000), **inner}


def tree(random: Random, _: int, depth: int = 6) -> Record:
    children = [tree(random, 0, depth - 1) for _ in range(random.randrange(4) if depth else 0)]
    return {"label": random.choice(WORDS), "children": children}


def big_map(random: Random, _: int) -> Record:
    keys = (f"{random.choice(WORDS)}.{number}" for number in range(2000))
    return {"counts": {key: random.randrange(10**6) for key in keys}}


def wide_union(random: Random, number: int) -> Record:
    def event() -> Record:
        body = {"id": random.randrange(10**6), "note": random.choice(WORDS)}
        return {f"Kind{random.randrange(BRANCHES)}": body}

    return {"id": number, "events": [event() for _ in range(4)]}


def payment(random: Random, number: int) -> Record:
    at = datetime.fromtimestamp((START_MILLIS + 977 * number) / 1000, UTC)
    return {
        "id": str(uuid.UUID(int=random.getrandbits(128))),
        "account": str(uuid.UUID(int=random.getrandbits(128))),
        "at": at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "due": at.date().isoformat(),
        "amount": f"{random.randrange(10**6)}.{random.randrange(100):02}",
        "rate": f"{random.randrange(10**12)}.{random.randrange(10**18):018}",
    }


def foreign_text(random: Random, _: int) -> Record:
    return {"text": " ".join(random.choices(SCRIPTS, k=random.randint(200, 600)))}


def escaped_text(random: Random, _: int) -> Record:
    pairs = (
        f'\t"{words(random, 1, 1)}": "C:\\{words(random, 1, 2, chr(92))}",\r\n' for _ in range(80)
    )
    return {"text": "".join(pairs)}


def blob(random: Random, _: int) -> Record:
    return {"content": base64.b64encode(random.randbytes(1 << 20)).decode()}


EVENT_KINDS = [record_type(f"Kind{it}", id="int", note="string") for it in range(BRANCHES)]
PAYMENT = record_type(
    "Payment",
    id={"type": "string", "logicalType": "uuid"},
    account={"type": "string", "logicalType": "uuid"},
    at=TIMESTAMP,
    due={"type": "int", "logicalType": "date"},
    amount={**DECIMAL, "precision": 12, "scale": 2},
    rate={**DECIMAL, "precision": 38, "scale": 18},
)
# Each has about as many bytes of JSON as that many usual records.
SHAPES = {
    "sparse": Workload(
        record_type("Sparse", **{name: ["null", kind] for name, kind in COLUMNS.items()}),
        sparse,
        100,
    ),
    "deep": Workload(nested_type(DEPTH), nested, 5),
    "recursive": Workload(record_type("Tree", label="string", children=array_of("Tree")), tree, 5),
    "maps": Workload(record_type("Counts", counts={"type": "map", "values": "long"}), big_map, 200),
    "unions": Workload(record_type("Journal", id="long", events=array_of(EVENT_KINDS)), wide_union),
    "logical": Workload(PAYMENT, payment),
    "non-ascii": Workload(record_type("Text", text="string"), foreign_text, 25),
    "escapes": Workload(record_type("Text", text="string"), escaped_text, 12),
    "blobs": Workload(record_type("Blob", content="bytes"), blob, 5000),
}
