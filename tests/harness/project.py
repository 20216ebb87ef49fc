"""A user's dbt project with the package installed, built by real dbt in this process."""

import contextlib
import copy
import json
import pickle
from pathlib import Path

import yaml
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest

from harness.warehouses import WAREHOUSES
from labelcert.cli.project import working_in

PACKAGE = Path(__file__).parents[2]
INPUTS = ("predictions", "human_labels", "items", "probabilities", "gold")
LEDGERS = [f"labelcert_ledger_{name}" for name in ("frame_items", "frames", "answers", "looks", "requests", "tiers")]
ALL_LEDGERS = [*LEDGERS, "labelcert_certificate_history", "labelcert_imported_answers", "labelcert_ledger_seals"]

_manifests = {}


class _Parsed:
    """A manifest, for any project of the same shape. A warehouse's schemas have names of one length."""

    def __init__(self, manifest, schema):
        self._pickled, self._schema = pickle.dumps(Manifest.from_msgpack(manifest.to_msgpack())), schema

    def manifest(self, schema):
        return pickle.loads(self._pickled.replace(self._schema.encode(), schema.encode()))


class Project:
    def __init__(self, folder, warehouse="duckdb"):
        self.folder = Path(folder)
        self.warehouse = WAREHOUSES[warehouse](self.folder)
        self.raw_schema = self.warehouse.schema
        self.vars = {}
        self.config = {}
        self.models = {}
        self.macros = ""
        self.answers = []
        (self.folder / "dbt_packages").mkdir()
        (self.folder / "dbt_packages" / "labelcert").symlink_to(PACKAGE)
        (self.folder / "models").mkdir()
        (self.folder / "macros").mkdir()

    def set(self, **settings):
        self.vars |= {f"labelcert_{name}": value for name, value in settings.items()}
        return self

    def load(self, name, rows, types=None):
        """Replace one of the input tables, and point its var at it."""
        self.warehouse.load(name, rows, types)
        return self.set(**{name: f"{{{{ source('raw', '{name}') }}}}"})

    def add_answers(self, answers):
        self.answers += [{"annotator_id": "a", "is_blind": True} | answer for answer in answers]
        return self.load("human_labels", self.answers)

    def other_target(self, suffix):
        """The same project and inputs, built into another schema of the same warehouse."""
        other = copy.copy(self)
        other.vars, other.models, other.warehouse = dict(self.vars), dict(self.models), copy.copy(self.warehouse)
        other.warehouse.schema = f"{self.warehouse.schema}_{suffix}"
        other.warehouse.profile = self.warehouse.profile | {"schema": other.warehouse.schema}
        return other

    def save_state(self):
        """Write the manifest, and return the folder for `--state`."""
        self.dbt("parse", parse=True).result.write(str(self.folder / "state" / "manifest.json"))
        return str(self.folder / "state")

    def write(self):
        """Write the project's files."""
        sources = [{"name": "raw", "schema": self.raw_schema, "tables": [{"name": name} for name in INPUTS]}]
        flags = {"send_anonymous_usage_stats": False, "require_generic_test_arguments_property": True}
        documents = {
            "dbt_project.yml": {"name": "user", "profile": "user", "flags": flags, "vars": self.vars} | self.config,
            "profiles.yml": {"user": {"target": "test", "outputs": {"test": self.warehouse.profile}}},
            "packages.yml": {"packages": [{"local": str(PACKAGE)}]},
            "models/sources.yml": {"sources": sources},
        }
        for name, document in documents.items():
            (self.folder / name).write_text(yaml.safe_dump(document))
        for name, text in self.models.items():
            (self.folder / "models" / name).write_text(text)
        (self.folder / "macros" / "own.sql").write_text(self.macros)

    def dbt(self, *arguments, parse=False):
        """Run a dbt command. Unless `parse` is set, projects of the same shape share one parse."""
        self.write()
        quiet = ["--log-level", "none", "--log-level-file", "none", "--no-write-json", "--no-partial-parse"]
        inputs = {name: self.vars.get(f"labelcert_{name}") for name in INPUTS}
        place = [self.warehouse.name, self.warehouse.schema, self.raw_schema]
        shape = json.dumps([place, inputs, self.config, self.models, self.macros]).replace(self.raw_schema, "?")
        self.warnings, self.errors = [], []

        def note(event):
            if event.info.level == "warn":
                self.warnings.append(event.info.msg)
            elif event.info.level == "error":
                self.errors.append(event.info.msg)

        with _inside(self.folder):
            if not parse and shape not in _manifests:
                parsed = dbtRunner().invoke(["parse", *quiet])
                assert parsed.success, parsed.exception
                _manifests[shape] = _Parsed(parsed.result, self.raw_schema)
            manifest = None if parse else _manifests[shape].manifest(self.raw_schema)
            return dbtRunner(manifest=manifest, callbacks=[note]).invoke([*arguments, *quiet])

    def build(self, *arguments, **options):
        result = self.dbt("build", *arguments, **options)
        assert result.success, errors_of(result)
        return self

    def refusal(self, *arguments, **options):
        """The message of a build that must fail."""
        result = self.dbt("build", *arguments, **options)
        assert not result.success
        return errors_of(result)

    def erase(self, **arguments):
        """Run `labelcert.erase`, and return its error message if it fails."""
        result = self.dbt("run-operation", "labelcert.erase", "--args", json.dumps(arguments))
        return None if result.success else "\n".join(self.errors) or repr(result.exception)

    def table(self, name, **where):
        """A table's rows in a fixed order, by its name without the prefix."""
        rows = self.warehouse.rows(f"select * from {self.warehouse.schema}.labelcert_{name}")
        return sorted((row for row in rows if where.items() <= row.items()), key=repr)

    def certificate(self, contract_id, **where):
        (row,) = self.table("certificates", contract_id=contract_id, **where)
        return row

    def ledgers(self):
        return {name: self.table(name.removeprefix("labelcert_")) for name in LEDGERS}

    def relations(self):
        """Whether each relation of the package is a table or a view, by name."""
        found = self.warehouse.rows(
            "select table_name, table_type from information_schema.tables "
            f"where table_schema = '{self.warehouse.schema}' and table_name like '%labelcert%'"
        )
        return {row["table_name"]: "view" if row["table_type"] == "VIEW" else "table" for row in found}

    def all_ledgers(self):
        """The rows of all nine ledgers."""
        return {name: self.table(name.removeprefix("labelcert_")) for name in ALL_LEDGERS}

    def play(self, truth):
        """Build, answer what the queue asks, and repeat until it is empty. `truth` maps (task, item) or item."""
        while queue := self.build().table("queue"):
            self.answer(queue, truth)
        return self

    def answer(self, queue, truth):
        return self.add_answers(
            {
                "task": row["task"],
                "item_id": row["item_id"],
                "label": truth.get((row["task"], row["item_id"]), truth.get(row["item_id"])),
            }
            for row in queue
        )


def errors_of(result):
    if result.exception:
        return str(result.exception)
    return "\n".join(f"{node.node.name}: {node.message}" for node in result.result if node.status in ("error", "fail"))


@contextlib.contextmanager
def _inside(folder):
    try:
        with working_in(folder):
            yield
    finally:
        DuckDBConnectionManager.close_all_connections()  # dbt-duckdb would hold the file until this process ends
