"""`labelcert label` as a process, and its page in a browser."""

import re
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager

from cli.support import QUESTION, flags_of
from playwright.sync_api import expect

from labelcert.cli.page.desk import Desk
from labelcert.cli.page.server import listen, make_app
from labelcert.cli.warehouse import Warehouse
from labelcert.tasks import parse_tasks

expect.set_options(timeout=60_000)


def launch_chromium(playwright):
    loopback_only = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=loopback_only + quiet)


@contextmanager
def labelling(programs, project, *options):
    flags = [word for flag in flags_of(project).items() for word in flag]
    command = [programs / "labelcert", "label", "--no-browser", *options, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=_allow_interrupt) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
        assert "Next: run `" in server.stdout.read()
    assert server.returncode == 0


def _allow_interrupt():
    """A shell's background jobs ignore Ctrl-C, and so would their children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def on_page(page, project, labels):
    """Ann's page, with these labels declared. It is served from this process, which saves parsing the project anew."""
    warehouse, one_step = Warehouse(flags_of(project)), threading.Lock()
    tasks = parse_tasks({"default": {"labels": labels, "question": QUESTION}})
    warehouse.settings = warehouse.settings.model_copy(update={"tasks": tasks})
    with listen(make_app(Desk(warehouse, "ann"), "secret", one_step), 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            page.goto(f"http://127.0.0.1:{server.port}/secret/")
            expect(page.locator("#item")).to_be_visible()
            yield
        finally:
            server.shutdown()
            one_step.acquire()


def read(page):
    """Wait as a reader would. The page takes no answer in an item's first quarter of a second."""
    expect(page.locator("#item")).to_be_visible()
    page.wait_for_timeout(270)


def give(page, keys):
    """Read the item and type the keys. Returns the item's id."""
    read(page)
    item = shown_item(page)
    page.keyboard.type(keys)
    return item


def shown_item(page):
    return page.inner_text("#name").removeprefix("Item ")


def wait_for_saved(page, count):
    expect(page.locator("#count")).to_contain_text(re.compile(f"^{count} saved"))
