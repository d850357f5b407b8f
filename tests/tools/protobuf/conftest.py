from collections.abc import Iterator

import pytest

from support.google_runtime import Runtime, runtime


@pytest.fixture(scope="session")
def debian_protobuf() -> Iterator[Runtime]:
    with runtime(current=False) as started:
        yield started


@pytest.fixture(scope="session")
def current_protobuf() -> Iterator[Runtime]:
    with runtime(current=True) as started:
        yield started


@pytest.fixture
def google(request: pytest.FixtureRequest, syntax: str) -> Runtime:
    """The oldest runtime that knows the test's `syntax`."""
    name = "current_protobuf" if syntax == "editions" else "debian_protobuf"
    chosen: Runtime = request.getfixturevalue(name)
    return chosen
