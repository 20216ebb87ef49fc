"""What a bundle keeps from its reader: names, text that may quote an item, and items that it does not certify."""

import json
import random
from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from typing import TypeVar

from labelcert.cli.bundle.evidence import Answer, Tables
from labelcert.engine.ledgers import FrameRecord
from labelcert.tasks import Task

WITHHELD = "(withheld)"

H = TypeVar("H", bound=Hashable)
Tasks = Callable[[str], Task]


def machine_key(task: Tasks, frame: FrameRecord, spelling: str | None) -> str | None:
    """None for an abstention. What the machine wrote in place of a label may quote the item, so it is left blank."""
    return task(frame.task).for_frame(frame.aliases).machine_key(spelling)


def for_outsiders(tables: Tables, inside: Collection[tuple[str, str]], task: Tasks) -> Tables:
    """`inside` has the task and id of each item in the frames that the tables name.

    A queue's other items set the pace at which answers are read, so they stay, without their ids and labels.
    """
    frames = {frame.frame_id: frame for frame in tables.frames}
    places = {(frame.task, frame.period) for frame in tables.frames}
    requests = [each for each in tables.requests if each[:2] in places or (each.task, each.item_id) in inside]
    asked = {(each.task, each.item_id) for each in requests}
    ids = {item: item[1] for item in inside} | _stand_ins(asked.difference(inside), "another item")
    answers = [each for each in tables.answers if (each.task, each.item_id) in ids]
    people = _stand_ins({each.annotator_id for each in answers}, "annotator")

    def answer(own: Answer) -> Answer:
        if (own.task, own.item_id) not in inside:
            own = own._replace(label=WITHHELD, annotator_group=None, inclusion_probability=None)
        return own._replace(item_id=ids[own.task, own.item_id], annotator_id=people[own.annotator_id])

    def blanked(frame: FrameRecord, spelling: str | None) -> str | None:
        return spelling if machine_key(task, frame, spelling) else ""

    def frame(own: FrameRecord) -> FrameRecord:
        votes = own.vote_labels and json.dumps([blanked(own, name) for name in json.loads(own.vote_labels)])
        return own._replace(left_out=None, labels=None, vote_labels=votes)

    return replace(
        tables,
        frames=list(map(frame, tables.frames)),
        tiers=[each._replace(spelling=blanked(frames[each.frame_id], each.spelling)) for each in tables.tiers],
        requests=[each._replace(item_id=ids[each.task, each.item_id]) for each in requests],
        answers=list(map(answer, answers)),
        other_labels=[
            each._replace(label_key=WITHHELD) if task(each.task).is_unlisted(each.label_key) else each
            for each in tables.other_labels
            if (each.task, each.item_id) in inside
        ],
        probabilities=[each for each in tables.probabilities if (each.task, each.item_id) in inside],
    )


def _stand_ins(names: set[H], noun: str) -> dict[H, str]:
    """Drawn afresh for each bundle."""
    numbers = random.SystemRandom().sample(range(1, len(names) + 1), len(names))
    return {name: f"{noun} {number}" for name, number in zip(names, numbers, strict=True)}
