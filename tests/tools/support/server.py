"""An HTTP or HTTPS server on loopback, which records its requests and fails on demand."""

import http.client
import math
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from support.certificates import Identity


@dataclass(frozen=True)
class Request:
    method: str
    target: str  # the path and query, as sent
    headers: http.client.HTTPMessage
    body: bytes


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes = b""
    content_type: str = "text/html"
    headers: dict[str, str] = field(default_factory=dict)

    def __bytes__(self) -> bytes:
        headers = {"Content-Type": self.content_type, "Content-Length": len(self.body)}
        lines = [f"{name}: {it}\r\n" for name, it in (headers | self.headers).items()]
        return f"HTTP/1.1 {self.status} Reply\r\n{''.join(lines)}\r\n".encode() + self.body


class Stall:
    """The connection stays open and silent until the client gives up."""


STALL = Stall()
# Bytes go out as they are, and then the connection closes.
Answer = Reply | bytes | Stall
HANG_UP = b""


def redirect(origin: str, status: int = 307) -> Callable[[Request], Reply]:
    """To the same target under another origin, such as `Server.origin`."""
    return lambda request: Reply(status, headers={"Location": origin + request.target})


@dataclass
class _Fault:
    answer: Answer | Callable[[Request], Answer]
    times: float
    on: str


class Server:
    """A context manager. Subclasses override `answer`, which runs for one request at a time."""

    def __init__(
        self, host: str = "127.0.0.1", tls: Identity | None = None, client_ca: Path | None = None
    ) -> None:
        self.requests: list[Request] = []
        # As a proxy does whose back end has gone: before any TLS handshake.
        self.drops_connections = False
        self._faults: list[_Fault] = []
        self._lock = threading.Lock()
        self._tls = None
        if tls:
            self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._tls.load_cert_chain(tls.certificate, tls.key)
            if client_ca:
                self._tls.load_verify_locations(client_ca)
                self._tls.verify_mode = ssl.CERT_REQUIRED
        self._socket = socket.create_server((host, 0), backlog=64)
        self._address = self._socket.getsockname()
        self.origin = f"{'https' if tls else 'http'}://{host}:{self._address[1]}"
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def answer(self, request: Request) -> Answer:
        return Reply(404, b"<h1>Not Found</h1>")

    def fail(
        self, answer: Answer | Callable[[Request], Answer], times: float = math.inf, on: str = ""
    ) -> None:
        """Gives this answer to the next requests whose target holds `on`."""
        self._faults.append(_Fault(answer, times, on))

    def recover(self) -> None:
        self._faults.clear()

    def go_down(self) -> None:
        """Refuses new connections from now on, but keeps the port from anyone else."""
        self._close()
        self._socket = socket.socket()
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._socket.bind(self._address)

    def take_targets(self) -> list[str]:
        """Those of the requests since the last call."""
        taken, self.requests = self.requests, []
        return [it.target for it in taken]

    def _close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self._socket.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                connection, _ = self._socket.accept()
                threading.Thread(target=self._serve, args=[connection], daemon=True).start()

    def _serve(self, plain: socket.socket) -> None:
        with plain, suppress(OSError):
            if self.drops_connections:
                plain.recv(1 << 16)
                return
            with self._tls.wrap_socket(plain, server_side=True) if self._tls else plain as secured:
                self._converse(secured)

    def _converse(self, connection: socket.socket) -> None:
        with connection.makefile("rb") as stream:
            while line := stream.readline():
                method, target, _ = line.decode().split(" ")
                headers = http.client.parse_headers(stream)
                body = stream.read(int(headers.get("Content-Length", 0)))
                answer = self._choose(Request(method, target, headers, body))
                if isinstance(answer, Stall):
                    stream.read()
                    return
                connection.sendall(bytes(answer))
                if isinstance(answer, bytes):
                    return

    def _choose(self, request: Request) -> Answer:
        with self._lock:
            self.requests.append(request)
            for fault in self._faults:
                if fault.times and fault.on in request.target:
                    fault.times -= 1
                    return fault.answer(request) if callable(fault.answer) else fault.answer
            return self.answer(request)
