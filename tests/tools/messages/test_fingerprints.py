"""avro-fp: canonical forms and digests."""

import gzip
import hashlib
from pathlib import Path

import pytest

from messages.common import ANN, USER, every_framing, every_real_framing, numbered, store
from support import generate
from support.container import build
from support.peers import Driver
from support.registry import Registry
from support.samples import ROW, rows
from support.schemas import Schema, inline, record
from support.tools import BAD_DATA, BAD_USAGE, IO_FAILED, Argument, fp, write
from support.wire import canonical, confluent, fingerprint, framed, soe

FLAGS = {
    "canonical": ["--canonical"],
    "rabin": [],
    "decimal": ["--decimal"],
    "md5": ["--algo", "md5"],
    "sha256": ["--algo", "sha256"],
}


def printed(form: str, schemas: list[Schema]) -> list[str]:
    files = [write(f"{i}.avsc", inline(it)) for i, it in enumerate(schemas)]
    return [line.split("  ")[0] for line in fp(*FLAGS[form], *files).ok().lines]


def test_random_schemas_agree_with_the_specification() -> None:
    schemas = [generate.case(seed, 0).schema for seed in range(150)]
    forms = [canonical(it) for it in schemas]
    assert printed("canonical", schemas) == forms
    assert printed("rabin", schemas) == [fingerprint(it) for it in schemas]
    for name in "md5", "sha256":
        assert printed(name, schemas) == [
            hashlib.new(name, it.encode()).hexdigest() for it in forms
        ]


@pytest.mark.parametrize("peer", ["apache_python", "fastavro", "java"], indirect=True)
def test_random_schemas_agree_with_peers(peer: Driver, request: pytest.FixtureRequest) -> None:
    apache = request.node.callspec.params["peer"] == "apache_python"
    schemas = [generate.case(seed, 0, logical=not apache).schema for seed in range(60)]
    if apache:  # It declares a fixed again at each use.
        schemas = [it for it in schemas if '"fixed"' not in inline(it)]
    theirs = [peer.call("digests", schema=it) for it in schemas]
    for form in theirs[0]:
        assert printed(form, schemas) == [it[form] for it in theirs]


def test_rabin_is_in_wire_order_or_a_signed_long() -> None:
    assert fp(stdin='"int"').ok().text == "8f5c393f1ad57572  -\n"
    assert printed("decimal", ["int", "boolean"]) == ["8247732601305521295", "-6970731678124411036"]


def test_the_form_drops_all_that_does_not_affect_parsing() -> None:
    source = r"""{"fields": [
        {"type": {"type": "string", "x": 1}, "name": "\u0061", "order": "ignore", "default": ""},
        {"name": "b", "doc": "é", "type": {"size": 4, "name": "F", "type": "fixed"}},
        {"name": "c", "aliases": ["d"], "type": ["F", {"type": "int", "logicalType": "date"}]}],
      "namespace": "n", "name": "R", "type": "error", "aliases": ["Q"]}"""
    assert fp("--canonical", stdin=source).ok().lines == [
        '{"name":"n.R","type":"record","fields":[{"name":"a","type":"string"},'
        '{"name":"b","type":{"name":"n.F","type":"fixed","size":4}},'
        '{"name":"c","type":["n.F","int"]}]}'
    ]


def test_a_schema_may_come_in_any_kind_of_input() -> None:
    files: list[Argument] = [
        write("row.avsc", "\ufeff" + inline(ROW) + "\r\n"),
        write("row.avsc.gz", gzip.compress(inline(ROW).encode())),
        write("rows.avro", build(ROW, rows(2))),
        write("rows.bin", soe(ROW, rows(1))[0]),
        "-",
        inline(ROW),
    ]
    assert fp(*files, stdin=inline(ROW)).ok().lines == [f"{fingerprint(ROW)}  {it}" for it in files]


@every_real_framing
def test_a_framed_stream_lists_each_fingerprint_once_with_no_schema(framing: str) -> None:
    order = [2, 0, 2, 2, 1, 0]
    stream = framed(framing, [soe(numbered(i), [{f"n{i}": -98}])[0] for i in order])
    assert fp("--in-framing", framing, stdin=stream).ok().lines == [
        f"{fingerprint(numbered(i))}  -" for i in (2, 0, 1)
    ]


def test_an_unframed_stream_needs_schemas_only_if_it_mixes_them() -> None:
    same = b"".join(soe(ROW, rows(3)))
    assert fp(stdin=same).ok().lines == [f"{fingerprint(ROW)}  -"]
    mixed = same + soe(USER, [ANN])[0]
    fp(stdin=mixed).fails(BAD_DATA, fingerprint(ROW), "next message cannot be found")
    assert len(fp(*store({"row": ROW, "user": USER}), stdin=mixed).ok().lines) == 2


@every_framing
def test_confluent_messages_list_the_schemas_of_their_ids(registry: Registry, framing: str) -> None:
    user, row = registry.add("u", USER), registry.add("r", ROW)
    stream = framed(framing, confluent(row.id, ROW, rows(2)) + confluent(user.id, USER, [ANN]))
    flags = ("--from", "confluent", "--in-framing", framing, "-r", registry.url)
    assert fp("--canonical", *flags, stdin=stream).ok().lines == [canonical(ROW), canonical(USER)]


def test_other_digests_of_a_stream_need_its_schema() -> None:
    fp("--algo", "md5", stdin=soe(ROW, rows(1))[0]).fails(BAD_DATA, fingerprint(ROW))


@pytest.mark.parametrize(
    ("source", "says"),
    [("", "empty"), ("{", "schema"), (inline(record("R", a="Missing")), "Missing")],
)
def test_what_is_no_schema_has_no_fingerprint(source: str, says: str) -> None:
    assert not fp(write("bad.avsc", source)).fails(BAD_DATA, "bad.avsc", says).stdout


def test_a_missing_file_is_a_failure_of_input() -> None:
    fp(Path("absent.avsc")).fails(IO_FAILED, "absent.avsc")


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--algo", "sha1"], "rabin, md5 or sha256"),
        (["--algo", "md5", "--decimal"], "--decimal"),
        (["--resolve", "abc"], "16 hexadecimal digits"),
        (["--resolve", "0" * 16, "file"], "no files"),
        (["--add"], "--store"),
    ],
)
def test_bad_usage_is_explained(flags: list[Argument], says: str) -> None:
    fp(*flags, stdin='"int"').fails(BAD_USAGE, says)
