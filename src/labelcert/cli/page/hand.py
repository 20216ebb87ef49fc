"""The items that a page holds, so that it can show the next without waiting for a save."""

from collections.abc import Sequence

from labelcert.cli import queue

MIN_ITEMS = 5
MAX_ITEMS = 50


class Hand:
    def __init__(self) -> None:
        self._size = MIN_ITEMS
        self._tasks: dict[str, list[str]] = {}
        """The items in hand, in order, each with the tasks that have asked about it since it was dealt."""

    def resize(self, items: int) -> None:
        """A page asks for more where its person answers faster than the warehouse saves."""
        self._size = min(max(items, MIN_ITEMS), MAX_ITEMS)

    def deal(self, free: Sequence[queue.Item], first: tuple[str, str] | None = None) -> list[queue.Item]:
        """Whole items: the `first` task and item, those in hand, which the page may be showing, then new ones."""
        questions = {own[0].item_id: own for own in queue.by_item(free)}
        held = dict.fromkeys([first[1], *self._tasks] if first else self._tasks)
        kept = [item_id for item_id in held if item_id in questions]
        dealt = list(dict.fromkeys([*kept, *questions]))[: max(self._size, len(kept))]
        self._tasks = {
            item_id: sorted({*self._tasks.get(item_id, ()), *(item.task for item in questions[item_id])})
            for item_id in dealt
        }
        hand = [item for item_id in dealt for item in questions[item_id]]
        return sorted(hand, key=lambda item: (item.task, item.item_id) != first)

    def place(self, item: queue.Item) -> tuple[int, int]:
        """The question's number, and how many its item has."""
        tasks = self._tasks[item.item_id]
        return tasks.index(item.task) + 1, len(tasks)
