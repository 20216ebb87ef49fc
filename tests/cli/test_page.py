"""The labelling page's server. tests/tools drives the page itself in a browser."""

import http.client
import json
import socket
import subprocess
import sys
import threading

import pytest
from cli.support import AWKWARD, LABELS, TEXTS, built_project, flags_of, run, saved

from labelcert.cli import choices
from labelcert.cli.page.desk import Desk
from labelcert.cli.page.server import listen, make_app
from labelcert.cli.warehouse import Warehouse

SECRET = "the-secret"


@pytest.fixture
def server(built):
    desk = Desk(Warehouse(flags_of(built)), "ann", None, ())
    with listen(make_app(desk, SECRET, threading.Lock()), 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def ask(server, name, body=None, secret=SECRET, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    headers = {"Origin": f"http://127.0.0.1:{server.port}"} | headers
    content = None if body is None else json.dumps(body)
    path = f"/{secret}/{name}"
    connection.request(
        "POST" if content else "GET", path, content, {key: value for key, value in headers.items() if value}
    )
    with connection.getresponse() as response:
        return response.status, json.load(response)


@pytest.mark.spark
def test_each_answer_is_saved_at_once_and_can_be_taken_back(built, server):
    first = ask(server, "state")[1]["item"]
    assert first.keys() == {"task", "item_id", "fields", "question", "labels", "descriptions", "keys"}
    assert (dict(first["fields"])["text"], first["labels"]) == (TEXTS[first["item_id"]], LABELS)
    second = ask(server, "answer", first | {"label": AWKWARD})[1]["item"]
    state = ask(server, "answer", second | {"label": None})[1]
    assert (state["saved"], state["left"]) == (2, 10)
    assert saved(built) == {(first["item_id"], "ann", AWKWARD, True), (second["item_id"], "ann", None, True)}
    assert state["last"]["name"] == f"a skip for item {second['item_id']}"
    for _ in range(2):
        assert ask(server, "undo", state["last"])[1]["item"] == second
        assert saved(built) == {(first["item_id"], "ann", AWKWARD, True)}


def test_answers_are_taken_back_one_by_one_after_a_restart(built):
    warehouse = Warehouse(flags_of(built))
    before, other = Desk(warehouse, "ann", None, ()), Desk(warehouse, "bo", None, ())
    first = before.state()["item"]["item_id"]
    second = before.answer("default", first, None)["item"]["item_id"]
    before.answer("default", second, "positive")
    before.answer("default", first, "Negative")  # from a second tab
    other.answer("default", other.state()["item"]["item_id"], "positive")
    after, expected = Desk(warehouse, "Ann", None, ()), saved(built)
    for item, label in ((first, "Negative"), (second, "positive"), (first, None)):
        assert after.take_back("default", item, label)["notice"].startswith("Took back")
        expected.remove((item, "ann", label, True))
        assert saved(built) == expected
    assert after.state()["last"] is None


@pytest.mark.slow
def test_the_labels_are_read_again_only_after_they_change(tmp_path, monkeypatch):
    project, reads, read_slices = built_project(tmp_path), [], choices.read_slices
    monkeypatch.setattr(choices, "read_slices", lambda warehouse: reads.append(1) or read_slices(warehouse))
    desk = Desk(Warehouse(flags_of(project)), "ann", None, ())
    item = desk.state()["item"]
    for _ in range(3):
        item = desk.answer("default", item["item_id"], None)["item"]
    assert item["labels"] == LABELS and len(reads) == 1

    rows = project.warehouse.rows(f"select * from {project.raw_schema}.predictions")
    project.load("predictions", rows + [rows[0] | {"item_id": f"new{n}", "label": "unsure"} for n in range(3)])
    project.vars["labelcert_contracts"][0]["frame"] = "second"
    project.write()
    flags = [word for flag in flags_of(project).items() for word in flag]
    # In this process, a build would replace the desk's adapter.
    subprocess.run([sys.executable, "-c", "from dbt.cli.main import cli; cli()", "build", "-q", *flags], check=True)
    assert desk.answer("default", item["item_id"], None)["item"]["labels"] == [*LABELS, "unsure"]


def test_only_the_page_itself_may_answer(built, server):
    answer = ask(server, "state")[1]["item"] | {"label": "positive"}
    elsewhere = f"elsewhere.example:{server.port}"
    assert ask(server, "answer", answer, Origin="http://elsewhere.example")[0] == 403
    assert ask(server, "answer", answer, Origin=None)[0] == 403
    assert ask(server, "answer", answer, Host=elsewhere, Origin=f"http://{elsewhere}")[0] == 403
    assert ask(server, "answer", answer, secret="guess")[0] == ask(server, "state", secret="guess")[0] == 403
    assert ask(server, "answer", answer | {"label": "other"})[0] == 409
    assert ask(server, "answer", answer | {"item_id": "unseen"})[0] == 409
    assert ask(server, "answer", [])[0] == 400
    assert ask(server, "answer", answer | {"padding": "x" * 100_000})[0] == 400
    assert ask(server, "state", Host=elsewhere)[0] == ask(server, "answer")[0] == ask(server, "desk.py")[0] == 403
    assert server.server_address[0] == "127.0.0.1" and saved(built) == set()


def test_every_reply_has_the_security_headers_and_none_is_logged(server, capfd, caplog):
    kinds = {"": "text/html", "page.css": "text/css", "page.js": "text/javascript", "other": "application/json"}
    for name, kind in kinds.items():
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", f"/{SECRET}/{name}")
        with connection.getresponse() as response:
            assert (response.headers.get_content_type(), response.headers["Cache-Control"]) == (kind, "no-store")
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert capfd.readouterr() == ("", "") and not caplog.records


def test_a_busy_port_is_named(built):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        printed = run(built, "label", "--annotator", "ann", "--no-browser", "--port", port, code=1)
    assert f"port {port} cannot be used (Address already in use); leave out --port" in printed


def test_another_process_can_write_between_answers_and_is_waited_for(built, server):
    if built.warehouse.name != "duckdb":
        pytest.skip("only DuckDB locks a file")
    answer = ask(server, "state")[1]["item"] | {"label": "positive"}
    hold = "import duckdb, sys, time; held = duckdb.connect(sys.argv[1]); print('open', flush=True); time.sleep(0.5)"
    with subprocess.Popen([sys.executable, "-c", hold, built.warehouse.path], stdout=subprocess.PIPE) as build:
        assert build.stdout.readline().strip() == b"open"
        assert ask(server, "answer", answer)[1]["saved"] == 1
