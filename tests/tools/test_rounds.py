"""The labelling page through whole rounds, on slow saves, on a phone and with images, in Chromium."""

import functools
import http.server
import threading

from cli.support import POLICIES, declaring, project_of_two_tasks, saved
from harness.project import Project
from matplotlib.image import imsave
from playwright.sync_api import expect
from tools.labelling import labelling, on_page, read, shown_item, wait_for_saved

TIMED_KEY = """async (key) => {
  const start = performance.now();
  document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const name = document.getElementById("name").textContent;
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return [name, performance.now() - start];
}"""


def test_colleagues_share_out_whole_items_and_the_rounds_follow_by_themselves(programs_of, browser, tmp_path):
    tasks = {"abuse": {"question": POLICIES["abuse"]}, "spam": {"labels": ["no", "yes", *"abcdefghi"]}}
    project, programs = project_of_two_tasks(tmp_path, queue_size=6, tasks=tasks), programs_of("tools")
    # Neither may run: the first is the user's own model, and the second a gate that is shut.
    (tmp_path / "models" / "costly.sql").write_text("select error('ran')")
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "gate.sql").write_text("select * from {{ ref('labelcert_certificates') }}")
    first_round, seen = len(project.table("queue")), {"ann": [], "bo": []}
    with (
        labelling(programs, project, "--annotator", "ann") as anns,
        labelling(programs, project, "--annotator", "bo") as bos,
        browser.new_context() as context,
    ):
        pages, titles = {"ann": context.new_page(), "bo": context.new_page()}, set()
        pages["ann"].goto(anns)
        pages["bo"].goto(bos)
        for _ in range(400):
            for name, page in pages.items():
                if page.is_visible("#item"):
                    read(page)
                    seen[name].append((shown_item(page), page.inner_text("#question"), page.inner_text("#place")))
                    assert page.input_value("#search") == ""
                    page.keyboard.type("no\n" if page.is_visible("#search") else "1")
            now = {page.text_content("#pause-title") for page in pages.values() if page.is_visible("#pause")}
            titles |= now
            if now == {"Done: every contract is met"} and all(page.is_visible("#pause") for page in pages.values()):
                break
            page.wait_for_timeout(200)
        assert now == {"Done: every contract is met"} and "Building the next round…" in titles
        assert "Contract “spam” is met." in page.inner_text("#pause")
    answers = project.table("imported_answers")
    assert first_round < len(answers) == len({(row["task"], row["item_id"]) for row in answers}) == 16
    assert seen["ann"] and seen["bo"]
    pairs = [(own[at - 1], each) for own in seen.values() for at, each in enumerate(own) if "2 of 2" in each[2]]
    assert pairs
    for before, after in pairs:
        assert before == (after[0], POLICIES["abuse"], "Question 1 of 2 on this item · abuse")
        assert after[1] == "Choose the label for “spam”."


def test_the_next_item_does_not_wait_for_a_save_and_a_failed_one_is_named(built, page):
    held, items, dialogs = [], [], []
    with on_page(page, built, ["no", "yes"]):
        page.route("**/answer", lambda route: held.append(route))
        times = []
        for _ in range(3):
            read(page)
            items.append(shown_item(page))
            name, milliseconds = page.evaluate(TIMED_KEY, "2")
            assert name != f"Item {items[-1]}"
            times.append(milliseconds)
        assert sorted(times)[1] < 100 and "Saving “yes”" in page.inner_text("#last")

        held[0].abort()
        for item in items:
            expect(page.locator("#problem")).to_contain_text(f"“yes” for item {item}")
        read(page)
        page.keyboard.press("1")
        expect(page.locator("#notice")).to_contain_text("“1” saved nothing")
        page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.dismiss()))
        page.evaluate("location.reload()")
        assert dialogs == ["beforeunload"] and saved(built) == set()

        page.unroute("**/answer")
        wait_for_saved(page, 3)
        expect(page.locator("#problem")).to_be_hidden()
        items.append(shown_item(page))
        page.evaluate("for (const key of '21') document.dispatchEvent(new KeyboardEvent('keydown', {key}))")
        expect(page.locator("#notice")).to_contain_text("“1” saved nothing")
        wait_for_saved(page, 4)
    assert saved(built) == {(item, "ann", "yes", True) for item in items}


def test_long_text_thirty_labels_and_images_fit_a_phone(programs_of, page, tmp_path):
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
                else:
                    expect(page.locator("dd").first).to_contain_text("not be loaded" if item == "gone" else "no such")
                for key in ("Space", "PageDown", "ArrowDown") if item == "file" else ():
                    before = page.locator("#item").evaluate("(item) => item.scrollTop")
                    page.keyboard.press(key)
                    assert page.locator("#item").evaluate("(item) => item.scrollTop") > before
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
