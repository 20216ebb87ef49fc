"""The build between two rounds."""

import subprocess
import sys
import time

from labelcert.cli.warehouse import WAIT_SECONDS, Warehouse

# The user's own models may be costly, and their gates fail until a contract is met.
_BUILD = ("build", "--select", "package:labelcert", "--indirect-selection", "empty", "--quiet", "--no-use-colors")
_DBT = (sys.executable, "-c", "from dbt.cli.main import cli; cli()")
_LOCKED = ("Could not set lock on file", "already open in")


def build(warehouse: Warehouse) -> str | None:
    """Build the package, and return what dbt printed if that fails.

    It runs in a process of its own, since a build replaces this process's adapter, and out of the reach of Ctrl-C.
    dbt does not wait for a DuckDB file that a colleague's page has open, so then it is started again.
    """
    command = [*_DBT, *_BUILD, *(word for flag in warehouse.flags.items() for word in flag)]
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", start_new_session=True
        )
        if done.returncode == 0:
            return None
        printed = (done.stdout + done.stderr).strip()
        if not any(sign in printed for sign in _LOCKED) or time.monotonic() > deadline:
            return printed or f"dbt ended with the code {done.returncode}"
