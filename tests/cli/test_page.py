"""The labelling page's server. tests/tools drives the page itself in a browser."""

import http.client
import json
import socket
import subprocess
import sys
import threading
import time
from unittest.mock import Mock

import pytest
from cli.support import AWKWARD, LABELS, TEXTS, built_project, flags_of, run, saved

from labelcert.cli import choices, queue
from labelcert.cli.page import claims, pauses
from labelcert.cli.page.desk import Desk
from labelcert.cli.page.hand import MAX_ITEMS, MIN_ITEMS, Hand
from labelcert.cli.page.images import Images
from labelcert.cli.page.own_answers import Given
from labelcert.cli.page.server import listen, make_app
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError

SECRET = "the-secret"


@pytest.fixture
def server(built):
    desk = Desk(Warehouse(flags_of(built)), "ann")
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


def first_item(server):
    return ask(server, "state", [])[1]["items"][0]


def given(item, label):
    return Given(item["task"], item["item_id"], label)


def test_each_answer_is_saved_once_and_can_be_taken_back(built, server):
    first, second, third, *_ = ask(server, "state", [])[1]["items"]
    assert first.keys() == {"task", "item_id", "fields", "question", "place", "labels", "descriptions", "keys"}
    assert (first["fields"][0], first["labels"]) == ({"name": "text", "text": TEXTS[first["item_id"]]}, LABELS)
    for _ in range(2):  # as after a reply that was lost
        state = ask(server, "answer", [first | {"label": AWKWARD}, second | {"label": None}])[1]
        assert (state["saved"], state["left"], state["items"][0], state["refused"]) == (2, 10, third, [])
    assert saved(built) == {(first["item_id"], "ann", AWKWARD, True), (second["item_id"], "ann", None, True)}
    assert state["last"]["name"] == f"a skip for item {second['item_id']}"
    for _ in range(2):
        assert ask(server, "undo", [state["last"]])[1]["items"][0] == second
        assert saved(built) == {(first["item_id"], "ann", AWKWARD, True)}
    (refusal,) = ask(server, "answer", [first | {"label": "positive"}])[1]["refused"]
    assert refusal.startswith(f"Not saved: “positive” for item {first['item_id']}.")


def test_answers_are_taken_back_one_by_one_after_a_restart(built):
    warehouse = Warehouse(flags_of(built))
    before, other = Desk(warehouse, "ann"), Desk(warehouse, "bo")
    first, second, *_ = before.state()["items"]
    before.answer(given(first, None), given(second, "positive"))
    before.answer(given(first, "Negative"))  # from a second tab
    other.answer(given(other.state()["items"][0], "positive"))
    after, expected = Desk(warehouse, "Ann"), saved(built)
    for item, label in ((first, "Negative"), (second, "positive"), (first, None)):
        assert after.take_back(given(item, label))["notice"].startswith("Took back")
        expected.remove((item["item_id"], "ann", label, True))
        assert saved(built) == expected
    assert after.state()["last"] is None


def test_an_item_is_in_as_many_hands_as_it_needs_people(built, monkeypatch):
    def hand(desk):
        return {item["item_id"] for item in desk.state()["items"]}

    warehouse = Warehouse(flags_of(built))
    ann, bo, cy, di = (Desk(warehouse, name) for name in ("ann", "bo", "cy", "di"))
    first = hand(ann)
    assert len(first) == MIN_ITEMS and hand(bo) == first and not hand(cy) & first
    assert not [text for row in built.table("page_claims") for text in row.values() if text in (*TEXTS, "ann")]
    bo.leave()
    assert hand(di) == first and not hand(cy) & first
    monkeypatch.setattr(claims, "time", Mock(time=lambda: time.time() + claims.SECONDS))
    assert hand(bo) == first


def test_a_hand_keeps_its_items_and_stays_within_its_bounds():
    hand, items = Hand(), [queue.Item("default", str(number), {}) for number in range(200)]
    hand.resize(10**9)
    assert hand.deal(items) == items[:MAX_ITEMS]
    hand.resize(-1)
    assert hand.deal(items[:0:-1]) == items[1:MAX_ITEMS]
    assert hand.deal(items[100:]) == items[100 : 100 + MIN_ITEMS]


def test_a_save_reads_the_text_of_only_the_items_in_hand(built, monkeypatch):
    desk, read, rows = Desk(Warehouse(flags_of(built)), "ann"), [], Warehouse.rows
    item = desk.state()["items"][0]
    monkeypatch.setattr(Warehouse, "rows", lambda *arguments: read.append(rows(*arguments)) or read[-1])
    desk.answer(given(item, None))
    assert sum("text" in row for result in read for row in result) == MIN_ITEMS


def test_a_label_that_is_withdrawn_while_the_page_shows_it_is_saved(built):
    warehouse = Warehouse(flags_of(built))
    desk = Desk(warehouse, "ann", added_labels=(added := ["unsure"]))
    item = desk.state()["items"][0]
    added.clear()
    assert desk.state()["items"][0]["labels"] == LABELS
    assert desk.answer(given(item, "unsure"))["saved"] == 1


def test_answers_are_saved_where_claims_cannot_be(built):
    built.warehouse.load("labelcert_page_claims", [{"other": "column"}])
    desk = Desk(Warehouse(flags_of(built)), "ann")
    state = desk.answer(given(desk.state()["items"][0], "positive"))
    assert len(saved(built)) == 1 and state["remark"] == "Colleagues may be shown the same items."
    assert "labelcert_page_claims cannot be used" in desk.notes[-1]


