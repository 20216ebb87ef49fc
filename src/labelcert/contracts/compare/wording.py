"""The reason and the statement of a comparison."""

from typing import TYPE_CHECKING

from labelcert.contracts.outcome import Meaning, Parameters, Row
from labelcert.stats.frame import NO_LABEL, Cells
from labelcert.stats.rates.means import MIN_REPORTED
from labelcert.stats.rates.paired import Lead
from labelcert.stats.rates.sampling import Drawn
from labelcert.words import counted, earlier_samples, joined, percent, rounded

if TYPE_CHECKING:
    from labelcert.contracts.compare import Compare


def names(contract: "Compare") -> list[str]:
    """The labellers, the first first. Versions are named where a source is compared with itself."""
    sources = [each.source for each in contract.labellers]
    return [each.name if sources.count(each.source) > 1 else str(each.source) for each in contract.labellers]


def nothing_shared(contract: "Compare", cells: Cells) -> str:
    first, *others = names(contract)
    if not (cells.votes != NO_LABEL).any():
        return (
            f"{first} has no item in common with {joined(others)}. Have them label the same items, under the same ids."
        )
    return (
        "People had answered every shared item beforehand, and a labeller may have been tuned on those. "
        "labelcert_versions shows the agreement with them. To compare, have both label other items too, or set "
        "`sample: external` if the answers are a random sample that nothing was tuned on."
    )


def reason(contract: "Compare", cells: Cells, drawn: Drawn, found: list[Lead], *, is_met: bool) -> str:
    still_open, unresolved = int((~drawn.closed).sum()), int((drawn.closed & ~drawn.resolved).sum())
    first, *others = names(contract)
    if is_met:
        sentences = [
            "The sample is complete." if len(drawn.cell) else "The labels never differ, so no answer is needed."
        ]
        sentences += [_verdict(first, others[0], found[0]).strip()] * (len(others) == 1)
        sentences.append("Read the result in labelcert_comparisons.")
    elif still_open:
        sentences = [f"{still_open:,} of the sample's {len(drawn.cell):,} items are still open."]
    else:
        hint = "Load more answers to random items" if contract.is_external else "Raise sample_size or labelcert_budget"
        resolved = counted(int(drawn.resolved.sum()), "resolved item")
        sentences = [f"The sample has {resolved} on which the labels differ, and needs {MIN_REPORTED}. {hint}."]
    if unresolved:
        sentences.append(f"Skips and ties ({unresolved:,}) widen the intervals; answer those items to narrow them.")
    lacking = cells.items @ (cells.votes == NO_LABEL)
    for name, rival, count, lead in zip(others, contract.compared_with, lacking.tolist(), found, strict=True):
        if count:
            sentences.append(f"{name} had no single label for {count:,} of {first}'s items, which are left out.")
        if rival.rows > cells.size and not contract.is_external and lead.items:
            sentences.append(f"{name} has more rows than {first}; only the items that both labelled count.")
    return " ".join(sentences)


def statement(contract: "Compare", cells: Cells, drawn: Drawn, found: list[Lead], parameters: Parameters) -> str:
    first, *others = names(contract)
    findings = [
        f"the lead of {first} over {name} is {points(lead.estimate, lead.lower, lead.upper)}, on the "
        f"{counted(lead.items, 'item')} that both labelled"
        for name, lead in zip(others, found, strict=True)
        if lead.items
    ]
    together = " for all the intervals together" * (len(others) > 1)
    exposed = int(cells.items @ contract.exposed_cells(cells))
    widened = (
        f" People had answered {counted(exposed, 'item')} beforehand, which a labeller may have been tuned on, so an "
        "interval also holds the lead on the other items alone."
    )
    return (
        f"In agreement with one round of answers by the annotators, {'; '.join(findings)}, with "
        f"{percent(contract.confidence)} confidence{together} ({counted(int(drawn.resolved.sum()), 'blind answer')})."
        f"{widened * bool(exposed)}{_verdict(first, others[0], found[0]) if len(others) == 1 else ''}"
        f"{earlier_samples(parameters.earlier_sizes)}{contract.missing_assumption(int(drawn.missing.sum()))}"
    )


def _verdict(first: str, other: str, lead: Lead) -> str:
    if lead.lower > 0 or lead.upper < 0:
        return f" The clearly better one is {first if lead.lower > 0 else other}."
    return " Neither is clearly better."


def meaning(contract: "Compare", rows: list[Row]) -> Meaning:
    def finding(row: Row) -> str:
        pair = row["source"], row["other_source"]
        if not row["is_clear"]:
            return "Neither {} nor {} is clearly better.".format(*pair)
        return "{} agrees with people more often than {}.".format(*pair[:: 1 if row["estimate"] > 0 else -1])

    return Meaning(
        " ".join(finding(row) for row in rows if row["estimate"] is not None),
        [
            f"A sample can mislead: some range here misses in about {percent(1 - contract.confidence)} of samples.",
            "It does not say that the better one is good enough, or that two without a clear lead are equal.",
        ],
    )


def points(estimate: float, lower: float, upper: float) -> str:
    """In percentage points."""
    if upper == lower:
        return f"exactly {100 * estimate + 0:.4g} points"
    return "{} points ({} to {})".format(*rounded(100 * estimate, 100 * lower, 100 * upper, sign="+"))
