"""A dbt project and a `Study` that are given the same inputs, and must come to the same tables."""

import warnings

import pytest

from harness.project import INPUTS, Project
from labelcert import InputError, Study
from labelcert.memory.results import table_names


class Twins(Project):
    """Each build, and each refusal, is checked against the study's."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.inputs, self.study, self.closed_tiers = {}, None, 0

    def load(self, name, rows, types=None):
        self.inputs[name] = list(rows)
        return super().load(name, rows, types)

    def build(self):
        super().build()
        while len(self.table("ledger_tiers")) > self.closed_tiers:  # a study starts the next tier at once
            self.closed_tiers = len(self.table("ledger_tiers"))
            super().build()
        self._update_study()
        for name in table_names():
            ours, theirs = _comparable(self.study.table(name)), _comparable(self.table(name))
            for one, other in zip(ours, theirs, strict=False):
                assert one == other or one == _roughly(other), (name, one, other)
            assert len(ours) == len(theirs), name
        return self

    def refusal(self):
        message = super().refusal()
        with pytest.raises(InputError) as refused:
            self._update_study()
        assert " ".join(str(refused.value).split()) in " ".join(message.split())
        return message

    def _update_study(self):
        settings = {name.removeprefix("labelcert_"): value for name, value in self.vars.items()}
        given = settings | {name: self.inputs[name] if settings.get(name) else None for name in INPUTS}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if self.study:
                self.study.update(**given)
            else:
                self.study = Study(**given)


def _roughly(row):
    numbers = {name: value for name, value in row.items() if isinstance(value, float)}
    return row | {name: pytest.approx(value, rel=1e-7, abs=1e-9) for name, value in numbers.items()}


def _comparable(rows):
    """Without the time of the build, and in an order that the last digits of a number do not change."""

    def shown(value):
        return f"{value + 0.0:.6g}" if isinstance(value, (int, float)) else repr(value)

    rows = [{name: row[name] for name in sorted(row) if name != "recorded_at"} for row in rows]
    return sorted(rows, key=lambda row: list(map(shown, row.values())))
