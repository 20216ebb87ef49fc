"""What a selective-risk contract tells the user to do next."""

from labelcert.contract import Contract
from labelcert.frame import Cells
from labelcert.outcome import Terms
from labelcert.risk.certificate import scope, shown_threshold
from labelcert.risk.ladder import Walk
from labelcert.risk.violation import Challenge
from labelcert.words import counted, percent

NO_LABELS = "The model gave no label in this frame, so there is nothing to keep. Check its predictions."
NOT_YET = "No threshold has passed yet."

NOTICEABLE_ROOM = 0.9
"""A test that is held to less than this share of its target says so."""


def met(wants_more: bool) -> str:
    more = " More answers should buy more coverage." if wants_more else ""
    return f"Keep the machine labels that the certificate covers, and review the rest.{more}"


def insufficient(contract: Contract, walks: list[Walk], needed: int | None) -> str:
    sentences = ["Load more answers from a random sample."] * contract.is_external
    if not any(walk.closed.any() for walk in walks):
        sentences.append("How many answers it takes depends on what the first ones say.")
    else:
        sentences.append(f"About {counted(needed, 'more item')} should certify a threshold." if needed else NOT_YET)
    if unresolved := sum(int((walk.closed & ~walk.resolved).sum()) for walk in walks):
        sentences.append(f"Skips and ties count as errors ({unresolved:,} so far); a later answer resolves a skip.")
    return " ".join(sentences + _taken_out(walks))


def _taken_out(walks: list[Walk]) -> list[str]:
    least = min(float(walk.room[-1]) for walk in walks)
    return [
        "Answers from outside the sample have taken mostly right labels out of those that would be kept, so the rest "
        "are harder to certify. A new labelcert_seed sets all answered items aside, and tests the rest alone."
    ] * (least < NOTICEABLE_ROOM)


def infeasible(contract: Contract, walks: list[Walk], *, lacks_items: bool) -> str:
    errors, answers = sum(int(walk.wrong.sum()) for walk in walks), sum(int(walk.resolved.sum()) for walk in walks)
    target = f"{percent(contract.error)} error"
    if taken_out := _taken_out(walks):
        return f"No threshold is likely to pass at {target}. {taken_out[0]}"
    if lacks_items or errors <= contract.error * answers:
        cure = "Remove per_class, use a larger frame" if contract.per_class else "Use a larger frame"
        return f"There are too few items to show at most {target} and leave labels to keep. {cure} or allow more error."
    finding = f"no threshold is likely to pass at {target}"
    if all(len(walk.ladder) == 1 for walk in walks):
        finding = (
            f"the model's confidence separates nothing, and its labels as a whole are unlikely to pass at {target}"
        )
    return (
        f"People disagreed with {errors:,} of {counted(answers, 'label')}: {finding}. "
        "That is a forecast, and an unlucky sample can give it; a new labelcert_seed tries again, at a new look. "
        "Otherwise improve the model or its confidence, or allow more error. Its rates can still be corrected."
    )


def violated(contract: Contract, cells: Cells, terms: Terms, challenge: Challenge) -> str:
    ladder = challenge.walk.ladder
    return (
        f"The last period's threshold no longer holds: of the items that {terms.subject} labelled"
        f"{scope({ladder.label: shown_threshold(cells, ladder, challenge.rung)})}, people disagreed with "
        f"{challenge.errors:,} of {challenge.answers:,}, which shows more than {percent(contract.error)} error with "
        f"{percent(contract.confidence)} confidence. Find what changed in the items or the model."
    )
