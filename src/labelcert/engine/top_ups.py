"""How many answers new items bring with them: a late part to its period, and a period to its window."""

import math
from collections import Counter

from labelcert.engine.grouping import by
from labelcert.engine.ledgers import FrameRecord, FrozenAnswer, Look, Request
from labelcert.engine.settings import Settings

SAMPLE_MULTIPLE = 2
"""New items get this multiple of their share of a sample. Their bare share would only keep the sample's size, and a
grown frame or a window is tested with less to go on: at a later look, or with no previous certificate to steer it."""

MAX_SMALL_SHARE = 0.25
"""Late items below this share do not reopen the budget that a finished period had left."""


def top_up(answers: int, share: float, looks: int = 1) -> int:
    """For items that are `share` of a test's, where a test takes `answers`.

    The sample that a look needs grows with the logarithm of its number, and so does the multiple.

    >>> top_up(400, 1 / 30), top_up(400, 0.9)
    (27, 400)
    """
    return math.ceil(answers * min((SAMPLE_MULTIPLE + math.log(looks)) * share, 1))


def added_budget(frames: list[FrameRecord]) -> int:
    """What the parts of one task and period add to its budget. Those that one build froze hold the same items."""
    return sum(max(part.top_up or 0 for part in parts) for parts in by(frames, "freeze_number").values())


class TopUps:
    """The `top_up` and `unspent` of new parts, from the ledgers as the last build left them."""

    def __init__(
        self,
        settings: Settings,
        frames: list[FrameRecord],
        looks: list[Look],
        requests: list[Request],
        answers: list[FrozenAnswer],
    ) -> None:
        self._settings, self._frames = settings, by(frames, "task", "period")
        self._looks = by(looks, "task", "period")
        self._requests = by((each for each in requests if not each.is_free), "task", "period")
        self._people = Counter((task, item) for task, item, _ in {(a.task, a.item_id, a.annotator_id) for a in answers})

    def of_part(self, task: str, period: str, share: float) -> dict[str, int]:
        """For a part that holds `share` of its period's items. Open requests count, as they may yet be answered."""
        requests, budget = self._requests[task, period], self._settings.of_period(period).budget
        asked = spent = 0
        for item, own in by(requests, "item_id").items():
            before, wanted = min(each.answers_before for each in own), max(each.answers_wanted for each in own)
            asked, spent = asked + wanted - before, spent + max(min(self._people[task, item], wanted) - before, 0)
        batches = by(requests, "batch_number")
        last = [self._people[task, each.item_id] >= each.answers_wanted for each in batches[max(batches, default=0)]]
        has_finished = 2 * sum(last) > len(last)  # or the build that read those answers would have asked for more
        looks = max((each.look for each in self._looks[task, period]), default=1)
        unspent = max(budget + added_budget(self._frames[task, period]) - spent, 0)
        return {
            "top_up": top_up(min(asked, budget), share, looks),
            "unspent": unspent * (has_finished and share < MAX_SMALL_SHARE),
        }
