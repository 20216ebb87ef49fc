"""Runs of the loop beside answers that the queue did not ask for. Tests and benchmarks share them."""

import re
from dataclasses import replace

import numpy as np

from harness.simulated import Run, dataset
from labelcert.memory.inputs import Answer


def after_tuning(settings, data, share, rng, *, is_blind=True):
    """People answered a random share of the items beforehand, and the model was fitted to be right on them."""
    seen = rng.random(len(data.item_id)) < share
    tuned = replace(data, machine=np.where(seen, data.truth, data.machine))
    return Run(settings, dataset(llm=tuned), rng).answer_unasked(data.item_id[seen], is_blind=is_blind).play()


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
    replay = Run(settings, dataset(llm=data), rng)
    if when == "during":
        replay.build()
    elif when == "after":
        replay.play()
    return replay.answer_unasked(items).play()


def after_leaving_out(settings, data, error, rng):
    """A crowd of 40 equally noisy people answers, and the 8 who disagree most with the machine are left out.

    Each person disagrees with any label with the chance `error`. Returns whether either round ends in a certificate.
    """
    machine, run = dict(zip(data.item_id, data.machine.tolist(), strict=True)), Run(settings, dataset(llm=data), rng)
    answers, errors = np.zeros((2, 40))

    def play(people):
        while queue := run.build():
            for request, person in zip(queue, rng.choice(people, len(queue)), strict=True):
                label, is_wrong = machine[request.item_id], rng.random() < error
                said = {"pos": "neg", "neg": "pos"}[label] if is_wrong else label
                run.answers.append(Answer("default", request.item_id, str(person), said))
                answers[person] += 1
                errors[person] += is_wrong
        return run.status == "met"

    was_met = play(np.arange(40))
    ranked = np.argsort(-errors / np.maximum(answers, 1), kind="stable")
    run.settings = run.settings.model_copy(update={"leave_out_annotators": tuple(map(str, ranked[:8]))})
    return was_met or play(ranked[8:])


def first_interval_misses(statement, data):
    label, lower, upper = re.search(r"'(.*?)' to [\d.]+% \(([\d.]+)% to ([\d.]+)%\)", statement).groups()
    return not float(lower) <= 100 * np.mean(data.truth == label) <= float(upper)
