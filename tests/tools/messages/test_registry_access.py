"""Credentials and TLS."""

import base64
from pathlib import Path

import pytest

from messages.common import read_row
from support.certificates import Authority
from support.registry import Registry, reply
from support.samples import ROW, rows
from support.server import Reply, redirect
from support.tools import BAD_USAGE, IO_FAILED, write

SECRET = "s3cret:/@ é"
ESCAPED = "s3cret%3A%2F%40%20%C3%A9"
BASIC = "Basic " + base64.b64encode(f"ann:{SECRET}".encode()).decode()
BEARER = "Bearer s3cret.token"


@pytest.fixture(scope="module")
def authority(tmp_path_factory: pytest.TempPathFactory) -> Authority:
    return Authority(tmp_path_factory.mktemp("authority"), "ours")


def signed_in(url: str, password: str = ESCAPED) -> str:
    return url.replace("://", f"://ann:{password}@")


@pytest.mark.parametrize(
    ("file", "in_url", "variables", "sent"),
    [
        ("", False, {}, None),
        ("", False, {"SCHEMA_REGISTRY_USER_INFO": f"ann:{SECRET}"}, BASIC),
        ("", False, {"SCHEMA_REGISTRY_TOKEN": "s3cret.token"}, BEARER),
        ("", True, {"SCHEMA_REGISTRY_TOKEN": "outranked"}, BASIC),
        (f"\ufeffann:{SECRET}\r\n", False, {"SCHEMA_REGISTRY_TOKEN": "outranked"}, BASIC),
        (BEARER + "\n", True, {}, BEARER),
    ],
    ids=["none", "basic variable", "token variable", "url", "basic file", "token file"],
)
def test_credentials_come_from_a_file_the_url_or_the_environment_and_are_not_kept(
    registry: Registry, file: str, in_url: bool, variables: dict[str, str], sent: str | None
) -> None:
    registry.add("rows", ROW)
    flags = ("--registry-auth", write("auth", file)) if file else ()
    url = signed_in(registry.url) if in_url else registry.url
    assert read_row(url, *flags, env=variables).ok().values == rows(1)
    assert [it.headers["Authorization"] for it in registry.requests] == [sent]
    (entry,) = (it for it in Path("cache").rglob("*") if it.is_file())
    kept = f"{entry} {entry.read_text()}"
    assert "s3cret" not in kept and BASIC.split()[1] not in kept


@pytest.mark.parametrize(
    "answer",
    [
        Reply(401),
        Reply(200, b"<html>"),
        reply({"message": "Schema not found"}, 404),
        reply({"message": f"wrong password {SECRET}"}, 400),
        reply({"message": f"wrong header {BASIC}"}, 400),
    ],
    ids=["refused", "nonsense", "unknown", "echoes the password", "echoes the header"],
)
def test_a_failure_shows_the_url_but_no_password(registry: Registry, answer: Reply) -> None:
    registry.fail(answer)
    result = read_row(signed_in(registry.url))
    assert result.status and registry.url in result.stderr
    assert "s3cret" not in result.stderr and BASIC.split()[1] not in result.stderr


@pytest.mark.parametrize("password", ["s3cret/x", "1/s3cret", "s3cret#x", "s3cret?x", "s3 cret"])
def test_a_faulty_url_is_not_quoted(registry: Registry, password: str) -> None:
    # With this user, even a misreading of the URL could reach only loopback.
    url = registry.url.replace("://", f"://127.0.0.1:{password}@")
    assert "cret" not in read_row(url).fails(BAD_USAGE, "percent-encoded").stderr


@pytest.mark.parametrize("content", ["", "s3cret", "Bearer s3cret\nX-Other: 1"])
def test_faulty_credentials_are_neither_sent_nor_quoted(registry: Registry, content: str) -> None:
    result = read_row(registry.url, "--registry-auth", write("auth", content))
    assert "s3cret" not in result.fails(BAD_USAGE, "user:password").stderr
    assert not registry.requests


@pytest.mark.parametrize("line", [f"ann:{SECRET}", BEARER], ids=["basic", "bearer"])
@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"], ids=["port", "host"])
def test_credentials_follow_no_redirect_elsewhere(registry: Registry, host: str, line: str) -> None:
    with Registry(host=host) as other:
        other.add("rows", ROW)
        registry.fail(redirect(other.origin))
        read_row(registry.url, "--registry-auth", write("auth", line)).ok()
    assert registry.requests[0].headers["Authorization"]
    assert [it.headers["Authorization"] for it in other.requests] == [None]


def test_credentials_follow_a_redirect_within_the_registry(registry: Registry) -> None:
    registry.add("rows", ROW)
    registry.authorization = BASIC
    registry.fail(redirect(registry.origin), times=1)
    read_row(signed_in(registry.url)).ok()


def test_only_http_and_https_are_spoken(registry: Registry) -> None:
    Path("schemas/ids").mkdir(parents=True)
    write("schemas/ids/1", reply({"schema": '"int"'}).body)
    read_row(Path.cwd().as_uri()).fails(BAD_USAGE, "https://")
    registry.fail(redirect(Path.cwd().as_uri()))
    read_row(registry.url).fails(IO_FAILED, registry.url, "file")


def test_a_certificate_must_come_from_a_trusted_authority(authority: Authority) -> None:
    stranger = Authority(Path.cwd(), "stranger")
    with Registry(tls=authority.issue("server")) as registry:
        registry.add("rows", ROW)
        assert read_row(registry.url, "--registry-ca", authority.certificate).ok().values == rows(1)
        # Nor does the cache, now filled, cover for it.
        for flags in (), ("--registry-ca", stranger.certificate):
            read_row(registry.url, *flags).fails(IO_FAILED, registry.url, "certificate")
        assert len(registry.requests) == 1


def test_a_certificate_must_be_for_that_host(authority: Authority) -> None:
    with Registry(tls=authority.issue("elsewhere", "127.0.0.2")) as registry:
        read_row(registry.url, "--registry-ca", authority.certificate).fails(IO_FAILED, "name")
        assert not registry.requests


def test_a_client_certificate_is_presented(authority: Authority) -> None:
    client = authority.issue("client")
    trust = ("--registry-ca", authority.certificate)
    with Registry(tls=authority.issue("server"), client_ca=authority.certificate) as registry:
        registry.add("rows", ROW)
        read_row(registry.url, *trust, "--registry-timeout", 1).fails(IO_FAILED, registry.url)
        identity = ("--registry-cert", client.certificate, "--registry-key", client.key)
        assert read_row(registry.url, *trust, *identity).ok().values == rows(1)


def test_https_is_not_redirected_to_http(authority: Authority, registry: Registry) -> None:
    with Registry(tls=authority.issue("server")) as secure:
        secure.fail(redirect(registry.origin))
        read_row(secure.url, "--registry-ca", authority.certificate).fails(IO_FAILED, secure.url)
        assert secure.requests and not registry.requests


def test_the_cache_answers_when_tls_connections_are_dropped(authority: Authority) -> None:
    trust = ("--registry-ca", authority.certificate)
    with Registry(tls=authority.issue("server")) as registry:
        registry.add("rows", ROW)
        read_row(registry.url, *trust).ok()
        registry.drops_connections = True
        assert read_row(registry.url, *trust).ok("cache").values == rows(1)
