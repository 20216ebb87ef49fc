"""A weekly report under mishaps that a seed draws: each is something that happens upstream, or among annotators."""

import numpy as np

from harness import synthetic

CONTRACTS = [
    {"id": "risk", "kind": "selective_risk", "error": 0.2, "window": 3, "max_missing": 0.1},
    {"id": "weekly", "kind": "ppi", "segment_by": "region", "max_missing": 0.1, "sample_size": 60},
    {"id": "monthly", "kind": "ppi", "segment_by": "region", "max_missing": 0.1, "sample_size": 60, "window": 4},
]
SETTINGS = {"budget": 200, "queue_size": 200, "periods_complete": True}


class Upsets:
    """It changes `predictions`, `items` and `answers`, which the caller loads and builds."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.predictions, self.items, self.answers, self.truth = [], [], [], {}
        self.week, self.version, self._lost, self._slow, self._repairs = 0, 1, set(), {}, []

    def next_week(self, mishaps=2):
        """Last week's accidents are mended, a week's items arrive, and more goes wrong."""
        self.mend()
        self.week += 1
        self._arrive(self.week, self.version, int(self.rng.choice([3, 150, 400, 400])))
        kinds = (
            self.late_rows,
            self.deleted_rows,
            self.new_version,
            self.recast,
            self.changed_label,
            self.two_versions,
        )
        for index in self.rng.choice(len(kinds), mishaps, replace=False):
            kinds[index]()

    def mend(self):
        while self._repairs:
            self._repairs.pop()()

    def late_rows(self):
        row = self._recent_row()
        self._arrive(int(row["period"]), int(row["prompt_version"]), int(self.rng.choice([1, 30, 300])))

    def deleted_rows(self):
        period = self._recent_row()["period"]
        self.predictions = [row for row in self.predictions if row["period"] != period or self.rng.random() > 0.05]

    def new_version(self):
        self.version += 1
        self._arrive(self.week, self.version, 250)

    def recast(self):
        for row in self.predictions:
            row["confidence"] = float(np.float32(row["confidence"]))

    def changed_label(self):
        """In a week that is frozen, where there is one."""
        if rows := [row for row in self.predictions if int(row["period"]) == self.week - 1]:
            self._spoil(rows[0], "label", "pos" if rows[0]["label"] == "neg" else "neg")

    def two_versions(self):
        self.predictions.append(again := self._recent_row() | {"prompt_version": "0"})
        self._repairs.append(lambda: self.predictions.remove(again) if again in self.predictions else None)

    def answer(self, queue, *, is_tidy=False):
        """Some answers never come, some come a week late, and some have a typo. Returns whether any came."""
        before, given = len(self.answers), {row["item_id"] for row in self.answers}
        asked = {row["item_id"] for row in queue} - self._lost - given
        for item in sorted(asked | self._slow.keys()):
            if not is_tidy and self._slow.setdefault(item, self.week + (self.rng.random() < 0.05)) > self.week:
                continue
            self._slow.pop(item, None)
            self.answers.append({"item_id": item, "annotator_id": "a", "label": self.truth[item], "is_blind": True})
            if not is_tidy and self.rng.random() < 0.01:
                self._spoil(self.answers[-1], "label", "psoo")
        return len(self.answers) > before

    def skip(self, queue):
        """What people do with the requests that nobody can answer."""
        lost = sorted({row["item_id"] for row in queue} & self._lost)
        self.answers += [{"item_id": item, "annotator_id": "a", "label": None, "is_blind": True} for item in lost]
        return bool(lost)

    def _recent_row(self):
        recent = [
            row for row in self.predictions if int(row["period"]) >= self.week - 2 and row["prompt_version"] != "0"
        ]
        return recent[self.rng.integers(len(recent))]

    def _spoil(self, row, column, value):
        right, row[column] = row[column], value
        self._repairs.append(lambda: row.update({column: right}))

    def _arrive(self, week, version, size):
        data = synthetic.labelled(size, seed=self.rng.integers(2**32), prefix=f"{len(self.truth)}-")
        self.predictions += synthetic.predictions(data, period=str(week), prompt_version=str(version))
        self.items += [{"item_id": item, "region": "ns"[number % 2]} for number, item in enumerate(data.item_id)]
        self.truth |= synthetic.truth_of(data)
        self._lost.update(data.item_id[self.rng.random(size) < 0.03])
