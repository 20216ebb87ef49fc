"""A slot's pool and answers, from the rows that SQL fetched."""

from collections import defaultdict
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from labelcert.engine.rows import grouped
from labelcert.engine.slot import OUTGROWN, Slot
from labelcert.engine.spellings import Vocabulary
from labelcert.engine.tallies import Frame
from labelcert.engine.trial import Trial
from labelcert.frame import NO_LABEL, NOT_ANSWERED, Answered, Answers, Cells, Pool
from labelcert.mismatch import mismatch
from labelcert.outcome import Row
from labelcert.rates.arrays import total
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
        answered_cells: list[Row],
        requests: list[Row],
        vocabulary: Vocabulary,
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
        self._answered_cells = grouped(answered_cells, "frame_id", "annotators_per_item")
        self._vocabulary = vocabulary
        self._responders: dict[Any, tuple[dict[str, set[str]], dict[str, int]]] = {}
        self._trials: dict[Any, Trial] = {}

    def pool_keys(self, frame: Frame) -> set[str]:
        return {row["pool_key"] for row in self._pool[frame.record["frame_id"]]} - {"external"}

    def responders(self, task: str, readings: frozenset[str]) -> tuple[dict[str, set[str]], dict[str, int]]:
        """By item, who has answered or skipped it in every one of the readings, and how many they are."""
        if (task, readings) not in self._responders:
            first, *others = (self._answers[task, reading] for reading in readings)
            people = {
                item: _people(rows).intersection(*(_people(other.get(item, [])) for other in others))
                for item, rows in first.items()
            }
            self._responders[task, readings] = people, {item: len(names) for item, names in people.items()}
        return self._responders[task, readings]

    def trial(self, slot: Slot, frame: Frame) -> Trial:
        contract = slot.contract
        key = (slot.frame_id, contract.annotators_per_item, contract.is_external, contract.kind, contract.has_scores)
        if key not in self._trials:
            self._trials[key] = self._trial(slot, frame)
        trial = replace(self._trials[key], slot=slot)
        return self._with_probabilities(trial, frame) if contract.kind == "distributional" else trial

    def _trial(self, slot: Slot, frame: Frame) -> Trial:
        contract = slot.contract
        task, panel, answered = str(contract.task), contract.annotators_per_item, self._answered(slot)
        rows = [row for row in self._pool[slot.frame_id] if (row["pool_key"] == "external") == contract.is_external]
        rows, notes = self._external(slot, rows) if contract.is_external else (rows, ())
        if contract.kind == "alt_test" and not contract.is_external:
            answered = {item: _until_closed(answers, panel) for item, answers in answered.items()}
        given = [
            (index, answer)
            for index, row in enumerate(rows)
            for answer in answered.get(row["item_id"], ())
            if answer["answer_rank"]
        ]
        spelled = {answer["label_key"]: answer["label"] for _, answer in given}
        spelled |= {} if contract.has_scores else self._vocabulary.listed(task)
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
            labels=(*frame.cells.labels, *(self._vocabulary.shown(task, spelled[key]) for key in others)),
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
        reason = _stale_reason(slot, rows, [answer for _, answer in given]) or _not_random(slot, frame.cells, pool)
        taken = self._answered_items(slot, frame, pool)
        return Trial(slot, frame.cells, pool, answers, stale_reason=reason, notes=notes, answered=taken)

    def _answered_items(self, slot: Slot, frame: Frame, pool: Pool) -> Answered | None:
        rows = self._answered_cells[slot.frame_id, slot.contract.annotators_per_item]
        if not rows:
            return None
        cells, cell = frame.cells, frame.cells_of(rows)
        keys = [*frame.label_keys, None]
        is_wrong = np.array(
            [row["reference_key"] not in (None, keys[code]) for row, code in zip(rows, cells.label[cell], strict=True)]
        )
        items = np.array([row["item_count"] for row in rows])
        unasked = items * ~np.array([row["is_asked"] for row in rows])
        if slot.contract.is_external:  # the queue did not ask for its sample either
            sampled = pool.take(pool.human != NO_LABEL)
            cell, is_wrong = np.r_[cell, sampled.cell], np.r_[is_wrong, sampled.human != cells.label[sampled.cell]]
            items, unasked = np.r_[items, np.zeros(len(sampled))], np.r_[unasked, -np.ones(len(sampled))]
        counts = (items, items * is_wrong, unasked, unasked * is_wrong)
        return Answered(*(total(cell, count, len(cells.items)) for count in counts))

    def _answered(self, slot: Slot) -> dict[str, list[Row]]:
        return self._answers[slot.contract.task, slot.contract.frame]

    def _external(self, slot: Slot, rows: list[Row]) -> tuple[list[Row], tuple[str, ...]]:
        """The answered items by load, and notes on those that are left out."""
        answered, notes = self._answered(slot), []
        read = [
            row
            | min(answers, key=lambda answer: (answer["load_number"], answer["annotator_id"]))
            | {"label": row["label"]}
            for row in rows
            if (answers := answered.get(row["item_id"]))
        ]
        fresh = [row for row in read if row["first_load"] > slot.loads_before]
        mixed = min((row["first_load"] for row in fresh if (row["task"], row["item_id"]) in self._queued), default=inf)
        if len(fresh) < len(read):
            notes.append(
                "Answers that were read before these labels and annotators were chosen are left out, since the choice "
                "may have been tuned on them. If it was not, set `reuse_sample: true` and a new `frame` value."
            )
        if mixed < inf:
            notes.append(
                "The loads from the first that answered the queue are left out, since the queue's items are no "
                "uniform sample. Use `sample: external` on all of a task's contracts, or on none."
            )
        sample = [row for row in fresh if row["first_load"] < mixed]
        return sorted(sample, key=lambda row: row["load_number"]), tuple(notes)

    def _with_probabilities(self, trial: Trial, frame: Frame) -> Trial:
        slot, pool = trial.slot, trial.pool
        row_of = {item: row for row, item in enumerate(pool.item_id)}
        stated = [row for row in self._probabilities[slot.contract.task, slot.source] if row["item_id"] in row_of]
        entries = sorted((row_of[r["item_id"]], label_key(r["label"]) or "", r["probability"]) for r in stated)
        if not entries:
            return trial
        code = {label_key(label): index for index, label in enumerate(pool.labels)}
        meant = {key: self._vocabulary.key(str(slot.contract.task), key) or "" for _, key, _ in entries}
        others = sorted(set(meant.values()) - code.keys())
        code |= {key: index for index, key in enumerate(others, start=len(code))}
        matrix = np.zeros((len(pool), len(code)))
        for row, key, probability in entries:
            matrix[row, code[meant[key]]] += probability
        totals = matrix.sum(axis=1, keepdims=True)
        return replace(
            trial,
            pool=replace(pool, labels=(*pool.labels, *others)),
            probabilities=matrix / np.where(totals > 0, totals, np.nan),
            stated_probabilities=entries,
        )


