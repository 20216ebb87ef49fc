"""The labelling page within one round, in a browser."""

import functools
import http.server
import threading
from contextlib import contextmanager

import pytest
from cli.support import AWKWARD, MEANING, QUESTION, declaring, saved
from harness.project import Project
from matplotlib.image import imsave
from playwright.sync_api import expect
from tools.labelling import give, labelling, on_page, read, shown_item, wait_for_saved

ANSWER, UNDO = "**/answer*", "**/undo*"
TOPICS = [f"topic {number}" for number in range(10)]
AT_ONCE = "(keys) => [...keys].forEach((key) => document.dispatchEvent(new KeyboardEvent('keydown', { key })))"


@pytest.fixture
def desk(built, page):
    """Opens the page, on the shared project with these labels declared."""
    described = {"positive": MEANING, AWKWARD: None, "bad": "wants $5 back"}
    return lambda *labels: on_page(page, built, list(labels) or described)


@contextmanager
def slow_save(page):
    """The next answer does not reach the server until the block ends."""
    held = []
    page.route(ANSWER, lambda route: held.append(route), times=1)
    yield
    page.wait_for_timeout(100)
    held[0].continue_()


def answers(project):
    return {item: label for item, _, label, _ in saved(project)}


def test_keys_clicks_and_the_search_box_answer_skip_and_take_back(built, each_page):
    page, expected = each_page, {}
    with on_page(page, built, ["no", "yes"]):
        expected[give(page, "2")] = "yes"
        for button, label in (("#labels [value=no]", "no"), ("#skip", None)):
            read(page)
            expected[shown_item(page)] = label
            page.click(button)
        expected[give(page, "s")] = None
        wait_for_saved(page, 4)
        for take_back in (lambda: page.keyboard.press("u"), lambda: page.click("#undo")):
            item = give(page, "1")
            wait_for_saved(page, 5)
            take_back()
            expect(page.locator("#notice")).to_have_text(f"Took back “no” for item {item}.")
            assert shown_item(page) == item
    with on_page(page, built, ["it's 1/2", "card lost or stolen", *TOPICS]):
        for keys, label in (("stolen card\n", "card lost or stolen"), ("it's\n", "it's 1/2"), ("(skip)\n", None)):
            expected[give(page, keys)] = label
        item = give(page, "topic 3\n")
        wait_for_saved(page, 4)
        page.keyboard.press("Control+z")
        expect(page.locator("#notice")).to_have_text(f"Took back “topic 3” for item {item}.")
    assert answers(built) == expected


def test_no_keystroke_saves_what_was_not_meant_among_many_labels(desk, built, page):
    expected = {}
    with desk("shipping", "support", "unsure", "refund due", "refund paid", *TOPICS):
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
    assert answers(built) == expected


def test_the_search_ignores_accents_and_takes_no_word_for_its_opposite(desk, built, page):
    expected = {}
    with desk("unsafe content", "Réclamation", "cardArrival", "late_fee", "退款申请", *TOPICS):
        give(page, "safe\n")
        expect(page.locator("#notice")).to_contain_text("“safe” is not just one label")
        page.fill("#search", "")
        for typed, label in {
            "recl": "Réclamation",
            "arr": "cardArrival",
            "fee": "late_fee",
            "申请": "退款申请",
        }.items():
            expected[give(page, f"{typed}\n")] = label
        wait_for_saved(page, 4)
    assert answers(built) == expected


def test_a_typed_word_neither_skips_nor_takes_back(desk, built, page):
    with desk():
        assert page.inner_text("#question") == QUESTION
        assert page.locator("#labels small").all_inner_texts() == [MEANING, "wants $5 back"]
        item = give(page, "3")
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
        give(page, "5\n")
        expect(page.locator("#notice")).to_contain_text("“5”")
        page.keyboard.press("Backspace")
        for keys, label in typed.items():
            expected[item := give(page, keys)] = label
            expect(page.locator("#last")).to_have_text(f"Last saved: “{label}” for item {item}.")
    assert answers(built) == expected


def test_exactly_one_named_answer_is_taken_back_during_a_save_by_a_double_click_or_after_a_restart(desk, built, page):
    items = []
    with desk("no", "yes"):
        for count in (1, 2, 3):
            items.append(give(page, "1"))
            wait_for_saved(page, count)
        for waits in (False, True):  # the save ends before or after the key takes effect
            with page.expect_response(UNDO), slow_save(page):
                item = give(page, "2u")
                if waits:
                    expect(page.locator("#last")).to_have_text(f"Taking back “yes” for item {item}…")
            expect(page.locator("#notice")).to_have_text(f"Took back “yes” for item {item}.")

        read(page)
        page.route(ANSWER, lambda route: route.abort(), times=1)
        with page.expect_event("requestfailed"):
            page.evaluate(AT_ONCE, "2u")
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


def test_the_next_item_does_not_wait_for_a_save_and_a_failed_one_is_named(desk, built, page):
    held, dialogs = [], []
    with desk("no", "yes"):
        page.route(ANSWER, lambda route: held.append(route))
        items = [give(page, "2") for _ in range(3)]
        expect(page.locator("#last")).to_have_text(f"Saving “yes” for item {items[2]}, and 2 more…")

        held[0].abort()
        for words in ("3 answers are not saved yet", *(f"“yes” for item {item}" for item in items)):
            expect(page.locator("#problem")).to_contain_text(words)
        expect(page.locator("#last")).to_contain_text("Not saved")
        give(page, "1")
        expect(page.locator("#notice")).to_contain_text("“1” saved nothing")
        page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.dismiss()))
        page.evaluate("location.reload()")
        assert dialogs == ["beforeunload"] and saved(built) == set()

        page.unroute(ANSWER)
        wait_for_saved(page, 3)
        expect(page.locator("#problem")).to_be_hidden()
        items.append(shown_item(page))
        page.evaluate(AT_ONCE, "21")
        expect(page.locator("#notice")).to_contain_text("“1” saved nothing")
        wait_for_saved(page, 4)
    assert answers(built) == dict.fromkeys(items, "yes")


