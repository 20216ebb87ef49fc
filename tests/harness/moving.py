"""A `Study` whose items keep arriving, with people who answer its queue from the true labels."""

import warnings
from dataclasses import replace

import numpy as np

from harness import synthetic
from labelcert import Study


def renamed(data, prefix):
    return replace(data, item_id=np.array([f"{prefix}-{n}" for n in range(len(data.item_id))], dtype=object))


class Stream:
    """`rng` chooses the order, and the share `missing` of the items that nobody ever answers."""

    def __init__(self, contracts, rng, missing=0.0, **settings):
        self.contracts, self.rng, self.missing = contracts, rng, missing
        self.settings = {"seed": str(rng.integers(2**62)), "periods_complete": True} | settings
        self.study, self.rows, self.truth, self.lost, self.answers = None, [], {}, set(), []

    def add(self, data, items=None, **columns):
        """Load predictions, and build."""
        return self.add_together([(data, columns)], items)

    def add_together(self, batches, items=None):
        rows = []
        for data, columns in batches:
            rows += synthetic.predictions(data, **columns)
            self.truth |= {(columns.get("task", "default"), k): v for k, v in synthetic.truth_of(data).items()}
            self.lost.update(data.item_id[self.rng.random(len(data.item_id)) < self.missing])
        self.rows += rows
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if self.study:
                self.study.add_predictions(rows, items)
            else:
                self.study = Study(rows, self.contracts, items, **self.settings)
        return self

    def answer(self, requests):
        given = [
            {"task": row["task"], "item_id": row["item_id"], "label": self.truth[row["task"], row["item_id"]]}
            | {"annotator_id": "synthetic", "is_blind": True}
            for row in requests
        ]
        self.answers += given
        self.study.add_answers(given)
        return self

    def queue(self):
        """The requests that somebody will answer."""
        return [row for row in self.study.table("queue") if row["item_id"] not in self.lost]

    def play(self):
        """Answer until nothing more is asked, and return how many answers that took."""
        before = len(self.answers)
        while queue := self.queue():
            self.answer(queue)
        return len(self.answers) - before

    def table(self, name, **equal):
        return [row for row in self.study.table(name) if equal.items() <= row.items()]

    def certificate(self, **equal):
        return self.table("certificates", **equal)[-1]

    def error_rate(self, rows):
        """Among predictions, or rows of the labels table."""
        said = [(row.get("task", "default"), row["item_id"], row.get("machine_label", row["label"])) for row in rows]
        return float(np.mean([self.truth[task, item] != label for task, item, label in said])) if rows else 0.0

    def has_ever_been_false(self, period, error):
        """Whether any certificate that the period has had was false, on the items that it then covered."""
        own = [row for row in self.rows if row.get("period", "all") == period]
        for certificate in self.table("certificate_history", period=period, status="met"):
            covered = own[: certificate["items_in_frame"]]
            if first := certificate["first_period"]:
                covered += [row for row in self.rows if int(first) <= int(row["period"]) < int(period)]
            least = certificate["threshold"] or 0
            if self.error_rate([row for row in covered if row["confidence"] >= least]) > error + 1e-12:
                return True
        return False
