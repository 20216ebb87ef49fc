"""What the commands share: dbt's flags, `--json`, and errors without a traceback."""

import functools
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from labelcert.cli.report import Report
from labelcert.errors import InputError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_DBT_FLAGS = {
    "--project-dir": "The folder of dbt_project.yml.",
    "--profiles-dir": "The folder of profiles.yml.",
    "--profile": "The profile to use.",
    "--target": "The profile's target to use.",
    "--vars": "Vars as YAML, if you give the build any.",
}

encoding = click.option(
    "--encoding", default="utf-8-sig", metavar="NAME", help="A text file's encoding if not UTF-8, such as cp1252."
)
add_labels = click.option(
    "--add-label", "added_labels", multiple=True, metavar="LABEL", help="A label besides the task's own."
)
contract = click.option("--contract", metavar="ID", help="Only this contract.")
period = click.option("--period", metavar="PERIOD", help="This period, not the latest.")
max_age = click.option(
    "--max-age", type=click.IntRange(0), default=0, help="Look this many periods back while later ones await answers."
)
task = click.option("--task", metavar="TASK", help="The task, where the predictions have several.")


def dbt_flags(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add dbt's own flags. The command gets those that were given as `flags`."""

    @functools.wraps(command)
    def with_flags(**values: Any) -> Any:
        given = {flag: values.pop(flag[2:].replace("-", "_")) for flag in _DBT_FLAGS}
        return command(flags={flag: value for flag, value in given.items() if value is not None}, **values)

    for flag, meaning in reversed(_DBT_FLAGS.items()):
        click.option(flag, *["-t"] * (flag == "--target"), help=meaning)(with_flags)
    return with_flags


def reports(command: Callable[..., Report]) -> Callable[..., Any]:
    """Add `--json`, print the command's report, and exit with its code."""

    @click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
    @functools.wraps(command)
    def printed(as_json: bool, **values: Any) -> None:
        report = command(**values)
        click.echo(json.dumps(report.data, indent=2, ensure_ascii=False) if as_json else report.text)
        click.get_current_context().exit(int(report.code))

    return printed


class PlainErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("LABELCERT_DEBUG"):
                raise
            raise click.ClickException(_message(error)) from None


def _message(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}; check the path, and close the file in other programs"
    return f"{type(error).__name__}: {error}\nRun the command again with LABELCERT_DEBUG=1 to see where it failed."
