"""The library's serializer and deserializer, in a program that outlives a registry's changes."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

from messages.common import ANN, USER, every_flavour
from support.protos import sized, whole
from support.registry import Registry
from support.samples import ROW
from support.schemas import inline, record
from support.server import Reply
from support.tools import BIN, PATIENCE_SECONDS, SANITIZED
from support.wire import confluent, fingerprint, raw, soe

ROOT = Path(__file__).parents[3]
VALUE = {"id": 7, "name": "x"}
RECORD = raw(ROW, [VALUE])[0]

pytestmark = pytest.mark.skipif(SANITIZED, reason="only sanitized programs can link this build")


class Peer:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def ask(self, verb: str, data: bytes = b"") -> str:
        assert self.process.stdin and self.process.stdout
        print(verb, data.hex(), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, "the program has ended"
        return line.strip()

    def ask_until_done(self, verb: str, data: bytes) -> str:
        """Failures are remembered for a while."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (said := self.ask(verb, data)).startswith("!") and time.monotonic() < deadline:
            time.sleep(0.1)
        return said


Start = Callable[..., Peer]


@pytest.fixture(scope="module")
def program(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("peer") / "message_peer"
    source = ROOT / "tests/tools/support/drivers/message_peer.c"
    link = [f"-L{BIN.parent}", f"-Wl,-rpath,{BIN.parent}", "-lavrokit"]
    subprocess.check_call(["cc", f"-I{ROOT}/include", source, *link, "-o", path])
    return path


@pytest.fixture
def start(program: Path, registry: Registry) -> Iterator[Start]:
    with ExitStack() as stack:

        def started(*flags: str, envelope: str = "confluent") -> Peer:
            command = [str(program), registry.url, inline(ROW), envelope, "rows", *flags]
            pipe = subprocess.PIPE
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            return Peer(stack.enter_context(process))

        yield started


@every_flavour
def test_a_schema_is_registered_and_fetched_once(registry: Registry, start: Start) -> None:
    registry.add("users", USER)
    peer = start("register")
    for _ in range(3):
        assert peer.ask("write", RECORD) == confluent(2, ROW, [VALUE])[0].hex()
        assert peer.ask("read", confluent(2, ROW, [VALUE])[0]) == "7"
        assert peer.ask("read", confluent(1, USER, [ANN])[0]) == "5"
    assert len(registry.requests) == 3


def test_fingerprints_and_guids_are_found(registry: Registry, start: Start) -> None:
    guid = registry.add("users", USER).document.guid
    assert start().ask("read", confluent(guid, USER, [ANN])[0]) == "5"
    assert start(envelope="soe").ask("read", soe(USER, [ANN])[0]) == "5"


def test_protobuf_goes_there_and_back(start: Start) -> None:
    peer = start("register", "protobuf")
    message = b"\0\0\0\0\1\0" + whole(1, 14) + sized(2, "x")
    assert peer.ask("write", RECORD) == message.hex()
    assert peer.ask("read", message) == "7"


def test_a_message_that_does_not_match_fails_every_time(registry: Registry, start: Start) -> None:
    registry.add("rows", 'syntax = "proto3"; message Row { int64 id = 1; }', kind="PROTOBUF")
    peer = start("protobuf")
    for _ in range(3):
        assert "the message has no field for name" in peer.ask("write", RECORD)


def test_a_schema_that_arrives_later_is_found(registry: Registry, start: Start) -> None:
    peer, message = start(), confluent(1, ROW, [VALUE])[0]
    for _ in range(100):
        assert "has no version" in peer.ask("write", RECORD)
        assert "unknown schema id 1" in peer.ask("read", message)
    assert len(registry.requests) < 100
    registry.add("rows", ROW)
    assert peer.ask_until_done("write", RECORD) == message.hex()
    assert peer.ask_until_done("read", message) == "7"


def test_the_latest_version_is_asked_for_each_time(registry: Registry, start: Start) -> None:
    peer = start()
    for schema in ROW, USER:
        registry.add("rows", schema)
        assert peer.ask("latest") == fingerprint(schema)


def test_the_cache_does_not_cover_for_a_registry_that_is_back(
    registry: Registry, start: Start
) -> None:
    old, new = record("R", id="long", n="long"), record("R", n="long", id="long")
    first, second = confluent(1, ROW, [VALUE])[0], confluent(2, old, [{"id": 1, "n": 2}])[0]
    registry.add("rows", ROW)
    registry.add("pairs", old)
    earlier = start()
    assert (earlier.ask("read", first), earlier.ask("read", second)) == ("7", "1")
    registry.fail(Reply(503))
    peer = start()
    assert peer.ask("read", first) == "7"
    registry.recover()
    registry.rebuild()
    registry.add("rows", ROW)
    registry.add("pairs", new)
    time.sleep(10.1)
    assert peer.ask("read", second) == "2"
