"""The build between two rounds."""

import subprocess
import sys

from labelcert.cli.warehouse import Warehouse

_BUILD = (sys.executable, "-c", "from labelcert.cli.main import main; main()", "build")


def build(warehouse: Warehouse) -> str | None:
    """Run `labelcert build`, and return its error if it fails.

    It runs in a process of its own, since a build replaces this process's adapter, and out of the reach of Ctrl-C.
    """
    command = [*_BUILD, *(word for flag in warehouse.flags.items() for word in flag)]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", start_new_session=True
    )
    if done.returncode == 0:
        return None
    return done.stderr.partition("Error: ")[2].strip() or f"the build ended with the code {done.returncode}"
