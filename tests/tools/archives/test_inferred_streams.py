"""Rolling or appending from a pipe keeps what was read, also while its schema is being inferred."""

import gzip
import signal

import pytest

from archives.common import values_in
from support.samples import row_json, rows
from support.tools import BAD_DATA, IO_FAILED, files_here, pack, start

pytestmark = pytest.mark.parametrize("way", [("--roll-records", "10000"), ("--append",)], ids=str)
Way = tuple[str, ...]


@pytest.mark.parametrize("count", [0, 25, 60_000])
@pytest.mark.parametrize("format_", ["json", "csv"])
def test_a_signal_commits_the_whole_records(way: Way, format_: str, count: int) -> None:
    table = "id,name\n" + "".join(f"{i},row {i}\n" for i in range(count)) + "7,half a na"
    with start("avro-pack", *way, "--from", format_, "-o", "out.avro") as tool:
        tool.send_alone(table.encode() if format_ == "csv" else row_json(count) + b'{"id":')
        tool.process.send_signal(signal.SIGTERM)
        result = tool.wait()
    assert (result.status, result.stderr) == (-signal.SIGTERM, "")
    assert values_in(files_here()) == rows(count)


def test_a_signal_after_the_end_commits_everything(way: Way) -> None:
    with start("avro-pack", *way, "-o", "out.avro") as tool:
        tool.send_alone(row_json(200_000))
        assert tool.process.stdin
        tool.process.stdin.close()
        tool.process.send_signal(signal.SIGINT)
        assert tool.process.wait() in (0, -signal.SIGINT)
    assert len(values_in(files_here())) == 200_000


def test_a_bad_record_commits_those_before_it(way: Way) -> None:
    text = row_json(25) + b"nope\n" + row_json(5)
    pack(*way, "-o", "out.avro", stdin=text).fails(BAD_DATA, "line 26")
    assert values_in(files_here()) == rows(25)


def test_a_cut_stream_commits_what_came(way: Way) -> None:
    cut = gzip.compress(row_json(25) + b'{"id":')[:-8]
    pack(*way, "-o", "out.avro", stdin=cut).fails(BAD_DATA, "standard input", "truncated")
    assert values_in(files_here()) == rows(25)


def test_a_missing_input_after_a_stream_commits_the_stream(way: Way) -> None:
    pack(*way, "-o", "out.avro", "-", "missing", stdin=row_json(25)).fails(IO_FAILED, "missing")
    assert values_in(files_here()) == rows(25)
