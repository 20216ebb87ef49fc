"""The labelling page through whole rounds and the builds between them, in a browser."""

import random
import re
import time
from collections import Counter
from types import SimpleNamespace

import pytest
from cli.support import LABELS, POLICIES, TEXTS, built_project, project_of_two_tasks, run, saved
from harness import synthetic
from harness.synthetic import ACCURACY, RATES
from playwright.sync_api import expect
from tools.labelling import give, labelling, read, shown_item, wait_for_saved

DONE = "Done: every contract is met"
SCREEN = """() => {
  const parts = ["name", "fields", "question", "place", "search", "pause-title", "problem"];
  const seen = parts.map((id) => document.getElementById(id)).filter((part) => part.checkVisibility());
  return Object.fromEntries(seen.map((part) => [part.id, part.value ?? part.innerText]));
}"""


def work_until_done(pages, keys_for):
    """Everyone answers at the same time. Returns each person's screens with an item, and the titles of all pauses."""
    seen, titles, deadline = {name: [] for name in pages}, set(), time.monotonic() + 900
    while True:
        screens = {name: page.evaluate(SCREEN) for name, page in pages.items()}
        titles |= (now := {screen.get("pause-title") for screen in screens.values()})
        if now == {DONE}:
            return seen, titles
        assert time.monotonic() < deadline and not any("problem" in each for each in screens.values()), screens
        time.sleep(0.26)  # the page takes no answer in an item's first quarter of a second
        for name, screen in screens.items():
            if "name" in screen:
                seen[name].append(screen | {"item": screen["name"].removeprefix("Item ")})
                pages[name].keyboard.type(keys_for(screen))


@pytest.fixture(scope="module")
def two_colleagues(programs_of, browser, tmp_path_factory):
    """What came of two people's answering two tasks on DuckDB, until the page said that it was done."""
    folder, programs = tmp_path_factory.mktemp("colleagues"), programs_of("tools")
    tasks = {"abuse": {"question": POLICIES["abuse"]}, "spam": {"labels": ["no", "yes", *"abcdefghi"]}}
    project = project_of_two_tasks(folder, queue_size=6, tasks=tasks)
    # Neither may run: the first is the user's own model, and the second a gate that is shut.
    (folder / "models" / "costly.sql").write_text("select error('ran')")
    (folder / "tests").mkdir()
    (folder / "tests" / "gate.sql").write_text("select * from {{ ref('labelcert_certificates') }}")
    first_round = len(project.table("queue"))
    with (
        labelling(programs, project, "--annotator", "ann") as anns,
        labelling(programs, project, "--annotator", "bo") as bos,
        browser.new_context() as context,
    ):
        pages = {"ann": context.new_page(), "bo": context.new_page()}
        pages["ann"].goto(anns)
        pages["bo"].goto(bos)
        seen, titles = work_until_done(pages, lambda screen: "no\n" if "search" in screen else "1")
        last_words = pages["bo"].inner_text("#pause")
    answers = project.table("imported_answers")
    return SimpleNamespace(first_round=first_round, seen=seen, titles=titles, last_words=last_words, answers=answers)


def test_two_people_at_once_get_different_items(two_colleagues):
    anns, bos = ({(screen["item"], screen["question"]) for screen in own} for own in two_colleagues.seen.values())
    assert anns and bos and not anns & bos and len(anns | bos) == len(two_colleagues.answers) == 16


def test_the_next_round_loads_by_itself_and_the_page_says_why_it_is_done(two_colleagues):
    assert two_colleagues.first_round < len(two_colleagues.answers)
    assert (
        "Building the next round…" in two_colleagues.titles and "Contract “spam” is met." in two_colleagues.last_words
    )


def test_each_of_an_items_tasks_shows_its_own_question(two_colleagues):
    seen = two_colleagues.seen.values()
    pairs = [(own[at - 1], each) for own in seen for at, each in enumerate(own) if "2 of 2" in each["place"]]
    assert pairs
    for before, after in pairs:
        assert (before["item"], before["place"]) == (after["item"], "Question 1 of 2 on this item · abuse")
        assert (before["question"], after["question"]) == (POLICIES["abuse"], "Choose the label for “spam”.")
        assert after["search"] == ""


