"""Inputs that nobody would write on purpose, of the kinds that the fuzzers of tests/fuzz find."""

from support.registry import Registry, reply
from support.tools import BAD_DATA, IO_FAILED, run


def test_a_schema_that_a_registry_garbles_is_an_error() -> None:
    with Registry() as registry:
        registry.answer = lambda request: reply({"schema": "{"})  # type: ignore[method-assign]
        run("avro-schema", "get", "1", "-r", registry.url).fails(IO_FAILED, "schema id 1")


def test_a_type_with_no_name_is_quoted_as_empty() -> None:
    run("avro-schema", "show", '{"properties":{"a":{"type":[1]}}}').fails(BAD_DATA, '""')
