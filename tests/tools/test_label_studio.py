"""A round trip through a real Label Studio server, with answers given in its own page."""

import functools
import json
import os
import secrets

import pytest
import requests
from cli.support import AWKWARD, DESCRIBED, MEANING, QUESTION, TEXTS, forget_answers, project_of_two_tasks, run, saved
from tools.servers import free_port, serving

USER, PASSWORD, TOKEN = "annotator@example.com", secrets.token_hex(12), secrets.token_hex(20)
NO_TELEMETRY = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


@pytest.fixture(scope="module")
def url(programs_of, tmp_path_factory):
    port, tmp_path = free_port(), tmp_path_factory.mktemp("label_studio")
    command = [
        *(programs_of("label-studio") / "label-studio", "start", "--no-browser", "--enable-legacy-api-token"),
        *(
            "--internal-host",
            "127.0.0.1",
            "--port",
            port,
            "--username",
            USER,
            "--password",
            PASSWORD,
            "--user-token",
            TOKEN,
        ),
    ]
    environment = os.environ | NO_TELEMETRY | {"LABEL_STUDIO_BASE_DATA_DIR": str(tmp_path / "data")}
    with serving(command, port, tmp_path, environment) as url:
        yield url


def call(url, path, body=None):
    with requests.Session() as session:
        session.trust_env = False
        headers = {"Authorization": f"Token {TOKEN}"}
        response = session.request("POST" if body else "GET", f"{url}/api/{path}", json=body, headers=headers)
    assert response.ok, response.text
    return response


def log_in(page, url):
    page.goto(f"{url}/user/login/", wait_until="domcontentloaded")
    page.fill("#email", USER)
    page.fill("#password", PASSWORD)
    with page.expect_navigation(wait_until="domcontentloaded"):
        page.keyboard.press("Enter")


def submit(page):
    with page.expect_response(lambda response: "/annotations" in response.url and response.request.method == "POST"):
        page.get_by_role("button", name="Submit").first.click()


def test_an_answer_made_from_a_shown_prediction_is_not_blind(built, url, page, tmp_path):
    api = functools.partial(call, url)
    run(built, "export", tmp_path, "--format", "label-studio", *DESCRIBED)
    project = api("projects/", {"title": "queue", "label_config": (tmp_path / "config.xml").read_text()}).json()["id"]
    api(f"projects/{project}/import", json.loads((tmp_path / "tasks.json").read_text()))
    tasks = {task["data"]["item_id"]: task["id"] for task in api(f"tasks/?project={project}").json()["tasks"]}
    result = [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": ["positive"]}}]
    api("predictions/", {"task": tasks["007"], "result": result, "model_version": "m"})
    api(f"tasks/{tasks['i1']}/annotations/", {"result": [], "was_cancelled": True})

    log_in(page, url)
    for item, choice in (("7", "日本語"), ("007", "Negative")):
        page.goto(f"{url}/projects/{project}/data?task={tasks[item]}", wait_until="domcontentloaded")
        page.locator(".lsf-choices").get_by_text(choice).click()
        assert page.locator(".lsf-htx-richtext").first.inner_text() == TEXTS[item]
        shown = page.locator(".lsf-main-view").inner_text().replace("\N{FULLWIDTH DOLLAR SIGN}", "$")
        assert QUESTION in shown and f"positive: {MEANING}" in shown
        submit(page)

    def exported(kind, name):
        (tmp_path / name).write_bytes(api(f"projects/{project}/export?exportType={kind}").content)
        return tmp_path / name

    run(built, "import", exported("JSON", "export.json"), "--blind")
    assert saved(built) == {("7", "1", AWKWARD, True), ("007", "1", "Negative", False), ("i1", "1", None, True)}
    for kind, name in (("JSON_MIN", "min.json"), ("CSV", "export.csv")):
        assert "--blind" in run(built, "import", exported(kind, name), code=1)
        report = run(built, "import", tmp_path / name, "--blind", "--json")
        assert (report["added"], report["left_out"]["already_imported"]) == (0, 2)
    forget_answers(built)
    assert run(built, "import", tmp_path / "export.json", "--json")["not_blind"] == 1

    api("predictions/", {"task": tasks["i2"], "result": result, "model_version": "m"})
    for action in ("predictions_to_annotations", "delete_tasks_predictions"):
        api(f"dm/actions?project={project}&id={action}", {"selectedItems": {"all": False, "included": [tasks["i2"]]}})
    for kind, name in (("JSON", "export.json"), ("JSON_MIN", "min.json"), ("CSV", "export.csv")):
        forget_answers(built)
        run(built, "import", exported(kind, name), "--blind")
        assert saved(built) >= {("7", "1", AWKWARD, True), ("i2", "1", "positive", False)}


def test_one_project_asks_each_tasks_own_question(url, page, tmp_path):
    tasks = {
        "abuse": {"question": QUESTION, "labels": {AWKWARD: MEANING, "no": None}},
        "spam": {"labels": ["ad", "ok"]},
    }
    built, api = project_of_two_tasks(tmp_path), functools.partial(call, url)
    declared = ["--vars", json.dumps({"labelcert_tasks": tasks})]
    run(built, "export", tmp_path, "--format", "label-studio", *declared)
    project = api("projects/", {"title": "both", "label_config": (tmp_path / "config.xml").read_text()}).json()["id"]
    api(f"projects/{project}/import", json.loads((tmp_path / "tasks.json").read_text()))
    records = api(f"tasks/?project={project}").json()["tasks"]
    first, second = sorted(record["id"] for record in records if record["data"]["item_id"] == "p4")
    assert second == first + 1

    log_in(page, url)
    for record, question, choice in ((first, QUESTION, "日本語"), (second, "the label for “spam”", "ok")):
        page.goto(f"{url}/projects/{project}/data?task={record}", wait_until="domcontentloaded")
        page.locator(".lsf-choices").get_by_text(choice).click()
        assert question in page.locator(".lsf-main-view").inner_text().replace("\N{FULLWIDTH DOLLAR SIGN}", "$")
        submit(page)
    for kind, name in (("JSON", "export.json"), ("JSON_MIN", "min.json"), ("CSV", "export.csv")):
        forget_answers(built)
        (tmp_path / name).write_bytes(api(f"projects/{project}/export?exportType={kind}").content)
        run(built, "import", tmp_path / name, "--blind", *declared)
        found = {
            (row["task"], row["item_id"], row["label"], row["is_blind"]) for row in built.table("imported_answers")
        }
        assert found == {("abuse", "p4", AWKWARD, True), ("spam", "p4", "ok", True)}
