"""Which dbt project labelcert runs in: the user's own, or a small one beside it."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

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
    return Path(flags.get("--project-dir") or os.environ.get("DBT_PROJECT_DIR") or ".").resolve()


def project_folder(flags: Mapping[str, str]) -> Path:
    """As for dbt, the search goes up from the working folder."""
    named = named_folder(flags)
    above = named.parents if named == Path.cwd().resolve() else ()
    folder = next((each for each in (named, *above) if (each / PROJECT_FILE).exists()), named)
    return folder / BESIDE if is_beside(folder / BESIDE) else folder


def is_beside(folder: Path) -> bool:
    return (folder / STAMP).exists()


def with_profiles_of(folder: Path, flags: Mapping[str, str]) -> dict[str, str]:
    """The flags, naming the folder's profiles.yml if it has one and dbt would find no other first."""
    is_chosen = {"DBT_PROFILES_DIR", "DBT_ENGINE_PROFILES_DIR"} & set(os.environ) or Path("profiles.yml").exists()
    is_default = not is_chosen and (folder / "profiles.yml").exists()
    return ({"--profiles-dir": str(folder)} if is_default else {}) | dict(flags)


def dbt_arguments(flags: Mapping[str, str]) -> list[str]:
    if not ((folder := project_folder(flags)) / PROJECT_FILE).exists():
        raise InputError(
            f"{folder} has no {PROJECT_FILE}; name your project with --project-dir, or start one with "
            "`labelcert init FILE`"
        )
    flags = with_profiles_of(folder.parent if is_beside(folder) else folder, flags) | {"--project-dir": str(folder)}
    return [word for flag in flags.items() for word in flag]
