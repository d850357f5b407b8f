"""Java and fastavro read every kind of result."""

from pathlib import Path

import pytest

from archives.common import archive, check, opened, series
from support.peers import Peer
from support.samples import row_json
from support.tools import BAD_DATA, pack, write


@pytest.mark.parametrize("peer", ["java", "fastavro"], indirect=True)
def test_every_result_is_read_whole(peer: Peer) -> None:
    a, b = archive("a.avro", 100), archive("b.avro", 100, 100, "deflate")
    pack(a, b, "-o", "out-merged.avro").ok()
    pack(a, b, "--codec", "zstandard", "-o", "out-recompressed.avro").ok()
    pack(a, b, "--reproducible", "-o", "out-reproducible.avro").ok()
    pack(a, b, "--roll-records", 120, "-o", "out-rolled.avro").ok()
    pack(a, "--split", "2/3", "-o", "out-split.avro").ok()
    pack(a, "--split", "1/999", "-o", "out-empty-split.avro").ok()
    peer.copy(a, Path("out-appended.avro"), "deflate")
    pack("--append", "-o", "out-appended.avro", stdin=row_json(5, 100)).ok()
    holed = write("holed.avro", a.read_bytes()[:500] + a.read_bytes()[520:])
    check("--repair", holed, "-o", "out-repaired.avro").fails(BAD_DATA)
    assert len(series()) == 9
    for path in series():
        peer.copy(path, Path("copy.avro"), "null")
        assert opened("copy.avro").values == opened(path).values
