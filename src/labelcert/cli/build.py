"""`labelcert build`."""

import re
import sys
import time
from collections.abc import Mapping
from typing import Any

import click
import yaml
from dbt.cli.main import dbtRunner

from labelcert.cli import project
from labelcert.cli.next_steps import with_next_step
from labelcert.cli.report import Report
from labelcert.errors import InputError
from labelcert.words import counted

WAIT_SECONDS = 60
"""How long to wait for a DuckDB file that another program holds."""

_OF_DBT = re.compile("Deprecat|DependsOnRootProject")
"""Warnings that say nothing about the labels."""
_LOCKED = ("Could not set lock on file", "already open in")


def report_build(flags: Mapping[str, str]) -> Report:
    started = time.monotonic()
    _install_missing_packages(flags)
    while True:
        warnings: list[str] = []
        result = _build(flags, warnings)
        results = [] if result.exception else list(result.result)
        errors = [f"{each.node.name}: {each.message}" for each in results if each.status in ("error", "fail")]
        if result.success:
            break
        error = str(result.exception or next(iter(errors), "dbt stopped"))
        if not any(sign in error for sign in _LOCKED) or time.monotonic() > started + WAIT_SECONDS:
            raise InputError(with_next_step(error))
        time.sleep(0.5)
    if not any(each.node.name == "labelcert_queue" for each in results):
        raise InputError("the project does not name any predictions for labelcert; run `labelcert init`")
    seconds = round(time.monotonic() - started, 1)
    lines = [*warnings, f"Built {counted(len(results), 'model')} in {seconds:g} s.", "Next: run `labelcert status`."]
    return Report("\n".join(lines), {"models": len(results), "seconds": seconds, "warnings": warnings})


def _install_missing_packages(flags: Mapping[str, str]) -> None:
    """As after a fresh clone. The user's own dbt does not install those of the project beside it."""
    if _is_made_by_init(flags) and not (project.project_folder(flags) / "dbt_packages/labelcert").exists():
        from labelcert.cli.init.package import install_packages

        install_packages(flags)


def _is_made_by_init(flags: Mapping[str, str]) -> bool:
    path = project.project_folder(flags) / project.PROJECT_FILE
    return path.exists() and yaml.safe_load(path.read_bytes()).get("name") == project.NAME


def _selection(flags: Mapping[str, str]) -> list[str]:
    """The user's own models may be costly, and their gates fail until a contract is met. So they are left out."""
    folder = project.project_folder(flags)
    if _is_made_by_init(flags):
        return ["+package:labelcert", *["labelcert_built"] * project.is_beside(folder)]
    return ["package:labelcert", *(path.stem for path in folder.glob("*/*_for_labelcert.sql"))]


def _build(flags: Mapping[str, str], warnings: list[str]) -> Any:
    is_terminal = sys.stderr.isatty()

    def follow(event: Any) -> None:
        if event.info.name == "LogStartLine":
            line = f"{event.data.index} of {event.data.total}: {event.data.node_info.node_name}"
            click.echo(f"\r\033[K{line}" if is_terminal else line, nl=not is_terminal, err=True)
        elif event.info.level == "warn" and "labelcert" in event.info.msg and not _OF_DBT.search(event.info.name):
            warnings.append(event.info.msg)

    selection = ["--select", *_selection(flags), "--indirect-selection", "empty"]
    quiet = ["--log-level", "none", "--no-write-json", "--no-use-colors"]
    try:
        return dbtRunner(callbacks=[follow]).invoke(["build", *selection, *project.dbt_arguments(flags), *quiet])
    finally:
        click.echo("\r\033[K" * is_terminal, nl=False, err=True)
