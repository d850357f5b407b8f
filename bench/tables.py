"""The report's sections on CSV and on picking records and fields."""

from dataset import Dataset
from measure import piped, seconds
from programs import Command
from sections import Bench, Rows

# polars has no CSV for nested columns.
FLAT = ("events", "metrics", "logs")


def csv_cases(bench: Bench, data: Dataset) -> dict[str, list[Command]]:
    """For each direction, our command and polars'."""
    polars = bench.peers["polars"].cat(data.avro("snappy"))[:2]
    to_csv: Command = [*bench.ours("cat", data), "--to", "csv"]
    text = data.output("csv", to_csv)
    return {
        "to": [to_csv, [*polars, "to-csv", data.avro("snappy")]],
        "from": [
            [bench.avrokit.tool("avro-pack"), "-s", data.schema(), text],
            [*polars, "from-csv", text],
        ],
    }


def csv(bench: Bench) -> Rows:
    """Seconds from a snappy container to CSV, and back."""
    yield ["case", "avrokit", "polars", "times as fast"]
    for data in bench.datasets:
        if data.name in FLAT and "polars" in bench.peers:
            for direction, commands in csv_cases(bench, data).items():
                ours, theirs = seconds(commands, bench.runs)
                cells = [f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}x"]
                yield [f"{data.name} {direction} CSV", *cells]


def selection(bench: Bench) -> Rows:
    """Seconds to print two fields of a tenth of the events, beside printing everything."""
    yield ["codec", "avrokit", "avrocat and jq", "times as fast", "everything", "times as fast"]
    for data in bench.datasets:
        if data.name != "events" or "avrocat" not in bench.peers:
            continue
        # Users are drawn evenly from five million.
        flags = ["--fields", "id,path", "--where", "user<500000"]
        query = "select(.user < 500000) | {id, path}"
        for codec in ("null", "snappy"):
            whole = bench.ours("cat", data, codec)
            with_jq = piped(data.cat(bench.peers["avrocat"], codec), ["jq", "-c", query])
            ours, *others = seconds([[*whole, *flags], with_jq, whole], bench.runs)
            cells = [cell for it in others for cell in (f"{it:.3f}", f"{it / ours:.1f}x")]
            yield [codec, f"{ours:.3f}", *cells]
