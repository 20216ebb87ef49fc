"""The page's server. It listens on loopback, and takes answers only from its own page."""

import contextvars
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click
from flask import Flask, Response, abort, request, send_file, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from labelcert.cli.page.desk import Desk
from labelcert.cli.page.images import TYPES
from labelcert.cli.page.own_answers import Given
from labelcert.cli.report import Row
from labelcert.errors import InputError
from labelcert.words import counted

_SCRIPTS = ("page.js", "desk.js", "view.js", "search.js", "pace.js")
_FILE_TYPES = {"page.html": "text/html", "page.css": "text/css"} | dict.fromkeys(_SCRIPTS, "text/javascript")
"""Stated here, since a machine's own table of types may be wrong, and the browser is told not to guess."""
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'; "
    "img-src 'self' data:"
)
_MAX_BYTES = 100_000


def make_app(desk: Desk, secret: str, one_step: threading.Lock) -> Flask:
    """`secret` is part of every address, so that other pages and other users of the machine cannot know one."""
    app, dbt_context = Flask(__name__, static_folder=None), contextvars.copy_context()
    app.config.update(MAX_CONTENT_LENGTH=_MAX_BYTES, DEBUG=False)

    def step(action: Callable[..., Row], *arguments: Any) -> Row:
        with one_step:
            desk.hand.resize(request.args.get("hand", 0, type=int))
            return dbt_context.run(action, *arguments)

    @app.before_request
    def admit() -> None:
        host = request.headers.get("Host", "")
        is_loopback = host.partition(":")[0] in ("127.0.0.1", "localhost")  # a tunnel may have changed the port
        has_secret = secrets.compare_digest(request.path.split("/")[1].encode(), secret.encode())
        if not (is_loopback and has_secret and (request.method == "GET" or request.origin == f"http://{host}")):
            abort(403)

    @app.get(f"/{secret}/")
    @app.get(f"/{secret}/<any(page.css, {', '.join(_SCRIPTS)}):name>")
    def file(name: str = "page.html") -> Response:
        return send_from_directory(app.root_path, name, mimetype=_FILE_TYPES[name])

    @app.get(f"/{secret}/image/<key>")
    def image(key: str) -> Response:
        path = desk.images.files.get(key)
        if not path or not path.is_file():
            abort(404)
        return send_file(path, mimetype=TYPES[path.suffix.lower()], download_name="image")

    @app.post(f"/{secret}/<any(state, build):name>")
    def go_on(name: str) -> Row:
        return step(desk.state if name == "state" else desk.build)

    @app.post(f"/{secret}/<any(answer, undo):name>")
    def change(name: str) -> Row | tuple[Row, int]:
        try:
            body = request.get_json(force=True)
            first, *others = (Given(str(each["task"]), str(each["item_id"]), each["label"]) for each in body)
        except (HTTPException, KeyError, TypeError, ValueError):
            return {"error": "the request is not an answer; reload the page"}, 400
        return step(desk.answer, first, *others) if name == "answer" else step(desk.take_back, first)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = " ".join([_POLICY, *desk.images.origins])
        return response

    app.register_error_handler(InputError, lambda error: ({"error": str(error)}, 409))
    app.register_error_handler(500, lambda _: ({"error": "see the terminal that runs `labelcert label`"}, 500))
    for code in (403, 404, 405):
        app.register_error_handler(code, lambda _: ({"error": "open the address that `labelcert label` printed"}, 403))
    return app


class _QuietHandler(WSGIRequestHandler):
    timeout = 30

    def log(self, type: str, message: str, *args: Any) -> None:
        pass


def listen(app: Flask, port: int) -> BaseWSGIServer:
    """The socket is bound here, since werkzeug ends the process if it cannot bind one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"port {port} cannot be used ({reason}); leave out --port to get a free one") from None
    with listener:
        return make_server("127.0.0.1", port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno())


def serve(desk: Desk, port: int, opens_browser: bool) -> None:
    left, secret, one_step = desk.state()["left"], secrets.token_urlsafe(16), threading.Lock()
    with listen(make_app(desk, secret, one_step), port) as server, suppress(KeyboardInterrupt):
        url = f"http://127.0.0.1:{server.port}/{secret}/"
        click.echo(f"{counted(left, 'item')} for {desk.annotator} at {url}")
        click.echo("\n".join([*desk.notes, "Press Ctrl-C to stop."]))
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.serve_forever()
    if one_step.locked():
        click.echo("\nWaiting for a save or a build to end.")
    with one_step:
        with suppress(InputError):  # claims also end by themselves
            desk.leave()
        step = "labelcert build" if desk.needs_build else "labelcert status"
        click.echo(f"\nSaved {counted(desk.answers.saved, 'answer')} as {desk.answers.origin}.\nNext: run `{step}`.")
