"""The page's server. It listens on loopback, and takes answers only from its own page."""

import contextvars
import json
import secrets
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any

import click

from labelcert.cli.page.desk import Desk
from labelcert.cli.report import Row
from labelcert.errors import InputError
from labelcert.words import counted

_FILES = {
    "": ("page.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_MAX_BYTES = 100_000


class Server(ThreadingHTTPServer):
    def __init__(self, desk: Desk, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.desk = desk
        self.secret = secrets.token_urlsafe(16)
        """Part of every address, so that other pages and other users of the machine cannot know one."""
        self.url = f"http://127.0.0.1:{self.server_port}/{self.secret}/"
        self.one_step = threading.Lock()
        self.dbt_context = contextvars.copy_context()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        name = self._name()
        if name in _FILES:
            file, kind = _FILES[name]
            self._send(HTTPStatus.OK, kind, files(__package__).joinpath(file).read_bytes())
        elif name == "state":
            self._step(self.server.desk.state)
        else:
            self._refuse()

    def do_POST(self) -> None:
        name, desk = self._name(), self.server.desk
        if name not in ("answer", "undo") or self.headers["Origin"] != f"http://{self.headers['Host']}":
            return self._refuse()
        try:
            body = json.loads(self.rfile.read(min(abs(int(self.headers["Content-Length"])), _MAX_BYTES)))
            answer = str(body["task"]), str(body["item_id"]), body["label"]
        except (KeyError, TypeError, ValueError):
            return self._reply(HTTPStatus.BAD_REQUEST, {"error": "the request is not an answer; reload the page"})
        self._step(lambda: desk.answer(*answer) if name == "answer" else desk.take_back(*answer))

    def _name(self) -> str | None:
        """What is asked for, if the address is this server's own. A tunnel may have changed the port."""
        _, secret, name = [*self.path.split("/", 2), None, None][:3]
        is_loopback = self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")
        return (
            name
            if is_loopback and secrets.compare_digest((secret or "").encode(), self.server.secret.encode())
            else None
        )

    def _step(self, step: Callable[[], Row]) -> None:
        try:
            with self.server.one_step:
                state = self.server.dbt_context.run(step)
        except InputError as error:
            return self._reply(HTTPStatus.CONFLICT, {"error": str(error)})
        self._reply(HTTPStatus.OK, state)

    def _refuse(self) -> None:
        self._reply(HTTPStatus.FORBIDDEN, {"error": "open the address that `labelcert label` printed"})

    def _reply(self, status: HTTPStatus, body: Row) -> None:
        self._send(status, "application/json", json.dumps(body).encode())

    def _send(self, status: HTTPStatus, kind: str, content: bytes) -> None:
        self.send_response(status)
        for name, value in (_HEADERS | {"Content-Type": f"{kind}; charset=utf-8"}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        with suppress(ConnectionError):  # the page was closed
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(desk: Desk, port: int, opens_browser: bool) -> None:
    left = desk.state()["left"]
    try:
        server = Server(desk, port)
    except OSError as error:
        raise InputError(f"port {port} cannot be used ({error.strerror}); leave out --port to get a free one") from None
    with server, suppress(KeyboardInterrupt):
        click.echo(f"{counted(left, 'item')} for {desk.annotator} at {server.url}")
        click.echo("\n".join([*desk.notes, "Press Ctrl-C to stop."]))
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
    with server.one_step:
        click.echo(f"\nSaved {counted(desk.saved, 'answer')} as {desk.origin}.\nNext: run `dbt build`.")
