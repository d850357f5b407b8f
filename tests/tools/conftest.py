"""Every test runs in an empty directory of its own. Each peer starts once, when first needed."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

# Before the first import, so that failed assertions in the helpers show their values.
pytest.register_assert_rewrite("support")

from support import peers  # noqa: E402
from support.registry import Registry  # noqa: E402


@pytest.fixture(autouse=True)
def _own_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(autouse=True, scope="session")
def _no_outside_settings() -> Iterator[None]:
    """No test may reach the user's own registry, store or proxy."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("SCHEMA_REGISTRY_", "AVROKIT_STORE")) or "_proxy" in name.lower():
                patch.delenv(name)
        yield


@pytest.fixture
def registry(request: pytest.FixtureRequest) -> Iterator[Registry]:
    """Empty. An indirect parameter names another flavour than Confluent's."""
    with Registry(getattr(request, "param", "confluent")) as double:
        yield double


@pytest.fixture
def broker() -> Iterator[str]:
    """librdkafka's mock cluster, which lives in a producer that waits for input."""
    command = ["kcat", "-P", "-t", "idle", "-b", "127.0.0.1:0", "-X", "test.mock.num.brokers=1"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stderr=pipe, text=True) as holder:
        try:
            assert holder.stderr
            notice = holder.stderr.readline()
            address = re.search(r"replaced with (127\.0\.0\.1:\d+)", notice)
            assert address, notice
            yield address[1]
        finally:
            holder.kill()


@pytest.fixture(scope="session")
def avro_c() -> peers.AvroC:
    return peers.AvroC()


@pytest.fixture(scope="session")
def apache_python() -> Iterator[peers.Driver]:
    with peers.apache_python() as driver:
        yield driver


@pytest.fixture(scope="session")
def fastavro() -> Iterator[peers.Driver]:
    with peers.fastavro() as driver:
        yield driver


@pytest.fixture(scope="session")
def java(tmp_path_factory: pytest.TempPathFactory) -> Iterator[peers.Driver]:
    with peers.java(tmp_path_factory.mktemp("java")) as driver:
        yield driver


@pytest.fixture(scope="session")
def confluent() -> Iterator[peers.Driver]:
    with peers.confluent() as driver:
        yield driver


@pytest.fixture
def peer(request: pytest.FixtureRequest) -> peers.Peer:
    """One of the peers above, named by an indirect parameter."""
    chosen: peers.Peer = request.getfixturevalue(request.param)
    return chosen
