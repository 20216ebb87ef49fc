"""A slot's pool and answers, from the rows that SQL fetched."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from labelcert.engine.keys import digest
from labelcert.engine.rows import grouped
from labelcert.engine.slot import Slot
from labelcert.engine.tallies import Frame
from labelcert.engine.trial import Trial
from labelcert.frame import NO_LABEL, Answers, Pool
from labelcert.outcome import Row
from labelcert.vocabulary import label_key

ERASED = "labelcert-erased-"
"""How the macro `erase` renames an item. Nobody can answer it, so it stays unresolved."""


class Evidence:
    def __init__(
        self,
        pool: list[Row],
        answers: list[Row],
        reference_labels: list[Row],
        probabilities: list[Row],
        requests: list[Row],
        shown: dict[tuple[str, str], str],
    ) -> None:
        self._pool = grouped(sorted(pool, key=lambda row: (row["random_number"], row["item_id"])), "frame_id")
        self._answers: defaultdict[Any, dict[str, list[Row]]] = defaultdict(dict)
        counted = sorted((row for row in answers if not row["is_left_out"]), key=lambda row: row["answer_rank"] or 0)
        for reading, rows in grouped(counted, "task", "reading").items():
            self._answers[reading] = dict(grouped(rows, "item_id"))
        self._references = {
            (row["task"], row["reading"], row["annotators_per_item"], row["item_id"]): row["label_key"]
            for row in reference_labels
        }
        self._probabilities = grouped(probabilities, "task", "source")
        self._queued = {(row["task"], row["item_id"]) for row in requests if not row["answers_before"]}
        self._shown = shown
        self._trials: dict[Any, Trial] = {}

    def pool_keys(self, frame: Frame) -> set[str]:
        return {row["pool_key"] for row in self._pool[frame.record["frame_id"]]} - {"external"}

    def responders(self, task: str, readings: set[str]) -> dict[str, set[str]]:
        """By item, who has answered or skipped it in every one of the readings."""
        first, *others = (self._answers[task, reading] for reading in readings)
        return {
            item: _people(rows).intersection(*(_people(other.get(item, [])) for other in others))
            for item, rows in first.items()
        }

    def trial(self, slot: Slot, frame: Frame) -> Trial:
        contract = slot.contract
        key = (slot.frame_id, contract.annotators_per_item, contract.is_external, contract.kind)
        if key not in self._trials:
            self._trials[key] = self._trial(slot, frame)
        trial = replace(self._trials[key], slot=slot)
        return self._with_probabilities(trial, frame) if contract.kind == "distributional" else trial

    def _trial(self, slot: Slot, frame: Frame) -> Trial:
        contract = slot.contract
        task, panel, answered = str(contract.task), contract.annotators_per_item, self._answered(slot)
        rows = [row for row in self._pool[slot.frame_id] if (row["pool_key"] == "external") == contract.is_external]
        if contract.is_external:
            rows = self._external(slot, rows)
        if contract.kind == "alt_test" and not contract.is_external:
            answered = {item: _until_closed(answers, panel) for item, answers in answered.items()}
        given = [
            (index, answer)
            for index, row in enumerate(rows)
            for answer in answered.get(row["item_id"], ())
            if answer["answer_rank"]
        ]
        spelled = {answer["label_key"]: answer["label"].strip() for _, answer in given}
        others = sorted(spelled.keys() - set(frame.label_keys))
        code = {key: index for index, key in enumerate((*frame.label_keys, *others))}
        references = (self._references.get((task, contract.frame, panel, row["item_id"])) for row in rows)
        human = np.array([code.get(key or "", NO_LABEL) for key in references], dtype=np.int64)
        closed = np.array([len(_people(answered.get(row["item_id"], []))) >= panel for row in rows], dtype=bool)
        closed |= np.array([row["item_id"].startswith(ERASED) for row in rows], dtype=bool)
        if contract.kind in ("selective_risk", "ppi"):
            closed |= human != NO_LABEL

        def column(name: str, dtype: type) -> Any:
            return np.array([row.get(name) for row in rows], dtype=dtype)

        pool = Pool(
            labels=(*frame.cells.labels, *(self._shown.get((task, key), spelled[key]) for key in others)),
            item_id=column("item_id", object),
            random_number=column("random_number", np.int64),
            cell=frame.cells_of(rows),
            confidence=column("confidence", float),
            weight=np.nan_to_num(column("weight", float), nan=1),
            human=human,
            closed=closed | contract.is_external,
            inclusion_probability=column("inclusion_probability", float),
        )
        answers = Answers(
            row=np.array([index for index, _ in given], dtype=np.int64),
            annotator=np.array([answer["annotator_id"] for _, answer in given], dtype=object),
            group=np.array([answer["annotator_group"] for _, answer in given], dtype=object),
            label=np.array([code[answer["label_key"]] for _, answer in given], dtype=np.int64),
        )
        return Trial(slot, frame.cells, pool, answers)

    def _answered(self, slot: Slot) -> dict[str, list[Row]]:
        return self._answers[slot.contract.task, slot.contract.frame]

    def _external(self, slot: Slot, rows: list[Row]) -> list[Row]:
        """The answered items by load, without those that the queue picked or that an earlier version has met."""
        answered, sample = self._answered(slot), []
        for row in rows:
            if answers := answered.get(row["item_id"]):
                first = min(answers, key=lambda answer: (answer["load_number"], answer["annotator_id"]))
                if first["first_load"] > slot.loads_before and (first["task"], row["item_id"]) not in self._queued:
                    sample.append(row | {name: first[name] for name in ("load_number", "inclusion_probability")})
        return sorted(sample, key=lambda row: row["load_number"])

    def _with_probabilities(self, trial: Trial, frame: Frame) -> Trial:
        slot, pool = trial.slot, trial.pool
        row_of = {item: row for row, item in enumerate(pool.item_id)}
        stated = [row for row in self._probabilities[slot.contract.task, slot.source] if row["item_id"] in row_of]
        entries = sorted((row_of[r["item_id"]], label_key(r["label"]) or "", r["probability"]) for r in stated)
        tested = [entry for entry in entries if slot.contract.is_external or entry[0] < slot.sample_size]
        if not entries:
            return replace(trial, probabilities_key=digest([]))
        code = {label_key(label): index for index, label in enumerate(pool.labels)}
        others = sorted({key for _, key, _ in entries} - code.keys())
        code |= {key: index for index, key in enumerate(others, start=len(code))}
        matrix = np.zeros((len(pool), len(code)))
        for row, key, probability in entries:
            matrix[row, code[key]] += probability
        totals = matrix.sum(axis=1, keepdims=True)
        return replace(
            trial,
            pool=replace(pool, labels=(*pool.labels, *others)),
            probabilities=matrix / np.where(totals > 0, totals, np.nan),
            probabilities_key=digest(tested),
        )


def _until_closed(answers: list[Row], panel: int) -> list[Row]:
    """An item's answers up to the load that closed it. One that made up for a skip later would be a free retry."""
    for load in sorted({answer["load_number"] for answer in answers}):
        so_far = [answer for answer in answers if answer["load_number"] <= load]
        if len(_people(so_far)) >= panel:
            return so_far
    return answers


def _people(answers: list[Row]) -> set[str]:
    return {answer["annotator_id"] for answer in answers}
