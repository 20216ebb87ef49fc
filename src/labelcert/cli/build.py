"""`labelcert build`."""

import re
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from dbt_labelcert.lock import WAITING
from labelcert.cli import project
from labelcert.cli.init.package import install_packages
from labelcert.cli.init.yaml_text import loaded
from labelcert.cli.locked_file import once_free
from labelcert.cli.next_steps import with_next_step
from labelcert.cli.report import Report
from labelcert.errors import InputError
from labelcert.words import counted

_OF_DBT = re.compile("Deprecat|DependsOnRootProject")
"""Warnings that say nothing about the labels."""
_QUIET = ("--log-level", "none", "--no-write-json", "--no-use-colors")


def report_build(flags: Mapping[str, str]) -> Report:
    started, folder = time.monotonic(), project.project_folder(flags)
    # The user's own models may be costly, and their gates fail until a contract is met. So they are left out.
    if _is_made_by_init(folder):
        selection = ["+package:labelcert", *["labelcert_built"] * project.is_beside(folder)]
        if not (folder / "dbt_packages/labelcert").exists():  # as after a fresh clone
            install_packages(flags)
    else:
        selection = ["package:labelcert", *(path.stem for path in folder.glob("*/*_for_labelcert.sql"))]
    models, warnings = once_free(lambda: _build(flags, selection))
    if "labelcert_queue" not in models:
        raise InputError("the project does not name any predictions for labelcert; run `labelcert init`")
    seconds = round(time.monotonic() - started, 1)
    lines = [*warnings, f"Built {counted(len(models), 'model')} in {seconds:g} s.", "Next: run `labelcert status`."]
    return Report("\n".join(lines), {"models": len(models), "seconds": seconds, "warnings": warnings})


def _is_made_by_init(folder: Path) -> bool:
    path = folder / project.PROJECT_FILE
    return path.exists() and loaded(str(path), path.read_text("utf-8")).get("name") == project.NAME


def _build(flags: Mapping[str, str], selection: list[str]) -> tuple[list[str], list[str]]:
    """The names of the models that were built, and the warnings."""
    is_terminal, warnings = sys.stderr.isatty(), []

    def show(line: str) -> None:
        click.echo(f"\r\033[K{line}" if is_terminal else line, nl=not is_terminal, err=True)

    def follow(event: Any) -> None:
        if event.info.name == "LogStartLine":
            show(f"{event.data.index} of {event.data.total}: {event.data.node_info.node_name}")
        elif event.info.name == "AdapterEventInfo" and event.data.base_msg == WAITING:
            show(WAITING)
        elif event.info.level == "warn" and "labelcert" in event.info.msg and not _OF_DBT.search(event.info.name):
            warnings.append(event.info.msg)

    command = ["build", "--select", *selection, "--indirect-selection", "empty"]
    try:
        result = project.invoke_dbt(flags, [*command, *_QUIET], follow)
    finally:
        click.echo("\r\033[K" * is_terminal, nl=False, err=True)
    if result.exception:
        raise InputError(with_next_step(result.exception))
    if not result.success:
        errors = (f"{each.node.name}: {each.message}" for each in result.result if each.status in ("error", "fail"))
        raise InputError(with_next_step(next(errors, "dbt stopped")))
    return [each.node.name for each in result.result], warnings
