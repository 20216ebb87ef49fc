"""The labelling page and the certificate page, in Chromium."""

import re
import signal
import subprocess
from contextlib import contextmanager

from cli.support import AWKWARD, LABELS, TEXTS, built_project, flags_of, run, saved
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@contextmanager
def labelling(programs, project, *options):
    flags = [word for flag in flags_of(project).items() for word in flag]
    command = [programs / "labelcert", "label", "--no-browser", *options, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=_allow_interrupt) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
        assert "Next: run `dbt build`." in server.stdout.read()
    assert server.returncode == 0


def _allow_interrupt():
    """A shell's background jobs ignore Ctrl-C, and so would their children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_the_queue_is_answered_by_keyboard_while_dbt_builds(programs_of, page, tmp_path):
    project, expected, bodies = built_project(tmp_path), set(), []
    page.on("requestfinished", lambda request: bodies.append(request.response().text()))
    with labelling(programs_of("tools"), project, "--annotator", "ann") as url:
        page.goto(url)
        for number in range(len(TEXTS)):
            expect(page.locator("#count")).to_have_text(f"{number} saved, {len(TEXTS) - number} left")
            item = page.inner_text("#name").removeprefix("Item ")
            assert page.locator("dd").first.text_content() == TEXTS[item]
            if number == 1:
                page.keyboard.press("3")
                expect(page.locator("#count")).to_contain_text("2 saved")
                page.keyboard.press("u")
                expect(page.locator("#notice")).to_contain_text("taken back")
            if number == 2:  # the button that was clicked last must not take the next key
                page.click("#skip")
                expect(page.locator("#count")).to_contain_text("3 saved")
                page.keyboard.press("Space")
                page.keyboard.press("u")
                expect(page.locator("#count")).to_contain_text("2 saved")
            if number == 6:
                project.build()
                page.keyboard.press("u")
                expect(page.locator("#notice")).to_contain_text("A build has read")
            page.keyboard.press("123s"[number % 4])
            expected.add((item, "ann", [*LABELS, None][number % 4], True))
        expect(page.locator("#done")).to_be_visible()
    assert saved(project) == expected and page.title() != "ran"
    assert not [body for body in bodies if "secret-llm" in body or "confidence" in body]
    page.keyboard.press("r")
    expect(page.locator("#notice")).to_contain_text("did not go through")

    extra = [f"--add-label=extra {number}" for number in range(10)]
    with labelling(programs_of("tools"), project, "--annotator", "bo", *extra) as url:
        page.goto(url)
        for number in range(len(TEXTS)):
            expect(page.locator("#count")).to_contain_text(f"{number} saved")
            page.keyboard.type("it's\n")
        expect(page.locator("#done")).to_be_visible()
    assert saved(project) == expected | {(item, "bo", AWKWARD, True) for item in TEXTS}

    project.vars["labelcert_contracts"][0]["annotators_per_item"] = 1
    project.build()
    run(project, "certificate", "--output", tmp_path / "certificate.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "certificate.html").as_uri())
    assert requests == [page.url] and page.locator("b, script, img").count() == 0
    assert AWKWARD in page.locator(".rates td").all_text_contents()
    expect(page.get_by_role("img", name="Machine and corrected rate")).to_be_visible()
    for width in (380, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
