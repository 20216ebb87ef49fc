"""Where a project gets the dbt package from."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from labelcert.cli.report import Row
from labelcert.dbt_files import ROOT
from labelcert.errors import InputError

COPY = "vendor/labelcert"
PARTS = ("LICENSE", "dbt_project.yml", "macros", "models", "python_models")
"""What a project needs of the package. pyproject.toml puts the same into the wheel."""


def package_entry(project: Path, package: str | None, revision: str | None) -> Row:
    """The entry for packages.yml."""
    is_git = bool(package and re.match(r"\w+://|[\w.-]+@[\w.-]+:", package))
    if revision and not is_git:
        raise InputError("--revision is for a git URL; give one with --package, or leave it out")
    if package is None:
        return {"local": COPY}
    if is_git:
        return {"git": package} | ({"revision": revision} if revision else {})
    if not Path(package, "dbt_project.yml").is_file():
        raise InputError(f"--package {package} holds no dbt_project.yml; give labelcert's folder, or a git URL")
    return {"local": Path(os.path.relpath(package, project)).as_posix()}


def package_files() -> dict[str, bytes]:
    """The installed version's files, by their paths in a project."""
    paths = [path for part in PARTS for path in (ROOT / part, *(ROOT / part).rglob("*"))]
    return {
        f"{COPY}/{path.relative_to(ROOT).as_posix()}": path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }


def install_packages(flags: Mapping[str, str]) -> None:
    from labelcert.cli.warehouse import run_dbt

    try:
        run_dbt(flags, "deps")
    except InputError as error:
        raise InputError(
            f"`dbt deps` failed: {error.__cause__}\nCorrect that, and run `labelcert init` again."
        ) from None
