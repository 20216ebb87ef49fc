"""Which dbt project labelcert runs dbt in: the user's own, or a small one beside it."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from labelcert.errors import InputError

PROJECT_FILE = "dbt_project.yml"
BESIDE = "labelcert"
"""The folder of the small project, in the user's."""
STAMP = "models/labelcert_built.sql"
"""Only the small project has this model."""
NAME = "certified_labels"
"""That of each project that `labelcert init` makes."""


def settings(profile: str) -> str:
    """The start of such a project's file."""
    return f"""\
name: {NAME}
profile: {json.dumps(profile)}

flags:
  require_generic_test_arguments_property: true
  require_ref_searches_node_package_before_root: true
  send_anonymous_usage_stats: false
"""


def named_folder(flags: Mapping[str, str]) -> Path:
    return Path(_given(flags, "--project-dir") or ".").resolve()


def _given(flags: Mapping[str, str], flag: str) -> str | None:
    """dbt also takes a flag from the environment, under either of two names."""
    name = flag[2:].replace("-", "_").upper()
    return flags.get(flag) or os.environ.get(f"DBT_ENGINE_{name}") or os.environ.get(f"DBT_{name}")


def project_folder(flags: Mapping[str, str]) -> Path:
    """As for dbt, the search goes up from the working folder."""
    named = named_folder(flags)
    above = named.parents if named == Path.cwd().resolve() else ()
    folder = next((each for each in (named, *above) if (each / PROJECT_FILE).exists()), named)
    return folder / BESIDE if is_beside(folder / BESIDE) else folder


def is_beside(folder: Path) -> bool:
    return (folder / STAMP).exists()


def with_profiles_of(folder: Path, flags: Mapping[str, str]) -> dict[str, str]:
    """The flags, with the full path of the profiles' folder. It is this one, if dbt would find no other first."""
    found = (each for each in (Path.cwd(), folder) if (each / "profiles.yml").exists())
    chosen = _given(flags, "--profiles-dir") or next(found, None)
    return dict(flags) | ({"--profiles-dir": os.path.abspath(chosen)} if chosen else {})


def working_folder(flags: Mapping[str, str]) -> Path:
    """Where relative paths in the profile start. Beside a project, that is where the user runs their own dbt."""
    folder = project_folder(flags)
    return folder.parent if is_beside(folder) else Path.cwd()


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def invoke_dbt(flags: Mapping[str, str], command: Sequence[str], *callbacks: Callable[[Any], None]) -> Any:
    """Run a dbt command on the project, in this process."""
    from dbt.cli.main import dbtRunner

    arguments = [*command, *_dbt_arguments(flags)]
    with working_in(working_folder(flags)):
        return dbtRunner(callbacks=list(callbacks)).invoke(arguments)


def _dbt_arguments(flags: Mapping[str, str]) -> list[str]:
    if not ((folder := project_folder(flags)) / PROJECT_FILE).exists():
        raise InputError(
            f"{folder} has no {PROJECT_FILE}; name your project with --project-dir, or start one with "
            "`labelcert init FILE`"
        )
    flags = with_profiles_of(folder.parent if is_beside(folder) else folder, flags) | {"--project-dir": str(folder)}
    return [word for flag in flags.items() for word in flag]
