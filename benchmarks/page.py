"""How long the labelling page takes from a key to the next item, in Chromium, on synthetic items.

PYTHONPATH=tests scripts/with-postgres .venv-tools/bin/python -m benchmarks.page [--keys 100] [--only WORD]
"""

import argparse
import os
import socket
import socketserver
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from cli.support import flags_of, saved
from harness.project import Project
from playwright.sync_api import Page, sync_playwright
from tools.labelling import labelling, launch_chromium, shown_item, wait_for_saved

from labelcert.cli.answers import ledger
from labelcert.cli.warehouse import Warehouse

# The warehouse, the items in the queue, how many of them are answered already, and the seconds added to a round trip.
CASES = {
    "DuckDB, small queue": ("duckdb", 200, 0, 0),
    "DuckDB, large queue": ("duckdb", 20_000, 10_000, 0),
    "Postgres, small queue": ("postgres", 200, 0, 0),
    "Postgres, large queue": ("postgres", 20_000, 10_000, 0),
    "Postgres, slow": ("postgres", 200, 0, 0.25),
}
READING = 500
"""Milliseconds between an item's appearing and its key."""

# The clock runs from the browser's own time for the key until a frame with another item has been drawn.
STOPWATCH = """() => {
  window.waits = [];
  const shown = () => !document.getElementById("item").hidden && document.getElementById("name").textContent;
  window.addEventListener("keydown", ({ timeStamp }) => {
    const before = shown();
    const look = () => {
      if (shown() && shown() !== before) setTimeout(() => waits.push(performance.now() - timeStamp));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  }, true);
}"""


def build(folder: Path, warehouse: str, queued: int, answered: int) -> Project:
    ids, project = [f"item-{number}" for number in range(queued)], Project(folder, warehouse)
    labels = [{"item_id": item, "source": "llm", "label": ("no", "yes")[at % 2]} for at, item in enumerate(ids)]
    project.load("predictions", labels)
    project.load("items", [{"item_id": item, "text": f"Synthetic text of {item}. " * 35} for item in ids])
    contracts = [{"id": "rates", "kind": "ppi"}]
    project.set(contracts=contracts, queue_columns=["text"], budget=queued, queue_size=queued).build()
    assert len(project.table("queue")) == queued
    earlier = {"task": "default", "label": "no", "annotator_id": "ann", "is_blind": True}
    earlier |= {"labeled_at": "2025-01-01 00:00:00", "origin": "page#20250101T000000-ann"}
    with (tables := Warehouse(flags_of(project))).connected(writes=True):
        ledger.save(tables, [earlier | {"item_id": item} for item in ids[:answered]])
    return project


@contextmanager
def delayed(port: int, seconds: float) -> Iterator[int]:
    """A port on loopback that passes each message on to `port` after a wait, and each reply back at once."""

    def relay(source: socket.socket, sink: socket.socket, wait: float) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 20):
                time.sleep(wait)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", port)) as server:
                threading.Thread(target=relay, args=[self.request, server, seconds], daemon=True).start()
                relay(server, self.request, 0)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy.server_address[1]
        finally:
            proxy.shutdown()


def measure(page: Page, project: Project, keys: int) -> tuple[list[float], list[float]]:
    """The milliseconds that each key waited for its next item, and that each save took."""
    expected, saves = saved(project), []
    page.on("requestfinished", lambda request: saves.append(request) if "/answer?" in request.url else None)
    with labelling(Path(sys.executable).parent, project, "--annotator", "ann", "--no-build") as url:
        page.goto(url)
        page.wait_for_selector("#item")
        page.evaluate(STOPWATCH)
        for number in range(keys):
            expected.add((shown_item(page), "ann", ("no", "yes")[number % 2], True))
            page.wait_for_timeout(READING)
            page.keyboard.press("12"[number % 2])
            page.wait_for_function("(count) => waits.length === count", arg=number + 1)
        wait_for_saved(page, keys)
    assert saved(project) == expected, "an answer was lost, doubled or misplaced"
    return page.evaluate("waits"), [request.timing["responseEnd"] for request in saves]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keys", type=int, default=100)
    parser.add_argument("--only", default="", help="the cases whose name holds this")
    options = parser.parse_args()
    print("| Case | Median | 95th percentile | Worst | Over 100 ms | Median save | Load |\n" + "| --- " * 7 + "|")
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        for name, (warehouse, queued, answered, delay) in CASES.items():
            if options.only not in name:
                continue
            with ExitStack() as stack:
                project = build(Path(stack.enter_context(tempfile.TemporaryDirectory())), warehouse, queued, answered)
                stack.callback(project.warehouse.close)
                if delay:
                    profile = project.warehouse.profile
                    profile["port"] = stack.enter_context(delayed(profile["port"], delay))
                    project.write()
                page = stack.enter_context(browser.new_page())
                page.set_default_timeout(120_000)
                waits, saves = measure(page, project, options.keys)
            times = [f"{value:,.0f} ms" for value in np.percentile(waits, [50, 95, 100])]
            late = f"{sum(wait > 100 for wait in waits)} of {len(waits)}"
            cells = [name, *times, late, f"{np.median(saves):,.0f} ms", f"{os.getloadavg()[0]:.1f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
