"""Synthetic predictions with known true labels."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Labelled:
    """One source's labels and the true ones, by item."""

    item_id: np.ndarray
    machine: np.ndarray
    confidence: np.ndarray
    truth: np.ndarray
    weight: np.ndarray | None = None

    def take(self, items):
        return Labelled(*(None if column is None else column[items] for column in vars(self).values()))


def labelled(size, error=lambda confidence: 0.6 * (1 - confidence), seed=0, prefix="i", truth=None):
    """Two labels, and a model that is wrong with a chance that depends on its confidence."""
    rng = np.random.default_rng(seed)
    truth = np.where(rng.random(size) < 0.6, "pos", "neg") if truth is None else truth
    confidence = np.round(1 - 0.5 * rng.random(size) ** 2, 4)
    wrong = rng.random(size) < error(confidence)
    machine = np.where(wrong, np.where(truth == "pos", "neg", "pos"), truth)
    return Labelled(np.array([f"{prefix}{index}" for index in range(size)], dtype=object), machine, confidence, truth)


def predictions(data, **columns):
    return [
        {"item_id": item, "source": "llm", "label": str(label), "confidence": float(confidence)} | columns
        for item, label, confidence in zip(data.item_id, data.machine, data.confidence, strict=True)
    ]


def truth_of(data):
    return dict(zip(data.item_id, map(str, data.truth), strict=True))


def answers(data, items=None, **columns):
    truth = truth_of(data)
    return [{"item_id": item, "label": truth[item]} | columns for item in (truth if items is None else items)]


ACCURACY = {"id": "accuracy", "kind": "selective_risk", "error": 0.1}
RATES = {"id": "rates", "kind": "ppi"}
AUDIT = {"id": "audit", "kind": "ppi", "sample": "external"}
"""It spends a look on answers that were there before the first build."""
