"""The records to measure with: a schema and a seeded generator for each kind of data."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

Record = dict[str, object]

START_MILLIS = 1_700_000_000_000
TIMESTAMP = {"type": "long", "logicalType": "timestamp-millis"}
ACTIONS = ["view", "click", "search", "add_to_cart", "purchase"]
COUNTRIES = ["BR", "DE", "FR", "IN", "JP", "NG", "US"]
CITIES = ["Berlin", "Lagos", "Montréal", "Mumbai", "Portland", "São Paulo", "東京"]
LEVELS = ["DEBUG", "INFO", "INFO", "INFO", "WARN", "ERROR"]
PROSE = (
    "account after backend cache client closed commit connection deadline disk exceeded failed for "
    "from handler index lease lock opened partition queue refused replica request response retry "
    "session shard snapshot socket started the timeout to token upstream waiting while worker"
)
WORDS = PROSE.split()


@dataclass(frozen=True)
class Workload:
    schema: Record
    make: Callable[[Random, int], Record]
    # How many usual records one of these stands for.
    weight: int = 1


def record_type(name: str, /, **fields: object) -> Record:
    listed = [{"name": field, "type": kind} for field, kind in fields.items()]
    return {"type": "record", "name": name, "fields": listed}


def array_of(items: object) -> Record:
    return {"type": "array", "items": items}


def words(random: Random, least: int, most: int, between: str = " ") -> str:
    return between.join(random.choices(WORDS, k=random.randint(least, most)))


EVENT = record_type(
    "Event",
    id="long",
    at=TIMESTAMP,
    user="int",
    session="string",
    action="string",
    path="string",
    country="string",
    referrer=["null", "string"],
    value=["null", "double"],
    millis="int",
    mobile="boolean",
)


def event(random: Random, number: int) -> Record:
    return {
        "id": number,
        "at": START_MILLIS + 40 * number + random.randrange(40),
        "user": random.randrange(5_000_000),
        "session": f"{random.getrandbits(96):024x}",
        "action": random.choice(ACTIONS),
        "path": "/" + words(random, 2, 5, "/"),
        "country": random.choice(COUNTRIES),
        "referrer": f"https://example.com/{words(random, 1, 3, '/')}" if number % 3 else None,
        "value": random.randrange(100, 50_000) / 100 if random.random() < 0.3 else None,
        "millis": int(random.expovariate(1 / 300)),
        "mobile": random.random() < 0.6,
    }


ORDER = record_type(
    "Order",
    id="long",
    placed=TIMESTAMP,
    customer=record_type(
        "Customer",
        id="int",
        email="string",
        address=record_type("Address", street="string", city="string", country="string"),
    ),
    lines=array_of(record_type("Line", sku="string", qty="int", price="double")),
    tags=array_of("string"),
    note=["null", "string"],
)


def order(random: Random, number: int) -> Record:
    customer = random.randrange(1_000_000)
    return {
        "id": number,
        "placed": START_MILLIS + 900 * number + random.randrange(900),
        "customer": {
            "id": customer,
            "email": f"{random.choice(WORDS)}{customer}@example.com",
            "address": {
                "street": f"{random.randint(1, 300)} {words(random, 1, 2).title()} Road",
                "city": random.choice(CITIES),
                "country": random.choice(COUNTRIES),
            },
        },
        "lines": [
            {
                "sku": f"SKU-{random.randrange(100_000):05}",
                "qty": random.randint(1, 9),
                "price": random.randrange(100, 20_000) / 100,
            }
            for _ in range(random.randint(1, 5))
        ],
        "tags": random.sample(WORDS, random.randrange(4)),
        "note": words(random, 3, 10) if random.random() < 0.2 else None,
    }


GAUGES = ["cpu", "memory", "disk", "load", "p50", "p90", "p99", "error_rate"]
COUNTERS = ["requests", "errors", "bytes_in", "bytes_out"]
METRIC = record_type(
    "Metric",
    at=TIMESTAMP,
    host="int",
    **dict.fromkeys(GAUGES, "double"),
    **dict.fromkeys(COUNTERS, "long"),
)


def metric(random: Random, number: int) -> Record:
    # Half the gauges are rounded, as sensors give them; half are computed, with every digit.
    return {
        "at": START_MILLIS + 10 * number,
        "host": number % 2000,
        **{name: round(random.uniform(0, 100), 2) for name in GAUGES[:4]},
        **{name: random.lognormvariate(0, 2) for name in GAUGES[4:]},
        **{name: random.getrandbits(random.randint(4, 40)) for name in COUNTERS},
    }


LOG = record_type(
    "Log", at=TIMESTAMP, level="string", logger="string", message="string", trace=["null", "string"]
)


def log(random: Random, number: int) -> Record:
    level = random.choice(LEVELS)
    frames = (f"\tat {words(random, 2, 4, '.')}:{random.randrange(900)}\n" for _ in range(8))
    return {
        "at": START_MILLIS + 3 * number,
        "level": level,
        "logger": words(random, 2, 3, "."),
        "message": f'{words(random, 20, 70)} city="{random.choice(CITIES)}" {words(random, 5, 20)}',
        "trace": "".join(frames) if level == "ERROR" else None,
    }


WORKLOADS = {
    "events": Workload(EVENT, event),
    "orders": Workload(ORDER, order),
    "metrics": Workload(METRIC, metric),
    "logs": Workload(LOG, log),
}
