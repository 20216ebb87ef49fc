"""The certificate of a period in which the model's version changed. Each version has a test of its own."""

from collections.abc import Sequence

from labelcert.contracts.outcome import Outcome, TierOutcome

_PRECEDENCE = ("stale", "violated", "met", "insufficient", "infeasible")
"""The period has the first of these that any version has."""


def versions_outcome(versions: Sequence[TierOutcome]) -> Outcome:
    outcomes = [each.outcome for each in versions]
    status = min((each.status for each in outcomes), key=_PRECEDENCE.index)
    needed = [each.labels_needed for each in outcomes if each.labels_needed is not None]
    return Outcome(
        status,
        " ".join(f"{each.subject}, {each.outcome.status}: {each.outcome.reason}" for each in versions),
        " ".join(filter(None, (each.statement for each in outcomes))),
        labels_used=sum(each.labels_used for each in outcomes),
        labels_needed=0 if status == "met" else sum(needed) if status == "insufficient" and needed else None,
    )
