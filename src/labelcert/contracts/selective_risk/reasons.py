"""What a selective-risk contract tells the user to do next."""

from typing import TYPE_CHECKING

from labelcert.contracts.outcome import Parameters
from labelcert.contracts.selective_risk.certificate import scope, shown_threshold
from labelcert.stats.frame import Cells
from labelcert.stats.risk.ordered_sample import OrderedSample
from labelcert.stats.risk.results import Saving
from labelcert.stats.risk.spot_check import SpotCheck
from labelcert.stats.risk.violation import ViolationTest
from labelcert.words import counted, percent

if TYPE_CHECKING:
    from labelcert.contracts.selective_risk import SelectiveRisk

NO_LABELS = "The model gave no label in this frame, so there is nothing to keep. Check its predictions."
KEEP = "Keep the machine labels that the certificate covers, and review the rest."
FINISHED = "Have people label the rows of labelcert_labels that are marked for review; the data set is then finished."
NOT_YET = "No threshold has passed yet."

NOTICEABLE_TARGET_SHARE = 0.9
"""A test that is held to less than this share of its target says so."""


def worth_more(contract: "SelectiveRisk", saving: Saving | None, parameters: Parameters) -> str:
    """The sentence that follows KEEP or FINISHED, where more answers should save more review than they cost."""
    if not saving:
        return ""
    people = contract.annotators_per_item
    lacking = (saving.answers - parameters.budget_left) * people * (not contract.is_external)
    step = f"; raise labelcert_budget by {lacking:,} to have them" * (lacking > 0)
    return (
        f" About {counted(saving.answers * people, 'more answer')} should save about "
        f"{counted(saving.reviews, 'review')}{step}."
    )


def review_all(contract: "SelectiveRisk") -> str:
    return (
        f"No sample is likely to save more review than it costs at {percent(contract.error)} error. Have people label "
        "every item, improve the model, or allow more error."
    )


def insufficient(
    contract: "SelectiveRisk", samples: list[OrderedSample], needed: int | None, *, is_unanswered: bool
) -> str:
    sentences = ["Load more answers from a random sample."] * contract.is_external
    if is_unanswered:
        sentences.append("How many answers it takes depends on what the first ones say.")
    else:
        sentences.append(f"About {counted(needed, 'more item')} should certify a threshold." if needed else NOT_YET)
    if unresolved := sum(int((sample.closed & ~sample.resolved).sum()) for sample in samples):
        sentences.append(f"Skips and ties count as errors ({unresolved:,} so far); a later answer resolves a skip.")
    return " ".join(sentences + _taken_out(samples))


def _taken_out(samples: list[OrderedSample]) -> list[str]:
    least = min(float(sample.target_share[-1]) for sample in samples)
    return [
        "Answers from outside the sample have taken mostly right labels out of those that would be kept, so the rest "
        "are harder to certify. A new labelcert_seed for this period sets all answered items aside, and tests "
        "the rest alone."
    ] * (least < NOTICEABLE_TARGET_SHARE)


def infeasible(contract: "SelectiveRisk", samples: list[OrderedSample], *, lacks_items: bool) -> str:
    errors, answers = (
        sum(int(sample.wrong.sum()) for sample in samples),
        sum(int(sample.resolved.sum()) for sample in samples),
    )
    target = f"{percent(contract.error)} error"
    if taken_out := _taken_out(samples):
        return f"No threshold is likely to pass at {target}. {taken_out[0]}"
    if lacks_items or errors <= contract.error * answers:
        hint = "Remove per_class, use a larger frame" if contract.per_class else "Use a larger frame"
        return f"There are too few items to show at most {target} and leave labels to keep. {hint} or allow more error."
    finding = f"no threshold is likely to pass at {target}"
    if all(len(sample.grid) == 1 for sample in samples):
        finding = (
            f"the model's confidence separates nothing, and its labels as a whole are unlikely to pass at {target}"
        )
    return (
        f"People disagreed with {errors:,} of {counted(answers, 'label')}: {finding}. "
        "That is a forecast, and an unlucky sample can give it; a new labelcert_seed for this period tries again, at a "
        "new look. Otherwise improve the model or its confidence, or allow more error. "
        "Its rates can still be corrected."
    )


def violated(contract: "SelectiveRisk", cells: Cells, parameters: Parameters, test: ViolationTest) -> str:
    grid = test.sample.grid
    return (
        f"The last period's threshold no longer holds: of the items that {parameters.subject} labelled"
        f"{scope({grid.label: shown_threshold(cells, grid, test.index)})}, people disagreed with "
        f"{test.errors:,} of {test.answers:,}, which shows more than {percent(contract.error)} error with "
        f"{percent(contract.confidence)} confidence. Find what changed in the items or the model."
    )


def unchecked(check: SpotCheck) -> str:
    return f"The window passes, and this period's own labels need about {counted(len(check.wants), 'more answer')}."


def newest_violated(contract: "SelectiveRisk", parameters: Parameters, check: SpotCheck) -> str:
    return (
        f"The window's threshold does not hold in this period: of the labels that it keeps from {parameters.subject}, "
        f"people disagreed with {check.errors:,} of {check.answers:,}, which shows more than "
        f"{percent(contract.error)} error. Find what changed in the items or the model. A new model_version or "
        "prompt_version starts a new window."
    )


def people_disagree(contract: "SelectiveRisk", share: float) -> str:
    return (
        f"Two people disagree on {share:.0%} of items, more often than the error target of "
        f"{percent(contract.error)}; to ask whether the model is as good as a person, use `kind: alt_test`."
    )
