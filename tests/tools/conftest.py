"""Run these with scripts/test-tools, which installs each tool."""

import os
import shutil
from pathlib import Path

import pytest
from cli.conftest import built, shared_build  # noqa: F401

collect_ignore_glob = [] if "LABELCERT_ENVIRONMENTS" in os.environ else ["test_*.py"]


@pytest.fixture(scope="session")
def programs_of():
    return lambda tool: Path(os.environ["LABELCERT_ENVIRONMENTS"], f".venv-{tool}", "bin")


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    from tools.labelling import launch_chromium

    with launch_chromium(playwright) as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox(playwright):
    """The machine's own Firefox, driven over WebDriver BiDi. It cannot emulate dark mode or print."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    loopback_only = {"network.proxy.type": 0, "network.dns.disabled": True}
    with playwright.firefox.launch(
        channel="moz-firefox", executable_path=program, firefox_user_prefs=loopback_only
    ) as browser:
        yield browser


def _page_in(browser):
    with browser.new_page() as page:
        page.set_default_timeout(60_000)
        yield page


@pytest.fixture
def page(browser):
    yield from _page_in(browser)


@pytest.fixture
def firefox_page(firefox):
    yield from _page_in(firefox)


@pytest.fixture(params=["chromium", "firefox"])
def each_page(request):
    """Runs a test once in each browser."""
    return request.getfixturevalue("page" if request.param == "chromium" else "firefox_page")