def _stale_reason(slot: Slot, rows: list[Row], answers: list[Row]) -> str | None:
    if slot.contract.is_external and any(row["first_load"] <= slot.outgrown_loads for row in rows):
        return f"Items arrived after some of the answers were read. {OUTGROWN}"
    if retracted := next((answer for answer in answers if answer["is_retracted"]), None):
        return (
            f"Answers that were read as blind are now marked as not blind, as for item '{retracted['item_id']}'. "
            "Give the contract a new `frame` value to read them afresh."
        )
    return None


def _not_random(slot: Slot, cells: Cells, pool: Pool) -> str | None:
    """Items that bear on no result need not have been sampled."""
    eligible = cells.label != NO_LABEL if slot.contract.kind == "selective_risk" else cells.weight > 0
    if not slot.contract.is_external or not (found := mismatch(cells, eligible, pool.cell, pool.inclusion_probability)):
        return None
    are_known = (cells.earlier_answers[pool.cell] != NOT_ANSWERED).all()
    return (
        f"The answers are no random sample of the frame: items {found.items} are {found.sample_share:.1%} of the "
        f"sample, and {found.frame_share:.1%} of the frame. Remove `sample: external`"
        f"{'' if are_known else ' and give labelcert_seed a new value'}: these answers then count as known, and the "
        "queue samples the other items. If the sample was drawn unevenly on purpose, a rate can take each item's "
        "inclusion_probability, under a new `frame` value."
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
