"""`kind: distributional`: does the model spread its probability as people spread their answers?"""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from labelcert.checks import Share, Whole, share, whole
from labelcert.contracts.base import Contract, TableRows
from labelcert.contracts.census import Measures, PlayedTest
from labelcert.contracts.distributional import evaluation
from labelcert.contracts.distributional.tables import EVERYONE, distance_rows
from labelcert.contracts.fixed_sample import figure
from labelcert.contracts.outcome import Evidence, Meaning, Outcome, Parameters, Row
from labelcert.stats.people.distances import MIN_ANSWERS, model_distance
from labelcert.words import percent


class Distributional(Contract):
    kind: str = "distributional"
    annotators_per_item: Whole = whole(3, 1, 25)
    max_distance: Share = share(example=0.2)

    question = "Whether the model divides as people do"
    tables: ClassVar[Mapping[str, TableRows]] = {"distributional": distance_rows}
    min_annotators_per_item = MIN_ANSWERS
    reads_probabilities = True

    def can_start(self, evidence: Evidence) -> bool:
        """An external sample needs an item with enough answers to be measured."""
        return not self.is_external or bool((np.bincount(evidence.answers.row) >= MIN_ANSWERS).any())

    def evaluate(self, evidence: Evidence, parameters: Parameters) -> Outcome:
        return evaluation.evaluate(self, evidence, parameters)

    def measures(self, played: PlayedTest) -> Measures:
        census = played.tiers[0].census
        out_of = np.bincount(census.answers.row, minlength=len(census.machine)).clip(min=1)
        distance = float(model_distance(census.answers, census.machine, census.probabilities, out_of).mean())
        return {
            "true_distance": distance,
            "false_certificate_rate": played.status == "met" and distance > self.max_distance,
        }

    def method_in_words(self) -> str:
        return (
            "The Jensen-Shannon distance between the model's probabilities and the shares of people's answers was "
            "averaged over items, and its mean was bounded without an assumption on its distribution."
        )

    def meaning(self, certificate: Row) -> Meaning:
        return Meaning(
            f"The model's probabilities and people's answers differ by at most {self.max_distance:g} on average, "
            "where 0 is the same and 1 is nothing in common.",
            [
                "It is not a promise for any one item, nor that the model's first choice is right.",
                f"A sample can mislead: the chance of a false promise is at most {percent(1 - self.confidence)}.",
            ],
        )

    def facts(self, rows: Mapping[str, list[Row]]) -> list[tuple[str, str]]:
        return [
            fact
            for row in rows.get("distributional", [])
            if row["annotator_group"] == EVERYONE
            for fact in (
                ("Mean distance", f"{figure(row['mean_distance'])}, at most {figure(row['upper_bound'])}"),
                ("Distance allowed", figure(row["max_distance"])),
                ("Split-half ceiling", figure(row["split_half_ceiling"])),
            )
        ]
