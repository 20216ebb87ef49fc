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
def browser():
    from playwright.sync_api import sync_playwright

    loopback_only = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=loopback_only + quiet)


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.set_default_timeout(60_000)
    yield page
    page.close()
