"""The tutorial's commands, as a reader would run them."""

import os
import re
import subprocess

from harness.project import PACKAGE


def run_tutorial(folder, programs, init_options=""):
    """Run every shell block in `folder`, with the programs of one environment, and return what they print."""
    script = "".join(re.findall(r"```bash\n(.*?)```", (PACKAGE / "docs/tutorial.md").read_text(), re.DOTALL))
    script = script.replace("labelcert init", f"labelcert init {init_options}")
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
