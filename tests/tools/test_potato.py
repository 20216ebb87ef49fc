"""A real Potato server shows the export, and Potato's exporter writes what is imported."""

import os
import subprocess

import yaml
from cli.support import AWKWARD, DESCRIBED, MEANING, QUESTION, TEXTS, forget_answers, run, saved
from tools.servers import free_port, serving

RECORD_REQUESTS = """
from potato.labeling_engine.model.records import HumanRequest
from potato.labeling_engine.store import EngineStore

requests = [
    HumanRequest(item, "label", "audit", 0.1, visibility=visibility, status="done", user_id="ann")
    for item in {items!r} for visibility in ["shown" if item == "007" else "blind"]
]
EngineStore(".").add_requests(requests)
"""


def test_a_round_trip_through_potato(built, programs_of, page, tmp_path):
    run(built, "export", tmp_path, "--format", "potato", *DESCRIBED)
    config = yaml.safe_load((tmp_path / "config.yaml").read_text())
    programs, port, seen = programs_of("potato"), free_port(), {}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config | {"host": "127.0.0.1", "require_password": False}))
    with serving([programs / "potato", "start", "config.yaml", "-p", port], port, tmp_path, os.environ) as url:
        page.goto(url, wait_until="domcontentloaded")
        page.locator("input[name=email]").first.fill("ann")
        page.keyboard.press("Enter")
        for _ in TEXTS:
            page.locator("#text-content").wait_for()
            item = page.input_value("#instance_id")
            seen[item] = page.inner_text("#text-content")
            form = page.locator("fieldset").first.text_content().replace("\N{WORD JOINER}", "")
            assert QUESTION in form and f"positive: {MEANING}" in form
            with page.expect_response("**/updateinstance"):
                page.locator("input[type=radio]").nth({"7": 0, "i1": 3}.get(item, 2)).check()
            with page.expect_navigation():
                page.click("#next-btn")
    assert all(" ".join(text.split()) in " ".join(seen[item].split()) for item, text in TEXTS.items())

    def exported():
        command = [programs / "python", "-m", "potato.export", "-c", "config.yaml", "-f", "jsonl", "-o", "out"]
        subprocess.run(command, cwd=tmp_path, check=True)
        return tmp_path / "out" / "annotations.jsonl"

    labels = dict.fromkeys(TEXTS, "positive") | {"7": AWKWARD, "i1": None}
    assert "--blind" in run(built, "import", exported(), code=1)
    run(built, "import", exported(), "--blind")
    assert saved(built) == {(item, "ann", label, True) for item, label in labels.items()}

    forget_answers(built)
    subprocess.run([programs / "python", "-c", RECORD_REQUESTS.format(items=list(TEXTS))], cwd=tmp_path, check=True)
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config | {"labeling_engine": {"enabled": True}}))
    run(built, "import", exported())
    assert saved(built) == {(item, "ann", label, item != "007") for item, label in labels.items()}