@pytest.mark.parametrize(
    ("status", "reason", "words"),
    [
        ("met", "", "Done: every contract is met"),
        ("insufficient", "labelcert_budget (40) has nothing left", "more answers than the budget allows"),
        ("insufficient", "No sample has been loaded", "something other than the queue"),
        ("infeasible", "", "unlikely to be met"),
        ("stale", "", "no longer matches"),
        ("violated", "", "breaks the threshold"),
    ],
)
def test_the_page_says_why_it_is_done_and_nothing_of_the_machine(status, reason, words):
    said = str(pauses.done([{"contract_id": "c", "status": status, "reason": f"{reason} secret-llm"}], []))
    assert words in said and "secret-llm" not in said and ("every contract" in said) == (status == "met")


def test_only_images_in_the_named_places_are_shown(tmp_path):
    photos = tmp_path / "photos"
    photos.mkdir()
    for path in (photos / "cat.PNG", photos / "profiles.yml", photos / "drawn.svg", tmp_path / "outside.png"):
        path.touch()
    (photos / "link.png").symlink_to(tmp_path / "outside.png")
    images = Images(["Photo"], [str(photos), "https://cdn.example/a"], ["text", "photo"], tmp_path)
    local = ["profiles.yml", "drawn.svg", "../outside.png", str(tmp_path / "outside.png"), "link.png", "\0", "x" * 999]
    remote = ["https://cdn.example/ab/1.png", "https://cdn.example/a/%2e%2e/1.png", "https://other.example/a/1.png"]
    assert all("problem" in images.field("photo", value) for value in local + remote) and not images.files
    assert "cat" not in images.field("photo", "cat.PNG")["image"] and [*images.files.values()] == [photos / "cat.PNG"]
    for value in ("https://cdn.example/a/1.png?key=2", "data:image/png;base64,AAAA"):
        assert images.field("photo", value)["image"] == images.field("text", value)["text"] == value
    with pytest.raises(InputError, match="did you mean 'photo'"):
        Images(["foto"], [], ["photo"], tmp_path)
    with pytest.raises(InputError, match="give a folder, or a URL"):
        Images(["photo"], ["https://cdn.example; script-src *"], ["photo"], tmp_path)


@pytest.mark.slow
def test_a_build_that_fails_can_be_run_again(built, monkeypatch, capsys):
    warehouse = Warehouse(flags_of(built))
    desk, by_hand = Desk(warehouse, "ann"), Desk(warehouse, "ann", builds=False)
    state, builds = desk.state(), []

    def broken(command, **options):
        builds.append(command)
        return subprocess.CompletedProcess(command, 1, "", "1 of 9: a model\nError: the disk is full")

    monkeypatch.setattr(subprocess, "run", broken)
    assert desk.build()["items"] and not builds
    while state["items"]:
        state = desk.answer(*(given(item, "positive") for item in state["items"]))
    assert (state["pause"], by_hand.build()["pause"]) == (pauses.BUILD, pauses.BUILD_BY_HAND)
    for count in (1, 2):
        assert desk.build()["pause"] == pauses.FAILED and len(builds) == count
        assert "the disk is full" in capsys.readouterr().err


@pytest.mark.slow
def test_the_labels_are_read_again_only_after_they_change(tmp_path, monkeypatch):
    project, reads, read_slices = built_project(tmp_path), [], choices.read_slices
    monkeypatch.setattr(choices, "read_slices", lambda warehouse: reads.append(1) or read_slices(warehouse))
    desk = Desk(Warehouse(flags_of(project)), "ann")
    item = desk.state()["items"][0]
    for _ in range(3):
        item = desk.answer(given(item, None))["items"][0]
    assert item["labels"] == LABELS and len(reads) == 1

    rows = project.warehouse.rows(f"select * from {project.raw_schema}.predictions")
    project.load("predictions", rows + [rows[0] | {"item_id": f"new{n}", "label": "unsure"} for n in range(3)])
    project.vars["labelcert_contracts"][0]["frame"] = "second"
    project.write()
    flags = [word for flag in flags_of(project).items() for word in flag]
    # In this process, a build would replace the desk's adapter.
    subprocess.run([sys.executable, "-c", "from dbt.cli.main import cli; cli()", "build", "-q", *flags], check=True)
    assert desk.answer(given(item, None))["items"][0]["labels"] == [*LABELS, "unsure"]


def test_only_the_page_itself_may_answer(built, server):
    answer = first_item(server) | {"label": "positive"}
    elsewhere = f"elsewhere.example:{server.port}"
    assert ask(server, "answer", [answer], Origin="http://elsewhere.example")[0] == 403
    assert ask(server, "answer", [answer], Origin=None)[0] == 403
    assert ask(server, "answer", [answer], Host=elsewhere, Origin=f"http://{elsewhere}")[0] == 403
    assert ask(server, "answer", [answer], secret="guess")[0] == ask(server, "state", [], secret="guess")[0] == 403
    assert ask(server, "build", [], Origin="http://elsewhere.example")[0] == ask(server, "build")[0] == 403
    assert ask(server, "image/profiles.yml")[0] == 403
    assert ask(server, "answer", [answer | {"label": "other"}])[0] == 409
    assert ask(server, "answer", [answer | {"item_id": "unseen"}])[0] == 409
    assert ask(server, "answer", [])[0] == 400
    assert ask(server, "answer", [answer | {"padding": "x" * 100_000}])[0] == 400
    assert ask(server, "state", [], Host=elsewhere)[0] == ask(server, "answer")[0] == ask(server, "desk.py")[0] == 403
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
    answer = first_item(server) | {"label": "positive"}
    hold = "import duckdb, sys, time; held = duckdb.connect(sys.argv[1]); print('open', flush=True); time.sleep(0.5)"
    with subprocess.Popen([sys.executable, "-c", hold, built.warehouse.path], stdout=subprocess.PIPE) as build:
        assert build.stdout.readline().strip() == b"open"
        assert ask(server, "answer", [answer])[1]["saved"] == 1
