"""Labels and confidences from a classifier's score. The macros `score_label` and `score_confidence` are its twins."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from labelcert.confidences import Spread, mistaken_score
from labelcert.errors import InputError
from labelcert.vocabulary import label_key

_Rows = Iterable[Mapping[str, str]]


class ScoreRule(NamedTuple):
    """The score is the probability of the label `above`, which it gives from the cut-off up."""

    below: str
    above: str
    cutoff: float

    def cells(self, score: str) -> dict[str, str]:
        if not score:
            return {"label": "", "confidence": ""}
        if float(score) >= self.cutoff:
            return {"label": self.above, "confidence": score}
        return {"label": self.below, "confidence": repr(1 - float(score))}


def score_rule(rows: _Rows, labels: tuple[str, str] | None, cutoff: float) -> ScoreRule:
    """Without `labels`, they are those that the rows already have on each side of the cut-off."""
    sides: tuple[dict[str, str], dict[str, str]] = ({}, {})
    for row in rows:
        if not row["score"]:
            continue
        if not 0 <= float(row["score"]) <= 1:
            raise InputError(f"item '{row['item_id']}' has the score {row['score']}; give a probability, from 0 to 1")
        if key := label_key(row.get("label")):
            sides[float(row["score"]) >= cutoff].setdefault(key, row["label"])
    if labels is None:
        if not all(len(side) == 1 for side in sides):
            raise InputError(
                f"the rows do not have one label below the score {cutoff:g} and one from there up; give the model's "
                "--cutoff, or name the labels: --score-labels BELOW ABOVE"
            )
        labels = min(sides[0].values()), min(sides[1].values())
    if len(set(filter(None, map(label_key, labels)))) < 2:
        raise InputError(f"a score needs two labels, and has only '{labels[0]}'; give --score-labels BELOW ABOVE")
    return ScoreRule(*labels, cutoff)


def score_warnings(rows: _Rows) -> list[str]:
    """One for each task and source whose confidence looks like a score."""
    found = defaultdict[tuple[str, str], dict[str, list[float]]](dict)
    for row in rows:
        try:
            confidence = float(row.get("confidence", ""))
        except ValueError:
            continue
        if key := label_key(row["label"]):
            found[row.get("task", ""), row["source"]].setdefault(key, []).append(confidence)
    spreads = ({key: Spread(len(own), min(own), max(own)) for key, own in each.items()} for each in found.values())
    return list(dict.fromkeys(filter(None, map(mistaken_score, spreads))))
