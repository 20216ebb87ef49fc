"""One annotator's way through the queue. The warehouse is open only while a step lasts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from labelcert.cli import queue
from labelcert.cli.choices import Choices, choices_key, read_choices
from labelcert.cli.formats.answer import question_of
from labelcert.cli.page import building, pauses
from labelcert.cli.page.claims import BUILD, TABLE, Claims, claim_of
from labelcert.cli.page.hand import Hand
from labelcert.cli.page.images import Images
from labelcert.cli.page.keys import number_keys
from labelcert.cli.page.own_answers import Given, OwnAnswers
from labelcert.cli.report import Row
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError

_NO_CLAIMS = "Colleagues may be shown the same items."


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
        self.answers = OwnAnswers(warehouse, self.annotator, task)
        self.hand = Hand()
        project = Path(warehouse.project.project_root)
        self.images = Images(image_columns, images_from, warehouse.settings.queue_columns, project)
        self.needs_build = False
        self.notes: list[str] = []
        """For the terminal."""
        self._claims = Claims(warehouse, annotator)
        self._dealt: set[tuple[str, str]] = set()
        self._offered: defaultdict[str, set[str]] = defaultdict(set)
        """Each task's labels that the page has been given. A build may drop one while the page still shows it."""
        self._choices: dict[str, Choices] = {}
        self._choices_key: list[Row] | None = None
        self._has_built = self._has_failed = False

    def state(self) -> Row:
        with self._step():
            self._choices_key = None
            self._claims.try_again()
            return self._state()

    def answer(self, *given: Given) -> Row:
        """Save answers to items that the page has been given. Sending them again adds nothing."""
        for task, item_id, label in given:
            if (task, item_id) not in self._dealt or label not in (*self._offered[task], None):
                raise InputError("this item or label is not one that the page showed; reload the page")
        with self._step():
            refused = [
                f"Not saved: {each.name}. You had answered it before, and the first answer stands."
                for each in self.answers.save(given)
            ]
            self.needs_build |= len(refused) < len(given)
            return self._state() | {"refused": refused}

    def take_back(self, given: Given) -> Row:
        """Asking twice removes nothing more."""
        with self._step():
            is_removed, notice = self.answers.take_back(given)
            return self._state(first=(given.task, given.item_id) if is_removed else None) | {"notice": notice}

    def build(self) -> Row:
        """Build, unless a colleague has done so meanwhile, or there is something to answer."""
        with self._step():
            state = self._state()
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
            self.answers.read()
            yield

    def _state(self, first: tuple[str, str] | None = None) -> Row:
        self._refresh_choices()
        items = queue.open_items(self._warehouse, self._task, self.annotator, has_fields=False)
        taken = self._claims.of_colleagues()
        free = [item for item in items if not taken or taken[claim_of(item)] < item.answers_needed]
        hand = queue.with_fields(self._warehouse, self.hand.deal(free, first))
        cards = list(map(self._card, hand))
        self._claims.hold(list(map(claim_of, hand)))
        self._has_failed &= not hand
        certificates = self._of_task(self._warehouse.select("certificates", "where age = 0 order by contract_id"))
        self.notes = [note for name in sorted({item.task for item in items}) for note in self._choices[name].notes]
        remarks = ["Every contract is met. More answers can only improve on that."] * pauses.all_met(certificates)
        if self._claims.obstacle:
            remarks.append(_NO_CLAIMS)
            self.notes.append(f"{_NO_CLAIMS} The table {TABLE} cannot be used: {self._claims.obstacle}")
        last = self.answers.last
        return {
            "annotator": self.annotator,
            "saved": self.answers.saved,
            "left": len(items),
            "last": last and last._asdict() | {"name": last.name},
            "items": cards,
            "remark": " ".join(remarks),
            "pause": None if hand else self._pause(taken, certificates),
        }

    def _refresh_choices(self) -> None:
        """Read again only once a build or an import has changed them, since a machine may give thousands of labels."""
        key = choices_key(self._warehouse)
        if key != self._choices_key:
            self._choices, self._choices_key = read_choices(self._warehouse, self._added_labels, self._task), key

    def _card(self, item: queue.Item) -> Row:
        """A question as the page gets it. From now on it may be answered."""
        task = self._choices[item.task].offered()
        self._dealt.add((item.task, item.item_id))
        self._offered[item.task].update(task.labels)
        return {
            "task": item.task,
            "item_id": item.item_id,
            "fields": [self.images.field(name, value) for name, value in item.fields.items()],
            "question": question_of(item.task, task),
            "place": self.hand.place(item),
            "labels": list(task.labels),
            "descriptions": list(task.labels.values()),
            "keys": number_keys(list(task.labels)),
        }

    def _pause(self, taken: Counter[str], certificates: list[Row]) -> pauses.Pause:
        if taken[BUILD]:
            return pauses.COLLEAGUE_BUILDS
        for_others = queue.open_items(self._warehouse, self._task, has_fields=False)
        if any(taken[claim_of(item)] for item in for_others):
            return pauses.COLLEAGUE_ANSWERS
        if self._has_failed:
            return pauses.FAILED
        if self._of_task(queue.answers_since_build(self._warehouse)):
            return pauses.BUILD if self._builds else pauses.BUILD_BY_HAND
        if for_others and self._builds and not self._has_built:
            return pauses.BUILD  # a build that failed midway leaves answered items in the queue
        return pauses.done(certificates, for_others)

    def _of_task(self, rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if self._task in (None, row["task"])]
