"""URLs as input, from a server on loopback."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pytest

from archives.common import check
from support.certificates import Authority, Identity
from support.container import Container, build
from support.samples import ROW, row_json, rows
from support.server import Answer, Reply, Request, Server, redirect
from support.tools import BAD_DATA, IO_FAILED, cat, pack, run

VALUES = [Random(i).randbytes(10_000) for i in range(300)]
DATA = build("bytes", VALUES, per_block=2)


class FileServer(Server):
    """Gives one file for every path."""

    def __init__(self, tls: Identity | None = None) -> None:
        super().__init__(tls=tls)
        self.data = DATA
        self.headers: dict[str, str] = {}
        self.takes_ranges = True
        self.bytes_sent = 0
        self.url = f"{self.origin}/a.avro?signature=SECRET"

    def answer(self, request: Request) -> Reply:
        size = len(self.data)
        first, last = request.headers["Range"].removeprefix("bytes=").split("-")
        start, end = int(first), min(int(last or size) + 1, size)
        if not self.takes_ranges:
            return Reply(200, self.data, headers=self.headers)
        if start >= size:
            return Reply(416, headers={"Content-Range": f"bytes */{size}"})
        self.bytes_sent += end - start
        span = {"Content-Range": f"bytes {start}-{end - 1}/{size}"}
        return Reply(206, self.data[start:end], headers=self.headers | span)

    def drop_after(self, size: int, times: float = 1) -> None:
        self.fail(lambda request: bytes(self.answer(request))[:size], times)


@pytest.fixture
def server() -> Iterator[FileServer]:
    with FileServer() as started:
        yield started


def fetched(*arguments: str, **options: object) -> list[bytes]:
    return Container(pack(*arguments, **options).ok().stdout).values


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_whole_file_and_its_splits(server: FileServer, takes_ranges: bool) -> None:
    server.takes_ranges = takes_ranges
    assert fetched(server.url) == VALUES
    assert [it for k in "123" for it in fetched(server.url, "--split", f"{k}/3")] == VALUES
    assert cat("--count", server.url).ok().values == [len(VALUES)]


def test_a_split_fetches_little_more_than_its_share(server: FileServer) -> None:
    assert fetched(server.url, "--split", "2/4")
    assert server.bytes_sent < len(DATA) / 4 + 200_000


def test_json_is_inferred_from_one_fetch(server: FileServer) -> None:
    server.data = row_json(5)
    assert fetched(server.url.replace(".avro", ".jsonl")) == rows(5)
    assert len(server.requests) == 1


def test_an_empty_file_is_bad_data(server: FileServer) -> None:
    server.data = b""
    cat(server.url).fails(BAD_DATA, "empty")


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_dropped_connections_are_resumed(server: FileServer, takes_ranges: bool) -> None:
    server.takes_ranges = takes_ranges
    for size in sorted(Random(1).sample(range(500_000), 3)):
        server.drop_after(size)
    assert fetched(server.url) == VALUES
    assert len(server.requests) == 4


def test_a_busy_server_is_asked_again(server: FileServer) -> None:
    server.fail(Reply(503, b"later"), 1)
    assert fetched(server.url) == VALUES


def test_a_busy_server_gets_the_pause_that_it_asks_for(server: FileServer) -> None:
    server.fail(Reply(429, headers={"Retry-After": "2"}), 1)
    started = time.monotonic()
    assert fetched(server.url) == VALUES
    assert time.monotonic() - started >= 2


def test_a_server_that_always_drops_is_given_up(server: FileServer) -> None:
    server.takes_ranges = False
    server.drop_after(100_000, times=100)
    pack(server.url, "-o", "out.avro").fails(IO_FAILED, "at byte")
    assert not Path("out.avro").exists()


def test_a_short_answer_of_no_length_is_not_the_end(server: FileServer) -> None:
    part = DATA[: Container(DATA).blocks[9].end]
    server.fail(bytes(Reply(200, DATA))[: len(part) - len(DATA)], 1)
    server.fail(b"HTTP/1.1 200 OK\r\n\r\n" + part, 1)
    assert fetched(server.url) == VALUES


@pytest.mark.parametrize("sign", ["ETag", "Last-Modified", "size", "content"])
def test_a_file_that_changes_is_an_error(server: FileServer, sign: str) -> None:
    def drop_and_change(request: Request) -> Answer:
        answer = bytes(server.answer(request))[:100_000]
        server.headers = {sign: "new"}
        server.data = {"size": DATA + b"x", "content": DATA[::-1]}.get(sign, DATA)
        return answer

    server.headers = {sign: "old"}
    server.fail(drop_and_change, 1)
    pack(server.url).fails(IO_FAILED, "changed")


def test_a_redirect_is_followed(server: FileServer) -> None:
    with Server() as front:
        front.fail(redirect(server.origin))
        assert fetched(f"{front.origin}/a.avro", "--split", "1/1") == VALUES


def test_a_redirect_to_a_server_that_is_down_says_so(server: FileServer) -> None:
    server.go_down()
    with Server() as front:
        front.fail(redirect(server.origin))
        cat(f"{front.origin}/a.avro").fails(IO_FAILED, "connect")


def test_https_trusts_only_a_known_authority() -> None:
    authority = Authority(Path.cwd(), "private")
    with FileServer(authority.issue("files")) as server:
        cat(server.url).fails(IO_FAILED, "certificate")
        assert fetched(server.url, env={"CURL_CA_BUNDLE": str(authority.certificate)}) == VALUES


@pytest.mark.parametrize(
    "command",
    [
        "avro-cat",
        "avro-cat --print-schema",
        "avro-cat --split 1/2",
        "avro-cat --reader-schema",
        "avro-check",
        "avro-check --json",
        "avro-fp",
        "avro-pack",
        "avro-pack -s",
        "avro-schema show",
        "avro-schema infer",
    ],
)
def test_secrets_stay_out_of_all_output(server: FileServer, command: str) -> None:
    url = server.url.replace("//", "//user:SECRET@")
    sound = build(ROW, rows(3))
    for answer in (Reply(403), *(Reply(200, it) for it in (sound, sound[:-1], sound[:30], b"{"))):
        server.recover()
        server.fail(answer)
        done = run(*command.split(), url)
        assert server.take_targets()[0] == "/a.avro?signature=SECRET"
        assert "SECRET" not in done.stderr and b"SECRET" not in done.stdout


def test_a_url_is_named_without_its_query(server: FileServer) -> None:
    assert check("--json", server.url).ok().values[0]["file"] == f"{server.origin}/a.avro"
