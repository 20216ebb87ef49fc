"""What a selective-risk contract tells the user to do next."""

from labelcert.contract import Contract
from labelcert.frame import Cells
from labelcert.outcome import Terms
from labelcert.risk.certificate import scope, shown_threshold
from labelcert.risk.ladder import Walk
from labelcert.risk.violation import Challenge
from labelcert.words import counted, percent

NO_LABELS = "The model gave no label in this frame, so there is nothing to keep. Check its predictions."


def met(wants_more: bool) -> str:
    more = " More answers should buy more coverage." if wants_more else ""
    return f"Keep the machine labels that the certificate covers, and review the rest.{more}"


def insufficient(contract: Contract, walks: list[Walk], needed: int | None) -> str:
    action = "Load more answers from a random sample" if contract.is_external else "Have the queue answered"
    if not any(walk.closed.any() for walk in walks):
        return f"{action}. How many answers it takes depends on what the first ones say."
    forecast = f": about {counted(needed, 'more item')} should certify a threshold" if needed else ""
    unresolved = sum(int((walk.closed & ~walk.resolved).sum()) for walk in walks)
    skips = f" Skips and ties count as errors ({unresolved:,} so far); a later answer resolves a skip."
    return f"{action}{forecast}.{skips if unresolved else ''}"


def infeasible(contract: Contract, walks: list[Walk], *, lacks_items: bool) -> str:
    errors, answers = sum(int(walk.wrong.sum()) for walk in walks), sum(int(walk.resolved.sum()) for walk in walks)
    target = f"{percent(contract.error)} error"
    if lacks_items or errors <= contract.error * answers:
        cure = "Remove per_class, use a larger frame" if contract.per_class else "Use a larger frame"
        return f"There are too few items to show at most {target} and leave labels to keep. {cure} or allow more error."
    finding = f"no threshold is likely ever to pass at {target}"
    if all(len(walk.ladder) == 1 for walk in walks):
        finding = f"the model's confidence separates nothing, and its labels as a whole will not pass at {target}"
    return (
        f"People disagreed with {errors:,} of {counted(answers, 'label')}: {finding}. "
        "Improve the model or its confidence, or allow more error. Its rates can still be corrected."
    )


def violated(contract: Contract, cells: Cells, terms: Terms, challenge: Challenge) -> str:
    ladder = challenge.walk.ladder
    return (
        f"The last period's threshold no longer holds: of the items that {terms.subject} labelled"
        f"{scope({ladder.label: shown_threshold(cells, ladder, challenge.rung)})}, people disagreed with "
        f"{challenge.errors:,} of {challenge.answers:,}, which shows more than {percent(contract.error)} error with "
        f"{percent(contract.confidence)} confidence. Find what changed in the items or the model."
    )
