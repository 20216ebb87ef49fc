"""The files of a small project beside the user's, and of the package through which theirs reads its results."""

import re
import shutil
import sys
import sysconfig
from pathlib import Path

import yaml

from labelcert import dbt_files
from labelcert.cli import project
from labelcert.cli.init.package import COPY
from labelcert.cli.next_steps import installer
from labelcert.cli.report import Row
from labelcert.engine.settings import PREFIX
from labelcert.errors import InputError
from labelcert.macros import files_for
from labelcert.memory.results import table_names

_PUBLIC = ("chat_label", "chat_confidence", "score_label", "score_confidence", "majority_vote")
_GATES = ("is_certified", "rate_within")

_MODELS = """
# Everything is built in <your target's schema>_labelcert. Back that schema up: it holds people's answers.
models:
  +schema: labelcert
  labelcert:
    results:  # on Postgres, views would be dropped each time that your project rebuilds the predictions
      labelcert_labels: {+materialized: table}
      labelcert_escalations: {+materialized: table}
      labelcert_excluded_answers: {+materialized: table}
"""

_STAMP = """\
{{ config(materialized='table') }}

-- The gates in your project fail once this is too old.
-- depends_on: {{ ref('labelcert_labels') }} {{ ref('labelcert_prevalence') }} {{ ref('labelcert_certificates') }}
select cast('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S") }}' as timestamp) as built_at
"""


def is_apart_from_dbt() -> bool:
    """Whether the user's dbt is another than the one that is installed with labelcert."""
    theirs, ours = shutil.which("dbt"), (Path(sysconfig.get_path("scripts")), Path(sys.argv[0]).resolve().parent)
    shim = shutil.which("labelcert")
    folders = {each.resolve() for each in ours} | ({Path(shim).resolve().parent} if shim else set())
    return bool(installer() or (theirs and Path(theirs).resolve().parent not in folders))


def project_files(profile: str, tables: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The small project's files, and its name for each of the user's tables. Those are given by their role."""
    sources = {role: _source(role, name) for role, name in tables.items()}
    files = {
        project.PROJECT_FILE: project.settings(profile) + _MODELS,
        "models/sources.yml": _yaml({"sources": list(sources.values())}),
        ".gitignore": "dbt_packages/\nlogs/\ntarget/\n",
    }
    return files, {role: f"{role}.{source['tables'][0]['name']}" for role, source in sources.items()}


def stamp_file() -> dict[str, str]:
    return {project.STAMP: _STAMP}


def _source(role: str, name: str) -> Row:
    if not re.fullmatch(r"([\w$-]+\.){0,2}[\w$-]+", name):
        raise InputError(f"'{name}' is no table's name; give TABLE, SCHEMA.TABLE or DATABASE.SCHEMA.TABLE")
    table, *place = reversed(name.split("."))
    named = dict(zip(("schema", "database"), place, strict=False))
    return {"name": role, "schema": "{{ target.schema }}"} | named | {"tables": [{"name": table}]}


def package_files() -> dict[str, bytes]:
    """The package of plain SQL and YAML, by its files' paths in the user's project."""
    root, plain = dbt_files.ROOT, dbt_files.ROOT / "plain"
    tables = [dbt_files.model_entry(PREFIX + name) for name in table_names()]
    source = {
        "name": "labelcert",
        "description": "What `labelcert build` makes.",
        "database": "{{ var('labelcert_database', target.database) }}",
        "schema": "{{ var('labelcert_schema', target.schema ~ '_labelcert') }}",
        "tables": [_described(table) | {"columns": list(map(_described, table["columns"]))} for table in tables],
    }
    paths = {f"macros/{path.name}": path for path in files_for((*_PUBLIC, *_GATES), (root / "macros", plain))}
    paths |= {"LICENSE": root / "LICENSE", project.PROJECT_FILE: plain / project.PROJECT_FILE}
    paths |= {"macros/_macros.yml": root / "macros/_macros.yml", "models/_columns.md": root / "models/_columns.md"}
    files = {name: path.read_bytes() for name, path in paths.items()}
    files["models/_sources.yml"] = _yaml({"sources": [source]}).encode()
    return {f"{COPY}/{name}": content for name, content in files.items()}


def _described(entry: Row) -> Row:
    return {key: entry[key] for key in ("name", "description")}


def _yaml(document: Row) -> str:
    return yaml.safe_dump({"version": 2} | document, sort_keys=False, allow_unicode=True, width=120)
