"""The labelling page's server. tests/tools drives the page itself in a browser."""

import http.client
import json
import subprocess
import sys
import threading

import pytest
from cli.support import AWKWARD, LABELS, TEXTS, flags_of, saved

from labelcert.cli.page.desk import Desk
from labelcert.cli.page.server import Server
from labelcert.cli.warehouse import Warehouse


@pytest.fixture
def server(built):
    with Server(Desk(Warehouse(flags_of(built)), "ann", None, ()), 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def ask(server, name, body=None, secret=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.server_port)
    headers = {"Origin": f"http://127.0.0.1:{server.server_port}"} | headers
    content = None if body is None else json.dumps(body)
    path = f"/{secret or server.secret}/{name}"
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


def test_only_the_page_itself_may_answer(built, server):
    answer = ask(server, "state")[1]["item"] | {"label": "positive"}
    elsewhere = f"elsewhere.example:{server.server_port}"
    assert ask(server, "answer", answer, Origin="http://elsewhere.example")[0] == 403
    assert ask(server, "answer", answer, Origin=None)[0] == 403
    assert ask(server, "answer", answer, Host=elsewhere, Origin=f"http://{elsewhere}")[0] == 403
    assert ask(server, "answer", answer, secret="guess")[0] == ask(server, "state", secret="guess")[0] == 403
    assert ask(server, "answer", answer | {"label": "other"})[0] == 409
    assert ask(server, "answer", answer | {"item_id": "unseen"})[0] == 409
    assert ask(server, "answer", [])[0] == 400
    assert server.server_address[0] == "127.0.0.1" and saved(built) == set()


def test_another_process_can_write_between_answers_and_is_waited_for(built, server):
    if built.warehouse.name != "duckdb":
        pytest.skip("only DuckDB locks a file")
    answer = ask(server, "state")[1]["item"] | {"label": "positive"}
    hold = "import duckdb, sys, time; held = duckdb.connect(sys.argv[1]); print('open', flush=True); time.sleep(0.5)"
    with subprocess.Popen([sys.executable, "-c", hold, built.warehouse.path], stdout=subprocess.PIPE) as build:
        assert build.stdout.readline().strip() == b"open"
        assert ask(server, "answer", answer)[1]["saved"] == 1
