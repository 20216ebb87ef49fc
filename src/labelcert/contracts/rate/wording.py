"""The reason and the statement of a rates contract."""

import math
from typing import TYPE_CHECKING

from labelcert.checks import listed
from labelcert.contracts.outcome import Meaning, Parameters, Row
from labelcert.contracts.rate.labels import leading_measures, unseen_labels
from labelcert.stats.arrays import crossed
from labelcert.stats.frame import NO_LABEL, Cells, Pool
from labelcert.stats.rates.means import MIN_REPORTED, progress
from labelcert.stats.rates.prevalence import Rates
from labelcert.stats.rates.sampling import Drawn
from labelcert.vocabulary import label_key
from labelcert.words import counted, earlier_samples, in_periods, joined, percent, rounded

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate

OVERALL = "all"
"""The segment of the overall rates, and the only segment of a frame without `segment_by`."""

MAX_STATED = 3
"""A statement gives this many labels at most."""


def no_weight(contract: "Rate") -> str:
    return f"No item has a {contract.weight or 'weight'} above 0, so there is no rate. Check the items table."


def first_stage(contract: "Rate") -> str:
    return (
        f"Build again once {contract.source[-1]} has labelled the items in labelcert_escalations. Give a NULL label "
        "where it fails."
    )


def too_wide(contract: "Rate", width: float, lacking: int, parameters: Parameters) -> str:
    setting = "sample_size" if contract.sample_size else "labelcert_budget"
    more = math.ceil(lacking * (1 if contract.sample_size else parameters.budget_per_item))
    last_resort = "Raise machine_budget or max_width" if contract.machine_budget else "Have the skipped items answered"
    step = f"Raise {setting} by about {more:,}" if lacking else last_resort
    return f"An interval is {width:.3g} wide, and max_width is {contract.max_width:g}. {step}."


def reason(contract: "Rate", pool: Pool, drawn: Drawn, *, is_met: bool) -> str:
    """What to do next, and what widens or limits the result."""
    size, still_open = len(drawn.cell), int((~drawn.closed).sum())
    unresolved = int((drawn.closed & ~drawn.resolved).sum())
    if still_open:
        sampled = size - int((drawn.is_known & drawn.closed).sum())
        sentences = [f"{still_open:,} of the sample's {sampled:,} items are still open."]
    elif contract.is_external and not size:
        sentences = ["The sample has no answers. Load blind answers to a few hundred random items."]
    elif is_met:
        sentences = ["The sample is complete. Read the rates in labelcert_prevalence."]
    else:
        hint = "Load more answers" if contract.is_external else "Raise sample_size or labelcert_budget"
        sentences = [f"The sample has {size - unresolved:,} resolved items, and a rate needs {MIN_REPORTED}. {hint}."]
    if unresolved:
        sentences.append(f"Skips and ties ({unresolved:,}) widen the intervals; answer those items to narrow them.")
    if not still_open and drawn.design.cells.segments != (OVERALL,):
        has_enough = progress(drawn, crossed(drawn.design.cells.segment)).has_enough
        if short := int((~has_enough).sum()):
            sentences.append(
                f"Segments with too few answers for a number: {short:,} of {len(has_enough):,}. "
                "Enlarge the sample or use fewer segments."
            )
    cells = drawn.design.cells
    for helper, silent in zip(contract.helpers, cells.items @ (cells.votes == NO_LABEL), strict=False):
        if silent:
            sentences.append(
                f"{helper} had no label for {counted(silent, 'item')}, which are sampled without its help."
            )
    if unseen := unseen_labels(contract, pool.labels):
        sentences.append(f"Neither the machine nor people have given {_quoted(unseen)}; check the spelling in labels.")
    return " ".join(sentences)


def stale_window(period: str) -> str:
    return f"Period {period} of the window is stale. Its own reason says how to mend it."


def open_window(contract: "Rate", periods: tuple[str, ...]) -> str:
    if not periods:
        return f"The window has fewer than {MIN_REPORTED} resolved items. Raise sample_size or labelcert_budget."
    step = "Load answers to random items" if contract.is_external else "Have the queue answered"
    return f"{step}. The window still lacks answers from {listed(periods, most=5)}."


def statement(contract: "Rate", cells: Cells, drawn: Drawn, overall: Rates, parameters: Parameters) -> str:
    scale, means = overall.scale, overall.means
    unit, factor = ("", 1) if contract.score_range else ("%", 100)
    findings = []
    for measure in leading_measures(contract, overall)[:MAX_STATED]:
        estimate, lower, upper = (
            factor * scale.shown(values)[measure, 0] for values in (means.estimate, means.lower, means.upper)
        )
        subject = "a mean score of" if contract.score_range else f"'{scale.names[measure]}' to"
        findings.append(f"{subject} {_figure(estimate, lower, upper, unit)}")
    weighted = f", weighted by {contract.weight}" if contract.weight else ""
    known = int((drawn.is_known & drawn.resolved).sum())
    answers = counted(int(overall.progress.used[0]) - known, "blind answer")
    answers += f", and {counted(known, 'earlier one')} counted in full" * bool(known)
    alone = " for each interval alone" * (len(findings) != 1)
    items = f"{cells.size:,} items that {parameters.subject} labelled"
    if cells.drawn_from:
        items = f"{cells.drawn_from:,} items, from which {parameters.subject} labelled a sample of {cells.size:,}"
    text = (
        f"Of the {items}{in_periods(parameters.periods)}{weighted}, "
        "one round of answers by the annotators "
        f"would give {joined(findings) if findings else 'the rates in labelcert_prevalence'}, with "
        f"{percent(1 - parameters.level)} confidence{alone} "
        f"({answers})."
    )
    sizes = () if contract.max_width else parameters.earlier_sizes
    return text + earlier_samples(sizes) + contract.missing_assumption(int(drawn.missing.sum()))


def meaning(contract: "Rate", certificate: Row) -> Meaning:
    """The finding gives the label that the statement puts first."""
    own = (certificate["period"], OVERALL)
    named = [label_key(label) for label in contract.labels[:1]]
    rates = [row for row in certificate["prevalence"] if (row["period"], row["segment"]) == own]
    first = min(rates, key=lambda row: (label_key(row["label"]) not in named, -(row["machine_rate"] or 0)))
    unit, factor = ("", 1) if contract.score_range else ("%", 100)
    figure = _figure(factor * first["estimate"], factor * first["lower_bound"], factor * first["upper_bound"], unit)
    given = f"a mean score of {figure} to" if contract.score_range else f"'{first['label']}' to {figure} of"
    finding = f"People would give {given} the items{f', weighted by {contract.weight}' * bool(contract.weight)}."
    limits = [
        f"Each range misses the true figure in about {percent(1 - contract.confidence)} of samples, so among many "
        "ranges some will miss.",
        "It does not say that any one machine label is right.",
    ]
    return Meaning(finding, limits)


def _figure(estimate: float, lower: float, upper: float, unit: str) -> str:
    middle, low, high = (text + unit for text in rounded(estimate, lower, upper))
    return f"{middle} ({'every item answered' if upper == lower else f'{low} to {high}'})"


def _quoted(labels: tuple[str, ...]) -> str:
    return ", ".join(f"'{label}'" for label in labels)
