"""The labelling page, in a browser."""

from contextlib import contextmanager

import pytest
from cli.support import (
    AWKWARD,
    LABELS,
    MEANING,
    QUESTION,
    TEXTS,
    built_project,
    saved,
)
from playwright.sync_api import expect
from tools.labelling import labelling, on_page, read, shown_item, wait_for_saved


def test_the_queue_is_answered_by_keyboard_while_dbt_builds(programs_of, page, tmp_path):
    project, expected, bodies = built_project(tmp_path), set(), []
    page.on("requestfinished", lambda request: bodies.append(request.response().text()))
    with labelling(programs_of("tools"), project, "--annotator", "ann") as url:
        page.goto(url)
        for number in range(len(TEXTS)):
            expect(page.locator("#count")).to_have_text(f"{number} saved, {len(TEXTS) - number} left")
            item = shown_item(page)
            assert page.locator("dd").first.text_content() == TEXTS[item]
            if number == 1:
                read(page)
                page.keyboard.press("3")
                expect(page.locator("#count")).to_contain_text("2 saved")
                page.keyboard.press("u")
                expect(page.locator("#notice")).to_contain_text(f"Took back “positive” for item {item}.")
            if number == 2:  # the button that was clicked last must not take the next key
                read(page)
                page.click("#skip")
                expect(page.locator("#count")).to_contain_text("3 saved")
                page.keyboard.press("Space")
                page.keyboard.press("u")
                expect(page.locator("#count")).to_contain_text("2 saved")
            if number == 6:
                project.build()
                page.keyboard.press("u")
                expect(page.locator("#notice")).to_contain_text("A build has read")
            read(page)
            page.keyboard.press("123s"[number % 4])
            expected.add((item, "ann", [*LABELS, None][number % 4], True))
        expect(page.locator("#pause")).to_contain_text("Someone else must answer 12 items")
    assert saved(project) == expected and page.title() != "ran"
    assert not [body for body in bodies if "secret-llm" in body or "confidence" in body]
    page.keyboard.press("r")
    expect(page.locator("#problem")).to_contain_text("did not go through")

    extra = [f"--add-label=extra {number}" for number in range(10)]
    with labelling(programs_of("tools"), project, "--annotator", "bo", "--no-build", *extra) as url:
        page.goto(url)
        for number in range(len(TEXTS)):
            expect(page.locator("#count")).to_contain_text(f"{number} saved")
            read(page)
            page.keyboard.type("it's\n")
        expect(page.locator("#pause")).to_contain_text("Run `labelcert build`")
    assert saved(project) == expected | {(item, "bo", AWKWARD, True) for item in TEXTS}


@pytest.fixture
def desk(built, page):
    """Opens the page, on the shared project with these labels declared."""
    described = {"positive": MEANING, AWKWARD: None, "bad": "wants $5 back"}
    return lambda *labels: on_page(page, built, list(labels) or described)


@contextmanager
def slow_save(page):
    """The next answer does not reach the server until the block ends."""
    held = []
    page.route("**/answer", lambda route: held.append(route), times=1)
    yield
    page.wait_for_timeout(100)
    held[0].continue_()


def answers(project):
    return {item: label for item, _, label, _ in saved(project)}


def test_among_many_labels_no_letter_is_a_shortcut(desk, built, page):
    expected = {}
    with desk("shipping", "support", "unsure", "refund due", "refund paid", *(f"topic {n}" for n in range(10))):
        for count, (text, delay, label) in enumerate(
            [("shipping", 0, "shipping"), ("uns", 600, "unsure"), ("(skip)", 0, None), ("skip", 0, None)], start=1
        ):
            expected[shown_item(page)] = label
            read(page)
            page.click("dd")
            page.keyboard.type(f"{text}\n", delay=delay)
            wait_for_saved(page, count)
        read(page)
        page.keyboard.type("refund\n")
        expect(page.locator("#notice")).to_contain_text("not just one label")

        expected[shown_item(page)] = "refund paid"
        with slow_save(page):
            page.keyboard.type(" p\nsup")
        page.keyboard.type("port\n", delay=200)
        expect(page.locator("#notice")).to_contain_text("“support” saved nothing")
        wait_for_saved(page, 5)

        read(page)
        page.keyboard.type("topic 1\n")
        wait_for_saved(page, 6)
        page.keyboard.press("Control+z")
        expect(page.locator("#notice")).to_contain_text("Took back “topic 1”")
    assert answers(built) == expected


def test_a_typed_word_neither_skips_nor_takes_back(desk, built, page):
    with desk():
        assert page.inner_text("#question") == QUESTION
        assert page.locator("#labels small").all_inner_texts() == [MEANING, "wants $5 back"]
        item = shown_item(page)
        read(page)
        page.keyboard.press("3")
        wait_for_saved(page, 1)
        for text in ("spam", "unsure", "positive", "top2"):
            page.keyboard.type(text, delay=100)
            expect(page.locator("#notice")).to_contain_text(f"“{text}” saved nothing")
    assert answers(built) == {item: "bad"}


@pytest.mark.parametrize(
    ("labels", "typed"),
    [(["0", "1"], {"1": "1", "0": "0"}), (["-1", "0.5", "1.0", "10"], {"1\n": "1.0", "10\n": "10", "-1\n": "-1"})],
)
def test_a_number_saves_that_number_and_the_page_says_so(desk, built, page, labels, typed):
    expected = {}
    with desk(*labels):
        read(page)
        page.keyboard.type("5\n")
        expect(page.locator("#notice")).to_contain_text("“5”")
        page.keyboard.press("Backspace")
        for keys, label in typed.items():
            expected[item := shown_item(page)] = label
            read(page)
            page.keyboard.type(keys)
            expect(page.locator("#last")).to_have_text(f"Last saved: “{label}” for item {item}.")
    assert answers(built) == expected


def test_exactly_one_named_answer_is_taken_back(desk, built, page):
    items = []
    with desk("no", "yes"):
        for count in (1, 2, 3):
            items.append(shown_item(page))
            read(page)
            page.keyboard.press("1")
            wait_for_saved(page, count)
        for wait in (0, 800):  # the save ends before or after the key takes effect
            item = shown_item(page)
            with page.expect_response("**/undo"), slow_save(page):
                read(page)
                page.keyboard.type("2u")
                page.wait_for_timeout(wait)
            expect(page.locator("#notice")).to_have_text(f"Took back “yes” for item {item}.")

        read(page)
        page.route("**/answer", lambda route: route.abort(), times=1)
        with page.expect_event("requestfailed"):
            page.evaluate("for (const key of '2u') document.dispatchEvent(new KeyboardEvent('keydown', {key}))")
        page.click("#problem-button")
        expect(page.locator("#notice")).to_have_text(f"Took back “yes” for item {item}.")
        expect(page.locator("#problem")).to_be_hidden()

        page.hover("#undo")
        for count in (1, 2):  # a double click, slow enough for the first click to have finished
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            expect(page.locator("#notice")).to_have_text(f"Took back “no” for item {items[2]}.")
    assert answers(built) == dict.fromkeys(items[:2], "no")
    with desk("no", "yes"):
        page.keyboard.press("u")
        expect(page.locator("#notice")).to_have_text(f"Took back “no” for item {items[1]}.")
        assert shown_item(page) == items[1]
    assert answers(built) == {items[0]: "no"}
