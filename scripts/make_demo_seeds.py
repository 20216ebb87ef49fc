"""Write the demo's seeds. Every label in them is synthetic, those that stand in for people's too."""

import csv
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SEEDS = Path(__file__).parents[1] / "seeds"
rng = np.random.default_rng(0)

Column = NDArray[Any]


def write(name: str, **columns: Column) -> None:
    with (SEEDS / f"labelcert_demo_{name}.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["item_id", *columns])
        writer.writerows((number, *row) for number, row in enumerate(zip(*columns.values(), strict=True), start=1))


def mistaken(truth: Column, labels: list[str], chance: Column | float) -> Column:
    """The true labels, each swapped for another with the given chance."""
    shift = (rng.random(len(truth)) < chance) * rng.integers(1, len(labels), len(truth))
    return np.array(labels)[(np.searchsorted(labels, truth) + shift) % len(labels)]


def confidences(size: int, doubt: float) -> Column:
    return np.round(1 - 0.6 * rng.beta(0.45, 0.45 / doubt, size), 3)


def reviews(size: int = 5000) -> None:
    labels = ["negative", "neutral", "positive"]
    truth, confidence = rng.choice(labels, size, p=[0.3, 0.15, 0.55]), confidences(size, 0.45)
    write("reviews", label=mistaken(truth, labels, 2 * (1 - confidence) ** 2), confidence=confidence, true_label=truth)


def traces(size: int = 3000) -> None:
    succeeded = rng.permutation(size) < 0.6 * size
    judged = rng.random(size) < np.where(succeeded, 0.97, 0.45)
    write("traces", label=np.where(judged, "success", "failure"), true_label=np.where(succeeded, "success", "failure"))


def tickets(size: int = 4000) -> None:
    labels = ["account", "billing", "bug", "shipping"]
    truth, small, large = rng.choice(labels, size), confidences(size, 0.8), confidences(size, 0.1)
    write(
        "tickets",
        small_label=mistaken(truth, labels, np.where(small > 0.8, 0.02, 0.6)),
        small_confidence=small,
        large_label=mistaken(truth, labels, 0.5 * (1 - large)),
        large_confidence=large,
        true_label=truth,
    )


def tone(size: int = 1000) -> None:
    chance = rng.beta(0.5, 0.5, size)
    stated = np.round(np.clip(chance + rng.normal(0, 0.06, size), 0.02, 0.98), 2)
    answers = {f"answer_{n}": np.where(rng.random(size) < chance, "rude", "civil") for n in (1, 2, 3)}
    write("tone", rude_probability=stated, **answers)


def moderation(weeks: int = 12, size: int = 1200) -> None:
    """Toxic posts double from the ninth week on, and in the last the classifier misses a new kind of them."""
    week = np.repeat(np.arange(weeks), size)
    country = rng.choice(["DE", "FR", "US"], len(week), p=[0.25, 0.15, 0.6])
    is_toxic = rng.random(len(week)) < np.where(week < 8, 0.08, 0.2) * np.where(country == "US", 1.2, 0.7)
    truth, confidence = np.where(is_toxic, "toxic", "ok"), confidences(len(week), 0.08)
    label = mistaken(truth, ["ok", "toxic"], 0.6 * (1 - confidence))
    missed = (week == weeks - 1) & (rng.random(len(week)) < 0.25)
    write(
        "moderation",
        week=np.array([date(2026, 1, 5) + timedelta(weeks=int(n)) for n in week]),
        country=country,
        views=np.ceil(10 * rng.pareto(1.5, len(week))).astype(int),
        label=np.where(missed, "ok", label),
        confidence=confidence,
        true_label=np.where(missed, "toxic", truth),
    )


if __name__ == "__main__":
    for story in (reviews, traces, tickets, tone, moderation):
        story()