def test_an_answer_is_saved_once_after_the_warehouse_fails_or_a_reply_is_lost(desk, built, page):
    def rename(old, new):
        built.warehouse.execute(f"alter table {built.warehouse.schema}.{old} rename to {new}")

    page.set_viewport_size({"width": 375, "height": 600})
    with desk("no", "yes"):
        rename("labelcert_imported_answers", "elsewhere")
        try:
            items = [give(page, "1")]
            for words in ("1 answer is not saved yet", "labelcert_imported_answers", f"“no” for item {items[0]}"):
                expect(page.locator("#problem")).to_contain_text(words)
            expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
        finally:
            rename("elsewhere", "labelcert_imported_answers")
        page.keyboard.press("r")
        wait_for_saved(page, 1)

        page.route(ANSWER, lambda route: (route.fetch(), route.abort()), times=1)
        items.append(give(page, "1"))
        expect(page.locator("#problem")).to_contain_text(f"“no” for item {items[1]}")
        page.keyboard.press("r")
        wait_for_saved(page, 2)
        expect(page.locator("#problem")).to_be_hidden()
    assert answers(built) == dict.fromkeys(items, "no")


def test_a_person_who_is_faster_than_the_warehouse_is_dealt_more_items(desk, page):
    held = []
    with desk("no", "yes"):
        with slow_save(page):
            for _ in range(5):
                give(page, "1")
            expect(page.locator("#notice")).to_contain_text("Waiting for the warehouse")
        wait_for_saved(page, 5)
        page.route(ANSWER, lambda route: held.append(route))
        assert len({give(page, "1") for _ in range(6)}) == 6
        page.close()


def test_on_a_phone_a_few_labels_leave_the_room_to_the_item(desk, page):
    page.set_viewport_size({"width": 375, "height": 600})
    with desk("no", "yes"):
        assert page.locator("#item").bounding_box()["height"] > 300
        for part in ("#question", "[value=no]", "[value=yes]"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)


def check_scrolling(page):
    def cue():
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        return item.evaluate("(item) => getComputedStyle(item, '::after').content")

    item = page.locator("#item")
    for key in ("Space", "PageDown", "ArrowDown"):
        before = item.evaluate("(item) => item.scrollTop")
        page.keyboard.press(key)
        assert item.evaluate("(item) => item.scrollTop") > before and "More below" in cue()
    item.evaluate("(item) => item.scrollTo(0, item.scrollHeight)")
    assert cue() == "none"


def check_print(page):
    ink = page.evaluate("getComputedStyle(document.body).color")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("color", ink)
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("color", ink)
    for part in ("#item", "#labels"):
        assert page.locator(part).evaluate("(part) => part.scrollHeight <= part.clientHeight")
    page.emulate_media(media="screen", color_scheme="light")


def test_long_text_thirty_labels_and_images_fit_a_phone_and_print_whole(programs_of, page, tmp_path):
    labels = ["card lost or stolen", "card arrival", *(f"topic number {number}" for number in range(10, 38))]
    (photos := tmp_path / "photos").mkdir()
    imsave(photos / "cat.png", [[0, 1] * 600] * 800)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=photos)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{site.server_port}"
        items = {
            "file": ("cat.png", "A long complaint. " * 300),
            "site": (f"{address}/cat.png", "Short."),
            "gone": (f"{address}/gone.png", "Short."),
            "other": ("../profiles.yml", "Short."),
        }
        project = Project(tmp_path).set(contracts=[{"id": "rates", "kind": "ppi"}], queue_columns=["photo", "text"])
        project.load("predictions", [{"item_id": item, "source": "llm", "label": labels[0]} for item in items])
        project.load("items", [{"item_id": item, "photo": own[0], "text": own[1]} for item, own in items.items()])
        options = ["--no-build", "--image", "photo", "--images-from", photos, "--images-from", address]
        page.set_viewport_size({"width": 375, "height": 600})
        places = []
        with labelling(
            programs_of("tools"), project.build(), "--annotator", "ann", *options, *declaring(labels)
        ) as url:
            page.goto(url)
            for _ in items:
                read(page)
                item = shown_item(page)
                if item in ("file", "site"):
                    expect(page.locator("dd img")).to_have_js_property("naturalWidth", 1200)
                    expect(page.locator("dd img")).to_be_in_viewport(ratio=1)
                    page.click("dd img")
                    assert page.locator("dd img").bounding_box() == {"x": 0, "y": 0, "width": 375, "height": 600}
                    page.keyboard.press("Escape")
                else:
                    expect(page.locator("dd").first).to_contain_text("not be loaded" if item == "gone" else "no such")
                if item == "file":
                    check_print(page)
                    check_scrolling(page)
                page.keyboard.type("card\n")
                expect(page.locator("#notice")).to_contain_text("not just one label")
                for part in ("#notice", "#question", "#skip"):
                    expect(page.locator(part)).to_be_in_viewport(ratio=1)
                places.append([page.locator(part).bounding_box() for part in ("#search", "#labels", "#skip")])
                page.keyboard.type(" stolen")
                places.append([page.locator(part).bounding_box() for part in ("#search", "#labels", "#skip")])
                page.keyboard.press("Enter")
            wait_for_saved(page, len(items))
        site.shutdown()
    assert all(place == places[0] for place in places)
    assert saved(project) == {(item, "ann", labels[0], True) for item in items}
