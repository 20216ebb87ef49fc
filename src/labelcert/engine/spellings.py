"""Which label each spelling stands for, how tables show it, and whether an answer may give it."""

from collections.abc import Iterator

from labelcert import checks
from labelcert.engine.grouping import by
from labelcert.engine.input_checks import check_rows
from labelcert.engine.planned_test import PlannedTest, version_of
from labelcert.engine.records import AnswerTally, LabelUse, Slice, Spelling
from labelcert.engine.session import Session, Table
from labelcert.engine.settings import Settings
from labelcert.vocabulary import is_decorated
from labelcert.words import counted


def spellings(session: Session, *, slices: Table, answer_tallies: Table, accepted: list[Table]) -> list[Spelling]:
    """The rows of `labelcert_int_vocabulary`. A label is shown as declared, or as the machine most plainly spells it.

    The labels in the `accepted` tables need no declaring, like those of the predictions.
    """
    settings, machine, people = session.settings, slices.records(Slice), answer_tallies.records(AnswerTally)
    check_rows(machine, people)
    given = [(each.task, each.label) for each in machine]
    others = (use for table in accepted for use in table.distinct(LabelUse))
    given += [(task, label) for task, label in others if task is not None and label is not None]
    given += [(name, label) for name in {task for task, _ in given} for label in _declared(settings, name)]
    accepted_keys = {(task, key) for task, spelling in given for key in settings.task(task).members(spelling)}
    uses = {pair: [0, 0] for pair in given}
    for sliced in machine:
        uses[sliced.task, sliced.label][0] -= sliced.row_count
    for tally in people:
        uses.setdefault((tally.task, tally.label), [0, 0])[1] -= tally.row_count
    scored = {contract.task for contract in settings.contracts if contract.scores}
    shown: dict[tuple[str, str], str] = {}
    found = []
    for name, spelling in sorted(
        uses, key=lambda pair: (not uses[pair][0], is_decorated(pair[1]), uses[pair], pair[1])
    ):
        task = settings.task(name)
        key = task.key(spelling)
        is_score = bool(scored & {name, None}) and _is_number(key or "")
        label = key and shown.setdefault((name, key), task.declared.get(key, task.without_alias(spelling).strip()))
        is_known = all((name, member) in accepted_keys for member in task.members(spelling))
        found.append(Spelling(name, spelling, key, label, is_score or is_known))
    return found


def with_abstentions(tests: list[PlannedTest], settings: Settings, slices: list[Slice]) -> list[PlannedTest]:
    """Add to each test's note how many of the machine's labels abstain because its task does not list them."""
    origin = ("task", "period", "source", "model_version", "prompt_version")
    suspects = by((each for each in slices if settings.task(each.task).is_unlisted(each.label)), *origin)

    def noted(test: PlannedTest) -> PlannedTest:
        reading = (part for part in test.parts if settings.task(test.task).for_frame(part.aliases).listed)
        versions = set(map(version_of, reading))
        unlisted = [each for version in versions for each in suspects[(test.task, test.period, test.source, *version)]]
        if not unlisted:
            return test
        names = [each.label for each in sorted(unlisted, key=lambda each: (-each.row_count, each.label))]
        note = (
            f"{test.source} abstains on {counted(sum(each.row_count for each in unlisted), 'item')}, where its label "
            f"is not among the task's `labels`: {checks.listed([name[:40] for name in names], most=3)}."
        )
        return test._replace(note=" ".join(filter(None, [test.note, note])))

    return list(map(noted, tests))


def _declared(settings: Settings, task: str) -> Iterator[str]:
    yield from settings.task(task).declared.values()
    for contract in settings.contracts:
        if contract.task in (None, task):
            yield from contract.named_labels


def _is_number(key: str) -> bool:
    try:
        float(key)
    except ValueError:
        return False
    return True


class Vocabulary:
    def __init__(self, settings: Settings, table: Table) -> None:
        self.task = settings.task
        self._shown = {(each.task, each.label_key): each.label for each in table.records(Spelling)}
        rules = ((name, task.to_record()) for name, task in settings.tasks.items())
        self.cache_key = frozenset(self._shown.items()), frozenset(rules)

    def shown(self, task: str, spelling: str) -> str:
        """How tables show a label. The spelling may be one that only a frame still holds."""
        return self._shown.get((task, self.task(task).key(spelling))) or spelling.strip()
