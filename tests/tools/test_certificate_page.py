"""The certificate page in a browser, on synthetic studies."""

import re

import numpy as np
import pytest
from cli.support import AWKWARD
from harness import synthetic
from harness.copied import Copied
from harness.kinds import every_kind
from harness.moving import Stream, renamed
from harness.synthetic import ACCURACY, RATES
from playwright.sync_api import expect
from pypdf import PdfReader

from labelcert import Study
from labelcert.cli.certificate import forms

LONG = [f"a complaint about the delivery of parcel type {number}" for number in range(19)]
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll('.chart text')].map(
    text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a || Infinity))"""


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")

    def opened(page, data):
        if not (path := folder / f"{hash(forms.as_json(data))}.html").exists():
            path.write_text(forms.as_html(data), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    return opened


@pytest.fixture(scope="module")
def kinds():
    return Copied(every_kind()).data()


@pytest.fixture(scope="module")
def weeks():
    """Twenty labels. Nobody answers the third week, in which the machine finds much that is toxic."""
    labels = [label for number, label in enumerate([AWKWARD, *LONG[1:]]) for _ in range(3 + (number == 0))]
    predictions = [
        {"item_id": f"{week}-{number}", "period": f"2025-W0{week}", "source": "llm", "label": label}
        for week in range(1, 5)
        for number, label in enumerate(labels + ["toxic"] * (58 if week == 3 else 1))
    ]
    items = [{"item_id": row["item_id"], "shop": number % 2} for number, row in enumerate(predictions)]
    contract = RATES | {"labels": ["toxic"], "segment_by": ["shop"]}
    study = Study(predictions, [contract], items, periods_complete=True, queue_size=400)
    asked = {row["item_id"] for row in study.table("queue") if row["period"] != "2025-W03"}
    study.add_answers([row | {"annotator_id": "s", "is_blind": True} for row in predictions if row["item_id"] in asked])
    return Copied(study)


def section(page, name):
    return page.locator("section").filter(has=page.locator("h2", has_text=name))


def part(result, heading):
    return result.locator(f"dt:text-is('{heading}') + dd").inner_text()


def test_an_earlier_weeks_rate_is_dated(page, show, weeks):
    show(page, weeks.data(period="2025-W03"))
    titles = page.locator(".chart").first.locator(".found title").all_text_contents()
    assert [title[:9] for title in titles] == ["2025-W01:", "2025-W02:"]
    expect(page.locator("figure").first).to_contain_text("Share of items, 2025-W03")
    assert page.locator(".results tbody tr").first.locator("td").all_inner_texts()[:5] == [
        "all",
        "toxic",
        "50.0%",
        "-",
        "-",
    ]


def test_an_unanswered_week_is_a_gap_with_the_machines_point(page, show, weeks):
    chart = show(page, weeks.data()).locator(".chart").first
    assert re.findall("[ML]", chart.locator(".found-line path").get_attribute("d")) == ["M", "L", "M"]
    assert chart.locator(".gap title").text_content() == "2025-W03: too few answers"
    assert "2025-W03, machine: 50.0%" in chart.locator(".machine title").all_text_contents()


def test_the_named_label_comes_first_and_a_cut_is_said(page, show, weeks):
    first = show(page, weeks.data()).locator("figure:has(.chart)").first.inner_text()
    assert "Share of toxic over time" in first and "6 of 20 labels" in first
    expect(page.locator("nav")).to_contain_text("People would give 'toxic' to")
    expect(page.locator("figure:has(.confusion)")).to_contain_text("10 of 20 labels")


def test_the_page_loads_nothing_and_keeps_text_as_text(page, show, weeks, kinds):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    assert AWKWARD in show(page, weeks.data()).locator(".results td").all_text_contents()
    assert requests == [page.url] and page.locator("b, script, img").count() == 0
    assert part(section(show(page, kinds), "finished"), "People were asked") == "Is the review <b>friendly</b>?"


def test_a_met_contract_says_what_it_means_and_does_not(each_page, show, kinds):
    page = show(each_page, kinds)
    for row in (row for row in kinds["certificates"] if row["status"] == "met"):
        result = section(page, row["contract_id"]).last
        assert (part(result, "Promised"), part(result, "Notes")) == (row["statement"], row["reason"])
        assert all(part(result, heading) for heading in ("For which items", "Left to review", "Not promised"))
        assert result.locator(".plain").bounding_box()["y"] < result.locator(".methods").bounding_box()["y"]
    finished = next(row for row in kinds["certificates"] if row["contract_id"] == "finished")
    assert re.search(
        rf"{finished['decisions']['review']} \(.*\) are left", part(section(page, "finished"), "Left to review")
    )
    assert "not a promise for one label" in part(section(page, "cascade"), "Not promised")
    assert "any one of the periods" in part(section(page, "daily"), "Not promised")


def test_figures_are_complete_and_agree(page, show, kinds):
    show(page, kinds)
    cascade = section(page, "cascade")
    assert cascade.locator(".results td:first-child").all_inner_texts() == ["cheap", "strong"]
    assert sum(int(each) for each in cascade.locator(".key strong").all_inner_texts()) == 800
    assert int(part(cascade, "Items in the test\\'s sample")) <= 800
    assert "matched 3 of 3" in (stand_in := section(page, "stand_in").inner_text()) and "beat" not in stand_in
    assert "weighted by views" in section(page, "monthly").locator("h4").first.inner_text()
    assert "window: 2" in part(section(page, "monthly"), "Settings")
    for name in ("monthly", "staged", "helped", "which"):
        result = section(page, name).last
        *_, estimate, ends = result.locator(".results tbody tr").first.locator(".number").all_inner_texts()
        assert re.search(rf"{re.escape(estimate)}( points)? \({re.escape(ends)}\)", part(result, "Promised"))


def test_a_tiny_rate_is_not_zero_and_late_items_count_as_left_to_review(page, show):
    data = synthetic.labelled(2500, error=lambda confidence: 0.01)
    rare = synthetic.Labelled(data.item_id, np.r_[["rare"], data.machine[1:]], data.confidence, data.truth)
    stream = Stream([ACCURACY, RATES | {"labels": ["rare"]}], np.random.default_rng(0))
    stream.add(rare).play()
    assert show(page, Copied(stream.study).data()).locator(".results .number:text-is('0.04%')").count() == 1
    stream.add(renamed(synthetic.labelled(3750), "late"))
    result = section(show(page, Copied(stream.study).data()), "accuracy")
    assert "does not cover 3,750 items that came later" in part(result, "For which items")
    assert re.search(r"\(60\.\d%\) are left to review", part(result, "Left to review"))


def test_a_page_says_when_it_has_no_answers_or_is_behind(page, show):
    copied = Copied(Study(synthetic.predictions(synthetic.labelled(300)), [ACCURACY]))
    text = show(page, copied.data(unread=30)).locator("body").inner_text()
    assert "No answers count yet" in text and "has no result to report" in text and " 0 items" not in text
    expect(page.locator("nav")).to_contain_text("leaves out 30 new answers")
    expect(show(page, copied.data()).locator(".warning")).to_have_count(0)


def test_the_error_chart_shows_what_is_kept_and_calls_no_dot_failed(page, show, kinds):
    figure = section(show(page, kinds), "cascade").locator("figure:has(.chart)").first
    assert {"kept", "at most 10% allowed", "Wrong in the sample"} <= set(figure.locator("text").all_text_contents())
    titles = figure.locator("title").all_text_contents()
    assert len(titles) == figure.locator(".found").count() > 10 and "pass" not in figure.text_content()
    assert all(re.fullmatch(r"The surest [\d.]+%: \d+ wrong of \d+ sampled", title) for title in titles)


def test_the_overview_comes_first_with_the_failure_on_top(each_page, show, kinds):
    lines = show(each_page, kinds).locator("nav li")
    assert lines.count() == 10 and lines.first.inner_text().split()[:3] == ["Not", "met", "hopeless"]
    expect(each_page.locator("section h2").first).to_contain_text("hopeless")
    lines.last.locator("a").click()
    expect(each_page.locator("section h2").last).to_be_in_viewport()


def test_a_phone_shows_whole_words_and_legible_charts(each_page, show, kinds, weeks):
    each_page.set_viewport_size({"width": 375, "height": 600})
    for data in (kinds, weeks.data()):
        show(each_page, data)
        assert each_page.evaluate("document.documentElement.scrollWidth") <= 375
        assert each_page.evaluate(SMALLEST_TEXT) >= 10
    names = each_page.locator(".confusion tbody th, .results tbody td:nth-child(2)")
    boxes = names.evaluate_all("cells => cells.map(cell => [cell.innerText, cell.offsetWidth])")
    assert {name for name, _ in boxes} >= set(LONG[1:]) and min(width for _, width in boxes) >= 55


def test_dark_mode_keeps_text_and_charts_in_contrast(page, show, kinds):
    def lightness(selector, part):
        colour = page.locator(selector).first.evaluate(f"element => getComputedStyle(element).{part}")
        return np.mean(list(map(float, re.findall(r"[\d.]+", colour)[:3])))

    show(page, kinds)
    for scheme, sign in (("light", -1), ("dark", 1)):
        page.emulate_media(color_scheme=scheme)
        for selector, name in (
            (".finding", "color"),
            (".note", "color"),
            (".chart text", "fill"),
            (".found use", "fill"),
        ):
            assert sign * (lightness(selector, name) - lightness("section", "backgroundColor")) > 120


def test_print_has_the_failure_on_page_one_and_column_heads_on_each(page, show, kinds, weeks, tmp_path):
    def printed(data):
        show(page, data).pdf(path=tmp_path / "page.pdf", format="A4")
        return [each.extract_text() for each in PdfReader(tmp_path / "page.pdf").pages]

    assert re.search(r"Not met\s+hopeless", printed(kinds)[0])
    with_rows = [text for text in printed(weeks.data()) if re.search(r"^\s*shop=\d", text, re.MULTILINE)]
    assert len(with_rows) > 1 and all("Segment" in text for text in with_rows)
