"""The report's section on how far the main cases are from the least that they could take."""

from measure import seconds
from programs import Command
from sections import Bench, Rows


def read(path: object) -> Command:
    return ["dd", f"if={path}", "bs=256k", "status=none"]


def floors(bench: Bench) -> Rows:
    """Seconds on one thread, beside reading the input, running the codec and copying the output."""
    # Reading a file stands for copying its bytes. The codec's time is that of recompressing whole
    # blocks to or from no codec, which looks at no record, less that of copying them.
    yield ["case", "avrokit", "input", "codec", "output", "avrokit / their sum"]
    pack = bench.avrokit.tool("avro-pack")
    for data in bench.datasets:
        for codec in bench.codecs:
            plain, packed, text = data.avro("null"), data.avro(codec), data.json()
            for job, source, result, before, after in (
                ("cat", packed, text, packed, "null"),
                ("pack", text, packed, plain, codec),
            ):
                commands: list[Command] = [
                    [*bench.ours(job, data, codec), "-j1"],
                    read(source),
                    read(result),
                    [pack, "-j1", before, "--codec", after],
                    [pack, "-j1", before],
                ]
                ours, reading, copying, recoding, passing = seconds(commands, bench.runs)
                parts = [reading, recoding - passing if codec != "null" else 0, copying]
                cells = [f"{it:.3f}" for it in (ours, *parts)]
                yield [f"{job} {data.name} {codec}", *cells, f"{ours / sum(parts):.1f}x"]
