"""How many answers new items bring with them: a late part to its period, and a period to its window."""

import math

from labelcert.engine.grouping import by
from labelcert.engine.ledgers import FrameRecord

SAMPLE_MULTIPLE = 2
"""New items get this multiple of their share of a sample. Their bare share would only keep the sample's size, and a
grown frame or a window is tested with less to go on: at a later look, or with no previous certificate to steer it."""


def top_up(answers: int, share: float) -> int:
    """For items that are `share` of a test's, where a test takes `answers`.

    >>> top_up(400, 1 / 30), top_up(400, 0.9)
    (27, 400)
    """
    return math.ceil(answers * min(SAMPLE_MULTIPLE * share, 1))


def added_budget(frames: list[FrameRecord]) -> int:
    """What the parts of one task and period add to its budget. Those that one build froze hold the same items."""
    return sum(max(part.top_up or 0 for part in parts) for parts in by(frames, "freeze_number").values())
