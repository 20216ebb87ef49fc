"""One annotator's way through the queue. The warehouse is open only while a step lasts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

import click

from labelcert.cli import queue
from labelcert.cli.answers import ledger
from labelcert.cli.choices import Choices, choices_key, read_choices
from labelcert.cli.formats.answer import question_of
from labelcert.cli.page import building, pauses
from labelcert.cli.page.claims import BUILD, TABLE, Claims, claim_of
from labelcert.cli.page.images import Images
from labelcert.cli.page.keys import number_keys
from labelcert.cli.report import Row
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError

HAND = 5
"""The items that a page holds, so that it can show the next without waiting for a save."""

_ORIGIN = "page#{time}-{person}"


class Given(NamedTuple):
    """An answer, or without a label a skip."""

    task: str
    item_id: str
    label: str | None


class Desk:
    def __init__(
        self,
        warehouse: Warehouse,
        annotator: str,
        task: str | None = None,
        added_labels: Sequence[str] = (),
        builds: bool = True,
        image_columns: Sequence[str] = (),
        images_from: Sequence[str] = (),
    ) -> None:
        if not annotator.strip():
            raise InputError("--annotator is empty; give the name of who is answering")
        self._warehouse, self._task, self._added_labels, self._builds = warehouse, task, added_labels, builds
        self.annotator = annotator.strip()
        started, person = datetime.now(timezone.utc), queue.same_person(annotator).replace("/", "-")
        self.origin = _ORIGIN.format(time=f"{started:%Y%m%dT%H%M%S}", person=person)
        self._claims = Claims(warehouse, annotator)
        project = Path(warehouse.project.project_root)
        self.images = Images(image_columns, images_from, warehouse.settings.queue_columns, project)
        self.saved = 0
        """The answers of this run that stand."""
        self.needs_build = False
        self.notes: list[str] = []
        self._hand: list[str] = []
        self._asked: dict[str, list[str]] = {}
        """The tasks that asked about each item when it was last dealt."""
        self._offered: dict[tuple[str, str], list[str]] = {}
        """The labels that the page has been given, by task and item."""
        self._choices: dict[str, Choices] = {}
        self._choices_key: list[Row] | None = None
        self._has_built = self._has_failed = False

    def state(self) -> Row:
        with self._step():
            self._choices_key = None
            self._claims.try_again()
            return self._state(self._answers())

    def answer(self, *given: Given) -> Row:
        """Save answers to items that the page has been given. Sending them again adds nothing."""
        for task, item_id, label in given:
            labels = self._offered.get((task, item_id))
            if labels is None or label not in (*labels, None):
                raise InputError("this item or label is not one that the page showed; reload the page")
        with self._step():
            answers, rows = self._answers(), list[Row]()
            own = {"annotator_id": self.annotator, "is_blind": True, "origin": self.origin}
            for each in given:
                # The ledger keeps whole seconds, and only their order tells which answer was the last.
                after = [ledger.next_second(last["labeled_at"]) for last in (rows or answers)[-1:]]
                time = max([f"{datetime.now(timezone.utc):{ledger.TIME}}", *after])
                rows.append(each._asdict() | own | {"labeled_at": time})
            plan = ledger.save(self._warehouse, rows)
            self.needs_build |= bool(plan.added)
            answers += plan.added
            standing = set(map(_given, answers))
            refused = [
                f"Not saved: {_named(each)}. You had answered it before, and the first answer stands."
                for each in given
                if each not in standing
            ]
            return self._state(answers) | {"refused": refused}

    def take_back(self, given: Given) -> Row:
        """Remove this answer if it is the last, unless a build has frozen it. Asking twice removes nothing more."""
        with self._step():
            answers = self._answers()
            if not answers or _given(answers[-1]) != given:
                notice = "That is no longer your last answer, so nothing was taken back."
                return self._state(answers) | {"notice": notice}
            if ledger.frozen_among(self._warehouse, answers[-1:]):
                return self._state(answers) | {"notice": f"A build has read {_named(given)}, so it stands."}
            values = {name: answers[-1][name] for name in ("origin", "task", "item_id", "labeled_at")}
            ledger.remove(self._warehouse, **values)
            return self._state(answers[:-1], first=given) | {"notice": f"Took back {_named(given)}."}

    def build(self) -> Row:
        """Build, unless a colleague has done so meanwhile, or there is something to answer."""
        with self._step():
            state = self._state(self._answers())
            if state["pause"] not in (pauses.BUILD, pauses.FAILED):
                return state
            self._claims.hold([BUILD])
        click.echo("Building the next round.")
        error = building.build(self._warehouse)
        self._has_built = True
        self._has_failed = self.needs_build = error is not None
        if error:
            click.echo(f"The build failed:\n{error}", err=True)
        return self.state()

    def leave(self) -> None:
        """Give the items in hand to colleagues."""
        if self._claims.holds_any:
            with self._step():
                self._claims.hold([])

    @contextmanager
    def _step(self) -> Iterator[None]:
        with self._warehouse.connected(writes=True):
            self._warehouse.hold_lock()
            self._warehouse.check_ledgers()
            yield

    def _answers(self) -> list[Row]:
        """What this person has answered on the page, in this run or an earlier one, oldest first."""
        pattern = self._warehouse.literal(_ORIGIN.format(time="%", person="%"))
        rows = self._warehouse.select("imported_answers", f"where origin like {pattern} order by labeled_at, item_id")
        own = (row for row in rows if queue.same_person(row["annotator_id"]) == queue.same_person(self.annotator))
        return self._of_task(own)

    def _of_task(self, rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if self._task in (None, row["task"])]

    def _current_choices(self) -> dict[str, Choices]:
        """Read again only once a build or an import has changed them, since a machine may give thousands of labels."""
        key = choices_key(self._warehouse)
        if key != self._choices_key:
            self._choices, self._choices_key = read_choices(self._warehouse, self._added_labels, self._task), key
        return self._choices

    def _state(self, answers: list[Row], first: Given | None = None) -> Row:
        choices = self._current_choices()
        items = queue.open_items(self._warehouse, self._task, self.annotator)
        taken = self._claims.of_colleagues()
        hand = self._deal([item for item in items if taken[claim_of(item)] < item.answers_needed], first)
        for item in hand:
            self._offered[item.task, item.item_id] = list(choices[item.task].offered().labels)
        self._claims.hold(list(map(claim_of, hand)))
        self._has_failed &= not hand
        latest = self._warehouse.select("certificates", "where age = 0 order by contract_id")
        certificates = self._of_task(latest)
        self.saved = sum(row["origin"] == self.origin for row in answers)
        self.notes = [note for name in sorted({item.task for item in items}) for note in choices[name].notes]
        remarks = ["Every contract is met. More answers can only improve on that."] * pauses.all_met(certificates)
        if self._claims.obstacle:
            remarks.append("Colleagues may be shown the same items.")
            self.notes.append(f"{remarks[-1]} The table {TABLE} cannot be used: {self._claims.obstacle}")
        last = _given(answers[-1]) if answers else None
        return {
            "annotator": self.annotator,
            "saved": self.saved,
            "left": len(items),
            "last": last and last._asdict() | {"name": _named(last)},
            "items": [self._card(item, choices[item.task]) for item in hand],
            "remark": " ".join(remarks),
            "pause": None if hand else self._pause(taken, certificates),
        }

    def _deal(self, free: list[queue.Item], first: Given | None) -> list[queue.Item]:
        """Whole items: one that was taken back, those already in hand, which the page may be showing, then new ones."""
        questions = {own[0].item_id: own for own in queue.by_item(free)}
        held = dict.fromkeys([first.item_id, *self._hand] if first else self._hand)
        kept = [item_id for item_id in held if item_id in questions]
        self._hand = list(dict.fromkeys([*kept, *questions]))[: max(HAND, len(kept))]
        for item_id in self._hand:
            earlier = self._asked.get(item_id, []) if item_id in held else []
            self._asked[item_id] = sorted({*earlier, *(item.task for item in questions[item_id])})
        hand = [item for item_id in self._hand for item in questions[item_id]]
        return sorted(hand, key=lambda item: not first or (item.task, item.item_id) != first[:2])

    def _card(self, item: queue.Item, choices: Choices) -> Row:
        task, asked = choices.offered(), self._asked[item.item_id]
        return {
            "task": item.task,
            "item_id": item.item_id,
            "fields": [self.images.field(name, value) for name, value in item.fields.items()],
            "question": question_of(item.task, task),
            "place": [asked.index(item.task) + 1, len(asked)],
            "labels": list(task.labels),
            "descriptions": list(task.labels.values()),
            "keys": number_keys(list(task.labels)),
        }

    def _pause(self, taken: Counter[str], certificates: list[Row]) -> pauses.Pause:
        for_others = queue.open_items(self._warehouse, self._task)
        if taken[BUILD]:
            return pauses.COLLEAGUE_BUILDS
        if any(taken[claim_of(item)] for item in for_others):
            return pauses.COLLEAGUE_ANSWERS
        if self._has_failed:
            return pauses.FAILED
        if self._of_task(queue.answers_since_build(self._warehouse)):
            return pauses.BUILD if self._builds else pauses.BUILD_BY_HAND
        if for_others and self._builds and not self._has_built:
            return pauses.BUILD  # a build that failed midway leaves answered items in the queue
        return pauses.done(certificates, for_others)


def _given(row: Row) -> Given:
    return Given(row["task"], row["item_id"], row["label"])


def _named(answer: Given) -> str:
    label = "a skip" if answer.label is None else f"“{answer.label}”"
    return f"{label} for item {answer.item_id}" + ("" if answer.task == "default" else f", task {answer.task}")
