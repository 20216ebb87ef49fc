"""`kind: alt_test`: can the model stand in for one of the annotators?"""

import math
from collections.abc import Mapping
from typing import ClassVar, Literal

from labelcert.checks import Share, Whole, share, whole
from labelcert.contracts.alt_test import evaluation
from labelcert.contracts.alt_test.tables import annotator_rows, summary_rows
from labelcert.contracts.base import Contract, TableRows
from labelcert.contracts.census import Measures, PlayedTest
from labelcert.contracts.fixed_sample import figure
from labelcert.contracts.outcome import Evidence, Meaning, Outcome, Parameters, Row
from labelcert.stats.arrays import as_numbers, total
from labelcert.stats.people.alt_test import Panel, model_advantage, passes
from labelcert.words import percent


class AltTest(Contract):
    kind: str = "alt_test"
    annotators_per_item: Whole = whole(3, 1, 25)
    margin: Share = share(0.1, example=0.1, closed=True)
    scoring: Literal["accuracy", "rmse"] = "accuracy"
    fdr: Share | None = share(None, example=0.05)

    question = "Whether the model can stand in for an annotator"
    tables: ClassVar[Mapping[str, TableRows]] = {"alt_test": summary_rows, "alt_test_annotators": annotator_rows}
    targets = ("margin", "fdr")
    min_annotators_per_item = 2
    reads_late_answers = False  # one that made up for a skip would be a free retry
    states_confidence = False  # it bounds a false discovery rate among the annotators

    def conflict(self) -> str | None:
        if self.fdr and self.fdr > 1 - self.confidence + 1e-12:
            return f"fdr is {self.fdr}; it may only be stricter than 1 - confidence, {1 - self.confidence:.3g}"
        return super().conflict()

    @property
    def scores(self) -> tuple[float, float] | None:
        return (-math.inf, math.inf) if self.scoring == "rmse" else None

    def fdr_at(self, level: float) -> float:
        """The false discovery rate of a look with this level."""
        return min(self.fdr or 1, level)

    def can_start(self, evidence: Evidence) -> bool:
        """An external sample needs enough annotators with enough shared items."""
        return not self.is_external or Panel.of(evidence.answers).is_large_enough

    def evaluate(self, evidence: Evidence, parameters: Parameters) -> Outcome:
        return evaluation.evaluate(self, evidence, parameters)

    def measures(self, played: PlayedTest) -> Measures:
        """Over all the items, the model beats an annotator whose lead is under the margin."""
        census = played.tiers[0].census
        panel, scores = Panel.of(census.answers), as_numbers(census.labels) if self.scores else None
        lead = -total(panel.person, model_advantage(census.answers, census.machine, scores))
        beaten = (lead < self.margin * panel.items)[panel.is_tested]
        return {
            "true_winning_rate": beaten.sum() / max(len(beaten), 1),
            "false_certificate_rate": played.status == "met" and not passes(beaten),
        }

    def method_in_words(self) -> str:
        return (
            "The model was compared with each annotator in turn by the alternative annotator test (Calderon, Reichart "
            "and Dror, 2025), with the Benjamini-Yekutieli correction across annotators. An annotator counted as "
            "matched only where an exact test confirmed the published t-test."
        )

    def meaning(self, certificate: Row) -> Meaning:
        return Meaning(
            "The model can stand in for one annotator.",
            [
                f"It does not say that the model is better than any of them: each may lead it by up to "
                f"{percent(self.margin)} of the items, and up to half of them by more.",
                "It gives no error rate for the labels, and no confidence for the verdict.",
            ],
        )

    def facts(self, rows: Mapping[str, list[Row]]) -> list[tuple[str, str]]:
        return [
            fact
            for row in rows.get("alt_test", [])
            for fact in (
                ("Annotators tested", figure(row["annotators_tested"], ",")),
                ("Winning rate, given the margin", figure(row["winning_rate"])),
                ("The same in an exact test", figure(row["confirmed_winning_rate"])),
                ("Advantage probability", figure(row["advantage_probability"])),
            )
        ]