def test_two_people_on_postgres_lose_double_and_misplace_none_of_200_answers(
    programs_of, page, firefox_page, new_project
):
    """Each synthetic text names its own label, so an answer that is saved for another item shows."""
    labels, project, programs = ["blue", "green", "red"], new_project("postgres"), programs_of("tools")
    truth = {str(item): label for item, label in enumerate(random.Random(0).choices(labels, k=2_000))}
    project.load("predictions", [{"item_id": item, "source": "llm", "label": labels[int(item) % 3]} for item in truth])
    project.load("items", [{"item_id": item, "text": f"It is {label}"} for item, label in truth.items()])
    project.set(contracts=[{"id": "rates", "kind": "ppi"}], queue_columns=["text"], budget=200, queue_size=100).build()
    first_round = {row["item_id"] for row in project.table("queue")}
    with (
        labelling(programs, project, "--annotator", "ann") as anns,
        labelling(programs, project, "--annotator", "bo") as bos,
    ):
        page.goto(anns)
        firefox_page.goto(bos)
        pages = {"ann": page, "bo": firefox_page}
        seen, _ = work_until_done(pages, lambda screen: str(labels.index(screen["fields"].split()[-1]) + 1))

    given = Counter((screen["item"], name, truth[screen["item"]]) for name, own in seen.items() for screen in own)
    assert given.total() == len({item for item, _, _ in given}) == 200
    for table in ("imported_answers", "ledger_answers"):
        assert Counter((row["item_id"], row["annotator_id"], row["label"]) for row in project.table(table)) == given
    assert len({(name, item in first_round) for item, name, _ in given}) == 4, "each has a part in both rounds"


def test_after_a_round_status_gives_the_total_and_why_a_contract_uses_fewer(programs_of, page, project):
    data = synthetic.labelled(3_000)
    truth = synthetic.truth_of(data)
    project.load("predictions", synthetic.predictions(data)).set(contracts=[ACCURACY, RATES], queue_size=30).build()
    with labelling(programs_of("tools"), project, "--annotator", "ann") as url:
        page.goto(url)
        for number in range(30):
            read(page)
            page.click("#skip" if number == 20 else f"#labels [value='{truth[shown_item(page)]}']")
        expect(page.locator("#item")).to_be_hidden()
        expect(page.locator("#item")).to_be_visible()
        wait_for_saved(page, 30)
    text = " ".join(run(project, "status", code=3).split())
    assert "The last build read 30 answers in all." in text
    uses = re.findall(r"uses (\d+) of its task's 30 answered items\. Unused: ([^.]+)\.", text)
    assert uses and all(sum(map(int, [used, *re.findall(r"\d+", why)])) == 30 for used, why in uses)


def test_a_build_of_the_users_own_freezes_answers_and_the_page_says_who_is_needed(programs_of, page, tmp_path):
    project, expected, bodies = built_project(tmp_path), set(), []
    page.on("requestfinished", lambda request: bodies.append(request.response().text()))
    with labelling(programs_of("tools"), project, "--annotator", "ann") as url:
        page.goto(url)
        for number in range(len(TEXTS)):
            expect(page.locator("#count")).to_have_text(f"{number} saved, {len(TEXTS) - number} left")
            item = shown_item(page)
            assert page.locator("dd").first.text_content() == TEXTS[item]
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
            give(page, "123s"[number % 4])
            expected.add((item, "ann", [*LABELS, None][number % 4], True))
        expect(page.locator("#pause")).to_contain_text("Someone else must answer 12 items")
    assert saved(project) == expected and page.title() != "ran"
    assert not [body for body in bodies if "secret-llm" in body or "confidence" in body]
    page.keyboard.press("r")
    expect(page.locator("#problem")).to_contain_text("did not go through")
