"""Serves the page and the session's answers to this machine's browser, and to nothing else."""

from __future__ import annotations

import json
import os
import threading
import time
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qs

from shaderlang.gpu import GpuError
from shaderlang.live import BadRequest, blobs
from shaderlang.live.blobs import JSON, SCRIPT, Blob
from shaderlang.live.session import Session

HOST = "127.0.0.1"
_HOST_NAMES = (HOST, "localhost")
#: A few small files are cheap to look at, and a watcher of folders must wait longer than this for a save to end.
_POLL_SECONDS = 0.01
#: A stream of events finds that its page has gone only when it writes.
_HEARTBEAT_SECONDS = 15
_MOST_BYTES = 256 * 2**20
_TYPES = {".html": "text/html; charset=utf-8", ".css": "text/css", ".js": SCRIPT, ".svg": "image/svg+xml"}
#: VS Code's frames on the desktop, and editors that this machine serves. None can read what it frames.
_FRAMERS = ["vscode-webview:", "vscode-file:", *(f"http://{name}:*" for name in _HOST_NAMES)]
_HEADERS = {
    "Content-Security-Policy": "; ".join(
        ["default-src 'self'", "base-uri 'none'", "form-action 'none'", " ".join(["frame-ancestors", *_FRAMERS])]
    ),
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingTCPServer):
    daemon_threads = True
    # On Windows this would let two servers share a port.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64

    def __init__(self, session: Session, port: int) -> None:
        """Port 0 is any that is free. Raises `OSError`."""
        super().__init__((HOST, port), _Handler)
        self.session = session
        port = self.server_address[1]
        self.address = f"http://{HOST}:{port}/"
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in _HOST_NAMES}
        self.page = {
            each.name.removesuffix("index.html"): Blob(each.read_bytes(), _TYPES[extension])
            for each in files(__package__).joinpath("page").iterdir()
            if (extension := os.path.splitext(each.name)[1]) in _TYPES
        }
        #: Counts the changes of the shader's files.
        self.edition = 0
        self.changed = threading.Condition()

    def run(self) -> None:
        """Until an interrupt."""
        threading.Thread(target=self.serve_forever, args=[0.1], daemon=True).start()
        try:
            while True:
                time.sleep(_POLL_SECONDS)
                if self.session.refresh():
                    with self.changed:
                        self.edition += 1
                        self.changed.notify_all()
        finally:
            self.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *arguments: Any) -> None:
        """The terminal is for the address."""

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        if not self._is_from_the_page():
            self._refuse(HTTPStatus.FORBIDDEN, f"this preview answers only its own page, at {self.server.address}")
            return False
        return True

    def _is_from_the_page(self) -> bool:
        """Another site reaches this machine by a name of its own, or says where it is from. It may link to the page."""
        host = self.headers.get("Host", "").lower()
        if host not in self.server.hosts or self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return False
        is_opening = (self.command, self._name, self.headers.get("Sec-Fetch-Mode")) == ("GET", "", "navigate")
        return is_opening or self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")

    @property
    def _name(self) -> str:
        return self.path.partition("?")[0].removeprefix("/")

    def do_GET(self) -> None:
        if self._name == "events":
            self._send_events()
        elif found := self.server.page.get(self._name) or self.server.session.blob(self._name):
            self._send(HTTPStatus.OK, found)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such file")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not (length.isdecimal() and len(length) < 20):
            return self._refuse(HTTPStatus.LENGTH_REQUIRED, "a request must give its length")
        if int(length) > _MOST_BYTES:
            return self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"a file may have {_MOST_BYTES >> 20} MiB")
        try:
            answer = self._answer(self.rfile.read(int(length)))
        except (BadRequest, GpuError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except Exception as error:  # The next edit may not meet the fault, so the preview goes on.
            message = f"a fault of the compiler ({type(error).__name__}: {error}); please report it"
            return self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, message)
        return self._send(HTTPStatus.OK, Blob(json.dumps(answer).encode(), JSON))

    def _answer(self, body: bytes) -> object:
        if self._name == "files":
            query = {key: values[0] for key, values in parse_qs(self.path.partition("?")[2]).items()}
            return self.server.session.files.dropped(query.get("kind", ""), query.get("name", ""), body)
        try:
            asked = json.loads(body)
        except (ValueError, RecursionError):
            raise BadRequest("the request is not JSON") from None
        return self.server.session.answer(self._name, asked)

    def _send_events(self) -> None:
        """One at once, and one after each change."""
        self._begin(HTTPStatus.OK, {"Content-Type": "text/event-stream", "Connection": "close"})
        seen = None
        while True:
            with self.server.changed:
                if seen == self.server.edition:
                    self.server.changed.wait(_HEARTBEAT_SECONDS)
                before, seen = seen, self.server.edition
            self.wfile.write(b":\n\n" if seen == before else b"retry: 1000\ndata: %d\n\n" % seen)

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        # The body of the request may be unread.
        self._send(status, Blob(message.encode(errors="replace"), "text/plain; charset=utf-8"), {"Connection": "close"})

    def _send(self, status: HTTPStatus, blob: Blob, more: dict[str, str] | None = None) -> None:
        headers = {"Content-Type": blob.type, "Content-Length": str(len(blob.content)), **(more or {})}
        if status is HTTPStatus.OK and self._name.startswith(blobs.FOLDER):
            headers["Cache-Control"] = "private, max-age=86400, immutable"
        self._begin(status, headers)
        self.wfile.write(blob.content)

    def _begin(self, status: HTTPStatus, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Cache-Control": "no-store", **_HEADERS, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
