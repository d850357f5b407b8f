"""Every test runs in an empty directory of its own. Each peer starts once, when first needed."""

from collections.abc import Iterator
from pathlib import Path

import pytest

# Before the first import, so that failed assertions in the helpers show their values.
pytest.register_assert_rewrite("support")

from support import peers  # noqa: E402


@pytest.fixture(autouse=True)
def _own_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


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


@pytest.fixture
def peer(request: pytest.FixtureRequest) -> peers.Peer:
    """One of the four above, named by an indirect parameter."""
    chosen: peers.Peer = request.getfixturevalue(request.param)
    return chosen
