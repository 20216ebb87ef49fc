"""A `Study`'s tables copied into DuckDB, which stands in for a built project where a test has no time for dbt."""

import json
from types import SimpleNamespace

import duckdb

from dbt_labelcert import literals
from dbt_labelcert.relations import Relation
from labelcert import dbt_files
from labelcert.cli.bundle.writing import write_bundle
from labelcert.cli.certificate.reading import read_certificates
from labelcert.engine.design import decision_rows
from labelcert.memory.columns import with_none
from labelcert.memory.results import table_names
from labelcert.stats.frame import NOT_ANSWERED


class Copied:
    """It has what `labelcert certificate` needs of a `Warehouse`."""

    project = SimpleNamespace(project_name="synthetic")

    def __init__(self, study):
        self._study, self._build, self._loaded = study, study._build, set()
        self.settings, self.database = self._build.session.settings, duckdb.connect()

    def data(self, unread=0, **equal):
        rows = self.select("certificates", "order by contract_id, period")
        wanted = equal if "period" in equal else equal | {"is_latest": True}
        return read_certificates(self, [row for row in rows if wanted.items() <= row.items()], unread)

    def bundle(self, path, **equal):
        write_bundle(self, self.data(**equal), path)
        return path

    def table(self, name):
        if name not in self._loaded:
            self._loaded.add(name)
            types, rows = dbt_files.column_types(f"labelcert_{name}"), list(self._rows_of(name))
            columns = (f"""unnest(from_json(?, '["{kind}"]')) as "{column}" """ for column, kind in types.items())
            values = [json.dumps([row.get(column) for row in rows], default=str) for column in types]
            self.database.execute(f"create table copy_{name} as select {', '.join(columns)}", values)
        return f"copy_{name}"

    def select(self, name, rest="", columns="*"):
        cursor = self.database.execute(f"select {columns} from {self.table(name)} {rest}")
        return [dict(zip((each[0] for each in cursor.description), row, strict=True)) for row in cursor.fetchall()]

    def stream(self, sql):
        return self.database.execute(sql).fetchall()

    def relation(self, name):
        return Relation(self.table(name), self.stream, "duckdb")

    def literal(self, value):
        return literals.literal(value, "duckdb")

    def _rows_of(self, name):
        build = self._build
        if name in table_names():
            return self._study.table(name)
        own = {
            "int_plan": lambda: (row for test in build.tests for row in test.to_rows()),
            "int_decisions": lambda: decision_rows(build.decisions),
            "ledger_frame_items": self._items,
            "cache_pool": self._items,
            "cache_cells": lambda: (each._asdict() for frame in build.frames.values() for each in frame.tallies()),
        }
        if name in own:
            return own[name]()
        rows = build.models[name].rows if name in build.models else getattr(build.ledgers, name.removeprefix("ledger_"))
        return (row._asdict() for row in rows)

    def _items(self):
        for frame_id, items in self._build.ledgers.frame_items.items():
            blank = [None] * len(items.random_number)
            columns = {
                "item_id": self._build.tables.predictions.ids.texts[items.labels.item],
                "label": items.labels.label.array(),
                "confidence": with_none(items.labels.confidence),
                "random_number": items.random_number.tolist(),
                "segment": items.segment.array(),
                "weight": blank if items.weight is None else items.weight.tolist(),
                "earlier_answers": [None if each == NOT_ANSWERED else each for each in items.earlier_answers.tolist()],
                "votes": blank if items.votes is None else items.votes.tolist(),
            }
            for values in zip(*columns.values(), strict=True):
                yield dict(zip(columns, values, strict=True)) | {"frame_id": frame_id}
