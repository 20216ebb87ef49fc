"""What to do about an error of dbt's or the warehouse's."""

import re
import sys
from pathlib import Path

LOCKED = "Could not set lock on file|already open in"
"""How DuckDB says that another program holds its file."""

_STEPS = {
    LOCKED: "Close that program, or let the build end, and try again.",
    r"Could not find profile|does not have a target named|No profiles? (\S+ )?found|Path .* does not exist|"
    r"Credentials in profile|Env var required": (
        "Check profiles.yml, or name another with --profiles-dir, --profile and --target. Hosted dbt has none: write "
        "one for the same warehouse."
    ),
    r"permission denied|insufficient privileges|access denied|read-only|must be owner": (
        "Use a target whose role may read your tables, and create a schema and tables for labelcert. Or have that "
        "schema made for the role."
    ),
    r"connection (to server|refused)|could not connect|failed to connect|authentication failed|could not translate": (
        "Check that the warehouse is running, and the host, user and password in profiles.yml."
    ),
    r"(relation|table|object)\b.* (does not exist|not found|cannot be found)|not found: table": (
        "Build or load that table first, or correct the name that labelcert's vars or sources give it."
    ),
    r"in packages.yml|dbt deps": "Run `labelcert init` again, which installs the project's packages.",
}


def with_next_step(error: object, otherwise: str = "Correct that, and run this again.") -> str:
    """labelcert's own refusals have their step already."""
    message = str(error).strip()
    if re.search(r"(^|\s)labelcert: ", message):
        return message
    if missing := re.search(r"Could not find adapter type (\w+)", message):
        return f"labelcert's environment has no dbt adapter for {missing[1]}. {_adding(f'dbt-{missing[1]}')}"
    steps = (step for signs, step in _STEPS.items() if re.search(signs, message, re.IGNORECASE))
    return f"{message}\n{next(steps, otherwise)}"


def installer() -> str | None:
    """The tool that gave labelcert an environment of its own, if one did."""
    marks = {"uv-receipt.toml": "uv", "pipx_metadata.json": "pipx"}
    return next((tool for name, tool in marks.items() if Path(sys.prefix, name).exists()), None)


def _adding(package: str) -> str:
    return {
        "uv": f"Run your `uv tool install` of labelcert again, with `--with {package}`.",
        "pipx": f"Add it with `pipx inject labelcert {package}`.",
        None: f"Add it with `{sys.executable} -m pip install {package}`.",
    }[installer()]
