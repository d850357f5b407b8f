"""A registry that is down, slow or wrong, and the cache that covers for it."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from messages.common import A_TRIP, WHOLE_TRIP, add_trip, from_kafka, read_row
from support.registry import Registry, reply
from support.samples import ROW, ROW_FLAGS, row_json, rows
from support.schemas import record
from support.server import HANG_UP, STALL, Answer, Reply, Request, redirect
from support.tools import BAD_DATA, IO_FAILED, cat, pack, start, wait_until
from support.wire import confluent, fingerprint, framed, soe

A_ROW = soe(ROW, rows(1))[0]
RENAMED = record("Row", key="long", label="string")
NONSENSE: dict[str, Answer] = {
    "html": Reply(200, b"<html>Sign in</html>"),
    "empty": Reply(200),
    "cut json": Reply(200, b'{"schema":"'),
    "number": reply(7),
    "no schema": reply({"id": 1}),
    "schema of the wrong type": reply({"schema": 5}),
    "invalid schema": reply({"schema": '{"type":"nope"}'}),
    "bad references": reply({"schema": '"int"', "references": [{"name": 1}]}),
    "deep": Reply(200, b"[" * 100_000),
    "another server's 404": Reply(404, b"<h1>Not Found</h1>"),
    "not http": b"SSH-2.0-x\r\n",
}


def cache_files() -> list[Path]:
    return [it for it in Path("cache").rglob("*") if it.is_file()]


@pytest.fixture
def registry(registry: Registry) -> Registry:
    registry.add("rows", ROW)
    return registry


@pytest.mark.parametrize("name", NONSENSE)
def test_nonsense_is_a_failure_of_the_registry(registry: Registry, name: str) -> None:
    registry.fail(NONSENSE[name])
    assert not read_row(registry.url).fails(IO_FAILED, registry.url).stdout
    cat("-r", registry.url, stdin=A_ROW).fails(IO_FAILED, registry.url, fingerprint(ROW))
    assert not cache_files()


@pytest.mark.parametrize("answer", [{}, {"id": "1"}, {"id": -1}, {"id": 1 << 32}], ids=str)
def test_nothing_is_written_under_an_id_that_is_nonsense(
    registry: Registry, answer: object
) -> None:
    registry.fail(reply(answer))
    flags = ("--to", "confluent", "--subject", "s", "--register", "-r", registry.url)
    assert not pack(*ROW_FLAGS, *flags, stdin=row_json(1)).fails(IO_FAILED, registry.url).stdout


def test_a_listing_that_breaks_off_is_not_taken_for_the_whole(registry: Registry) -> None:
    registry.page_size = 1
    registry.add("a", RENAMED)
    registry.fail(Reply(200, b"<html>"), on="offset=1")
    cat("-r", registry.url, stdin=A_ROW).fails(IO_FAILED, registry.url)


def test_a_reply_has_a_limit(registry: Registry) -> None:
    registry.fail(Reply(200, b" " * 100_000))
    read_row(registry.url, "--max-schema", "1K").fails(IO_FAILED, "limit", "--max-schema")


def test_a_registry_that_is_down_rejects_no_record(registry: Registry) -> None:
    registry.go_down()
    flags = ("--rejects", "bad", "--registry-timeout", 1)
    assert "rejected" not in read_row(registry.url, *flags).fails(IO_FAILED, registry.url).stderr
    assert not Path("bad").exists()


def test_a_silent_registry_is_given_up_on(registry: Registry) -> None:
    registry.fail(STALL)
    read_row(registry.url, "--registry-timeout", 1).fails(IO_FAILED, registry.url, "timed out")


def test_a_signal_ends_the_wait_and_leaves_no_file(registry: Registry) -> None:
    registry.fail(STALL)
    flags = (*from_kafka(registry.url), "--registry-timeout", "3600", "-o", "out.avro")
    with start("avro-pack", *flags) as tool:
        tool.send(framed("len32", confluent(1, ROW, rows(1))))
        wait_until(lambda: registry.requests)
        tool.process.terminate()
        assert tool.wait().status == -signal.SIGTERM
    assert not os.listdir()


@pytest.mark.parametrize(
    "fault",
    [*map(Reply, (408, 429, 500, 502, 504)), HANG_UP, bytes(reply({"schema": '"int"'}))[:-3]],
    ids=["408", "429", "500", "502", "504", "hang-up", "cut short"],
)
def test_a_failure_that_may_pass_is_retried(registry: Registry, fault: Answer) -> None:
    registry.fail(fault, times=1)
    assert read_row(registry.url).ok().values == rows(1)
    assert len(registry.requests) == 2


def test_a_retry_waits_as_long_as_the_registry_asks(registry: Registry) -> None:
    registry.fail(Reply(429, headers={"Retry-After": "2"}), times=1)
    started = time.monotonic()
    assert read_row(registry.url).ok().values == rows(1)
    assert time.monotonic() - started >= 2


def test_a_pause_past_the_timeout_is_not_waited_for(registry: Registry) -> None:
    registry.fail(Reply(429, headers={"Retry-After": "3600"}))
    read_row(registry.url).fails(IO_FAILED, "429")
    assert len(registry.requests) == 1


@pytest.mark.parametrize(("status", "requests"), [(503, 4), (400, 1), (401, 1), (403, 1)])
def test_retries_are_bounded(registry: Registry, status: int, requests: int) -> None:
    registry.fail(Reply(status))
    read_row(registry.url).fails(IO_FAILED, registry.url, str(status))
    assert len(registry.requests) == requests


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_keeps_the_method_and_body(registry: Registry, status: int) -> None:
    registry.fail(redirect(registry.origin, status), times=1)
    flags = ("--to", "confluent", "--subject", "new", "--register", "-r", registry.url)
    pack(*ROW_FLAGS, *flags, stdin=row_json(1)).ok()
    assert registry.versions[-1].subject == "new"


def test_endless_redirects_end(registry: Registry) -> None:
    registry.fail(redirect(registry.origin))
    read_row(registry.url).fails(IO_FAILED, registry.url, "redirects")


def test_the_cache_answers_with_a_note_when_the_registry_is_down(registry: Registry) -> None:
    stream = framed("len32", confluent(add_trip(registry).id, WHOLE_TRIP, [A_TRIP]))
    cat(*from_kafka(registry.url), stdin=stream).ok()
    registry.go_down()
    assert cat(*from_kafka(registry.url), stdin=stream).ok("cache").values == [A_TRIP]


@pytest.mark.parametrize("name", ["html", "invalid schema", "another server's 404", "not http"])
def test_the_cache_answers_for_a_registry_that_fails(registry: Registry, name: str) -> None:
    read_row(registry.url).ok()
    registry.fail(NONSENSE[name])
    for _ in range(2):
        assert read_row(registry.url).ok("cache").values == rows(1)


def test_a_silent_registry_is_waited_for_once_when_the_cache_can_answer(registry: Registry) -> None:
    registry.add("other", RENAMED)
    stream = framed("len32", confluent(1, ROW, rows(1)) + confluent(2, ROW, rows(1)))
    expected = cat(*from_kafka(registry.url), stdin=stream).ok().stdout
    registry.fail(STALL)
    registry.take_targets()
    result = cat(*from_kafka(registry.url), "--registry-timeout", 1, stdin=stream)
    assert result.ok("cache").stdout == expected
    assert registry.take_targets() == ["/schemas/ids/1"]


def test_a_rebuilt_registry_overrules_the_cache(registry: Registry) -> None:
    read_row(registry.url).ok()
    registry.rebuild()
    read_row(registry.url).fails(BAD_DATA, "unknown schema id 1")
    registry.add("rows", RENAMED)
    assert read_row(registry.url).ok().values == [{"key": 0, "label": "row 0"}]
    registry.fail(NONSENSE["html"])
    assert read_row(registry.url).ok("cache").values == [{"key": 0, "label": "row 0"}]


def test_a_given_time_out_holds_even_with_a_cached_answer(registry: Registry) -> None:
    def slowly(request: Request) -> Reply:
        time.sleep(2.2)  # Longer than the tool waits by default, when it has the cache.
        return registry.answer(request)

    read_row(registry.url).ok()
    registry.rebuild()
    registry.add("rows", RENAMED)
    registry.fail(slowly)
    result = read_row(registry.url, "--registry-timeout", 100)
    assert result.ok().values == [{"key": 0, "label": "row 0"}]


def test_the_cache_does_not_cover_for_refused_credentials(registry: Registry) -> None:
    read_row(registry.url).ok()
    registry.authorization = "Bearer new"
    read_row(registry.url).fails(IO_FAILED, "401")


def test_guids_and_fingerprints_come_from_the_cache_first(registry: Registry) -> None:
    by_guid = framed("len32", confluent(registry.versions[0].document.guid, ROW, rows(1)))
    for asks in True, False:
        assert cat(*from_kafka(registry.url), stdin=by_guid).ok().values == rows(1)
        assert bool(registry.take_targets()) == asks
        assert cat("-r", registry.url, stdin=A_ROW).ok().values == rows(1)
        assert bool(registry.take_targets()) == asks


def test_a_new_fingerprint_renews_the_index_and_keeps_the_old(registry: Registry) -> None:
    cat("-r", registry.url, stdin=A_ROW).ok()
    registry.rebuild()
    registry.add("rows", RENAMED)
    cat("-r", registry.url, stdin=soe(RENAMED, [{"key": 1, "label": ""}])[0]).ok()
    assert cat("-r", registry.url, stdin=A_ROW).ok().values == rows(1)


def test_each_registry_has_its_own_cache(registry: Registry) -> None:
    read_row(registry.url).ok()
    with Registry() as other:
        other.fail(NONSENSE["html"])
        read_row(other.url).fails(IO_FAILED, other.url)


@pytest.mark.parametrize("damage", ["empty", "cut", "altered"])
def test_a_damaged_entry_is_fetched_again(registry: Registry, damage: str) -> None:
    by_guid = framed("len32", confluent(registry.versions[0].document.guid, ROW, rows(1)))

    def read_both() -> None:
        assert cat(*from_kafka(registry.url), stdin=by_guid).ok().values == rows(1)
        assert cat("-r", registry.url, stdin=A_ROW).ok().values == rows(1)

    read_both()
    sound = {it: it.read_bytes() for it in cache_files()}
    assert len(sound) == 2
    for path, data in sound.items():
        altered = data.replace(b'\\"id', b'\\"di')
        path.write_bytes({"empty": b"", "cut": data[:-9], "altered": altered}[damage])
    read_both()
    assert {it: it.read_bytes() for it in cache_files()} == sound


def test_processes_may_share_the_cache(registry: Registry) -> None:
    with ThreadPoolExecutor(8) as pool:
        for result in pool.map(lambda _: cat("-r", registry.url, stdin=A_ROW), range(8)):
            assert result.ok().values == rows(1)
    assert len(cache_files()) == 1
    registry.go_down()
    assert cat("-r", registry.url, stdin=A_ROW).ok().values == rows(1)


def test_the_cache_is_under_home_by_default_and_is_never_needed(registry: Registry) -> None:
    read_row(registry.url, env={"XDG_CACHE_HOME": "", "HOME": os.getcwd()}).ok()
    assert os.listdir(".cache/avrokit")
    assert read_row(registry.url, env={"XDG_CACHE_HOME": "/dev/null"}).ok().values == rows(1)
