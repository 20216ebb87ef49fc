"""What every kind of contract says of unknown labels in its reason, and of the user's assumptions in its statement."""

from labelcert import checks
from labelcert.engine.grouping import by
from labelcert.engine.ledgers import FrozenAnswer
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.records import AnswerTally, Spelling
from labelcert.engine.settings import Settings
from labelcert.words import counted


def with_remarks(
    tests: list[PlannedTest],
    settings: Settings,
    tallies: list[AnswerTally],
    vocabulary: list[Spelling],
    answers: list[FrozenAnswer],
) -> list[PlannedTest]:
    """Without some of its answers an external sample is not random, so its task reads none until they are mended."""
    left_out = settings.leave_out_annotators
    unknown = _unknown_labels(tallies, vocabulary, left_out)
    holding = {test.task for test in tests if test.contract.is_external} & unknown.keys()
    unknown |= {task: f"{unknown[task]} Until then no new answer is read." for task in holding}
    answered = {(each.task, each.annotator_id) for own in (tallies, answers) for each in own} if left_out else set()
    return [
        test._replace(
            is_holding_answers=test.task in holding,
            note=None if test.is_purged else " ".join(filter(None, [unknown.get(test.task), test.note])) or None,
            assumptions=_assumptions(test, settings, sum((test.task, name) in answered for name in left_out)),
        )
        for test in tests
    ]


def _unknown_labels(
    tallies: list[AnswerTally], vocabulary: list[Spelling], left_out: tuple[str, ...]
) -> dict[str, str]:
    """For each task with blind answers that are not read because of their label, what the reason says of them."""
    unknown = {(each.task, each.spelling) for each in vocabulary if not each.is_accepted}
    held = [
        each
        for each in tallies
        if each.is_blind and (each.task, each.label) in unknown and each.annotator_id not in left_out
    ]
    return {
        task: f"An unknown label holds back {counted(sum(each.row_count for each in own), 'answer')}: "
        f"{checks.listed(sorted({each.label for each in own}), most=5)}, as on item "
        f"'{min(each.example_item for each in own)}'. Correct labelcert_human_labels, or add the label to the "
        "task's `labels` or `aliases` in labelcert_tasks."
        for task, own in by(held, "task").items()
    }


def _assumptions(test: PlannedTest, settings: Settings, left_out: int) -> str | None:
    """`left_out` counts those who are left out and have answered the test's task."""
    contract, aliases = test.contract, settings.task(test.task).aliases
    sentences = []
    if contract.is_external:
        sentences.append("This assumes that the sample, which was drawn elsewhere, is random.")
    if left_out:
        sentences.append(f"The answers of {counted(left_out, 'annotator')} are left out.")
    if contract.reuse_sample or any(part.is_reused for part in test.parts):
        sentences.append(
            "This assumes that no version was made, and no annotator left out, with sight of how the sample's answers "
            "compare with the machine's labels."
        )
    if aliases:
        pairs = (f"{alias}' as '{label}" for alias, label in sorted(aliases.items()))
        sentences.append(f"Aliases read {checks.listed(pairs, most=5)}.")
    return " ".join(sentences) or None
