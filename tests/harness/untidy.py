"""Runs of the loop beside answers that the queue did not ask for. Tests and benchmarks share them."""

import re
from dataclasses import replace

import numpy as np

from labelcert.engine.settings import parse_settings
from labelcert.simulation.dataset import Dataset
from labelcert.simulation.replay import Replay
from labelcert.simulation.summary import risk_measures


def settings_for(contract, **variables):
    return parse_settings({"labelcert_contracts": [contract]} | {f"labelcert_{k}": v for k, v in variables.items()})


def after_tuning(settings, data, share, rng, *, is_blind=True):
    """People answered a random share of the items beforehand, and the model was fitted to be right on them."""
    seen = rng.random(len(data.item_id)) < share
    tuned = replace(data, machine=np.where(seen, data.truth, data.machine))
    return Replay(settings, Dataset.of(llm=tuned), rng).answer_unasked(data.item_id[seen], is_blind=is_blind).play()


def easiest(data, share):
    """The items that the model gets right, from the surest down."""
    return data.item_id[np.lexsort((-data.confidence, data.machine != data.truth))[: int(share * len(data.item_id))]]


def hardest(data, share):
    """The items that it gets wrong, from the least sure up, and then the right ones."""
    return easiest(data, 1)[::-1][: int(share * len(data.item_id))]


def random(data, share):
    return np.random.default_rng(0).permutation(data.item_id)[: int(share * len(data.item_id))]


def appeals(data, rng):
    """Appeals of 30% of the errors, and of 1% of the other labels."""
    return data.item_id[rng.random(len(data.item_id)) < np.where(data.machine != data.truth, 0.3, 0.01)]


def with_unasked(settings, data, items, rng, when):
    """The items are answered `before` the freeze, `during` the first round, or `after` the queue has run empty."""
    replay = Replay(settings, Dataset.of(llm=data), rng)
    if when == "during":
        replay.build()
    elif when == "after":
        replay.play()
    return replay.answer_unasked(items).play()


def after_leaving_out(settings, data, error, rng):
    """A crowd of 40 equally noisy people answers, and the 8 who disagree most with the machine are left out.

    Each person disagrees with any label with the chance `error`. Returns whether either round ends in a certificate.
    """

    def crowd():
        is_wrong = rng.permutation(len(data.item_id)) < error * len(data.item_id)
        return replace(data, truth=np.where(is_wrong, "other", data.machine))

    first = crowd()
    is_wrong = dict(zip(first.item_id, first.truth != first.machine, strict=True))
    replay, answers, errors = Replay(settings, Dataset.of(llm=first), rng), np.zeros(40), np.zeros(40)
    kept = {}
    while queue := replay.build().open_requests:
        people = rng.integers(40, size=len(queue))
        for person in range(40):
            own = [request for request, who in zip(queue, people, strict=True) if who == person]
            replay.answer(own, annotator=str(person))
            answers[person] += len(own)
            errors[person] += sum(is_wrong[request["item_id"]] for request in own)
            kept |= dict.fromkeys((request["item_id"] for request in own), person)
    was_met = risk_measures(replay)["coverage"] > 0
    worst = np.argsort(-errors / np.maximum(answers, 1), kind="stable")[:8]
    stands = np.isin(data.item_id, [item for item, person in kept.items() if person not in worst])
    second = replace(first, truth=np.where(stands, first.truth, crowd().truth))
    return was_met or risk_measures(replay.leave_out(map(str, worst), Dataset.of(llm=second)).play())["coverage"] > 0


def first_interval_misses(statement, data):
    label, lower, upper = re.search(r"'(.*?)' to [\d.]+% \(([\d.]+)% to ([\d.]+)%\)", statement).groups()
    return not float(lower) <= 100 * np.mean(data.truth == label) <= float(upper)
