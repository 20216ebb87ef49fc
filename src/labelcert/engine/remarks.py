"""What every kind of contract says of unknown labels in its reason, and of the user's assumptions in its statement."""

from dataclasses import replace

from labelcert import checks
from labelcert.engine.rows import grouped
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.outcome import Row
from labelcert.words import counted


def with_remarks(
    slots: list[Slot], settings: Settings, answer_tallies: list[Row], vocabulary: list[Row], answers: list[Row]
) -> list[Slot]:
    """Without some of its answers an external sample is not random, so its task reads none until they are mended."""
    unknown = _unknown_labels(answer_tallies, vocabulary, settings.leave_out_annotators)
    holding = {str(slot.contract.task) for slot in slots if slot.contract.is_external} & unknown.keys()
    unknown |= {task: f"{unknown[task]} Until then no new answer is read." for task in holding}
    annotators = {
        task: {row["annotator_id"] for row in rows} for task, rows in grouped(answer_tallies + answers, "task").items()
    }
    return [
        replace(
            slot,
            is_holding_answers=slot.contract.task in holding,
            note=None if slot.is_purged else unknown.get(str(slot.contract.task)),
            assumptions=_assumptions(slot, settings, annotators.get(slot.contract.task, set())),
        )
        for slot in slots
    ]


def _unknown_labels(answer_tallies: list[Row], vocabulary: list[Row], left_out: tuple[str, ...]) -> dict[str, str]:
    """For each task with blind answers that are not read because of their label, what the reason says of them."""
    unknown = {(row["task"], row["spelling"]) for row in vocabulary if not row["is_accepted"]}
    held = [
        row
        for row in answer_tallies
        if row["is_blind"] and (row["task"], row["label"]) in unknown and row["annotator_id"] not in left_out
    ]
    return {
        task: f"An unknown label holds back {counted(sum(row['row_count'] for row in rows), 'answer')}: "
        f"{checks.listed(sorted({row['label'] for row in rows}), most=5)}, as on item "
        f"'{min(row['example_item'] for row in rows)}'. Correct labelcert_human_labels, or add the label to the "
        "task's `labels` or `aliases` in labelcert_tasks."
        for task, rows in grouped(held, "task").items()
    }


def _assumptions(slot: Slot, settings: Settings, annotators: set[str]) -> str | None:
    """`annotators` are those who have answered the slot's task."""
    contract, aliases = slot.contract, settings.task(slot.contract.task).aliases
    sentences = []
    if contract.is_external:
        sentences.append("This assumes that the sample, which was drawn elsewhere, is random.")
    if left_out := annotators.intersection(settings.leave_out_annotators):
        sentences.append(f"The answers of {counted(len(left_out), 'annotator')} are left out.")
    if contract.reuse_sample or slot.is_reused:
        sentences.append(
            "This assumes that no version was made, and no annotator left out, with sight of how the sample's answers "
            "compare with the machine's labels."
        )
    if aliases:
        pairs = (f"{alias}' as '{label}" for alias, label in sorted(aliases.items()))
        sentences.append(f"Aliases read {checks.listed(pairs, most=5)}.")
    return " ".join(sentences) or None
