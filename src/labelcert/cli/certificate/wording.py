"""A certificate in words: its facts, and a methods paragraph."""

import math
import textwrap

from labelcert import __version__
from labelcert.cli.certificate.ranking import machine_rates, ranked
from labelcert.cli.report import Row, aligned
from labelcert.contracts import Contract
from labelcert.words import counted, percent


def number(value: float | None, form: str = ".3g") -> str:
    return "-" if value is None else format(value, form)


def facts(row: Row, contract: Contract) -> list[tuple[str, str]]:
    """What was tested, and on what. Facts that do not apply are left out."""
    found = [
        ("Task", row["task"] != "default" and row["task"]),
        ("Period", row["period"] != "all" and row["period"]),
        ("Source", row["source"]),
        ("Model version", row["model_version"] or "not stated"),
        ("Prompt version", row["prompt_version"] or "not stated"),
        ("Items in the frame", number(row["items_in_frame"], ",")),
        ("Window", row["first_period"] and f"{row['items_in_window']:,} items, from period {row['first_period']} on"),
        ("Later items, not certified", row["items_outside_frame"] and f"{row['items_outside_frame']:,}"),
        ("Items answered blind", f"{row['labels_used'] or 0:,}"),
        ("Answered before the sample", row["items_known"] and f"{row['items_known']:,}"),
        ("Sample", contract.is_external and "drawn elsewhere"),
        ("Error target", row["error"] and percent(row["error"])),
        ("Confidence", contract.states_confidence and percent(row["confidence"])),
        ("Method", row["method"]),
        ("Look", row["look"] and f"{row['look']}, at level {number(row['level'])}"),
        ("Threshold", row["threshold"] is not None and repr(row["threshold"])),
        ("Items kept", row["items_kept"] and f"{row['items_kept']:,}"),
        ("Coverage", row["items_kept"] and f"{row['coverage']:.1%}"),
    ]
    if row["threshold"] is None:  # under `per_class`, or with several versions
        kept = [rule for rule in row.get("rules", []) if rule["threshold"] is not None]
        has_several = len(set(map(_subject, row.get("rules", [])))) > 1
        names = (rule["label"] + f" from {_subject(rule)}" * has_several for rule in kept)
        found += [(f"Threshold for {name}", repr(rule["threshold"])) for name, rule in zip(names, kept, strict=True)]
    found += contract.facts({name: row[name] for name in contract.tables if name in row})
    return [(name, str(value)) for name, value in [*found, ("Recorded", row["recorded_at"])] if value]


def rate_form(rates: list[Row]) -> str:
    """A contract on scores has the one label `mean`."""
    return ".3f" if {rate["label"] for rate in rates} == {"mean"} else ".1%"


def interval(rate: Row, form: str) -> str:
    """Rounded outwards, so that the printed interval holds the computed one."""
    lower, upper = math.floor(round(1000 * rate["lower_bound"], 9)), math.ceil(round(1000 * rate["upper_bound"], 9))
    return f"{lower / 1000:{form}} to {upper / 1000:{form}}"


def dated(row: Row) -> str:
    """The end of a title, where the predictions have periods."""
    return "" if row["period"] == "all" else f", {row['period']}"


def rate_table(row: Row) -> list[list[str]]:
    """The period's rates under a header, or nothing where the contract has none."""
    rates = [rate for rate in row.get("prevalence", []) if rate["period"] == row["period"]]
    if not rates or row["status"] == "stale":
        return []
    labels = ranked((rate["label"] for rate in rates), row["named_labels"], machine_rates(row))
    places = {label: place for place, label in enumerate(labels)}
    rates.sort(key=lambda rate: (rate["segment"] != "all", rate["segment"], places[rate["label"]]))
    form, has_segments = rate_form(rates), any(rate["segment"] != "all" for rate in rates)
    table = [["Segment", "Label", "Machine", "Corrected", f"{percent(row['confidence'])} interval"]] + [
        [
            rate["segment"],
            rate["label"],
            number(rate["machine_rate"], form),
            number(rate["estimate"], form),
            "-" if rate["estimate"] is None else interval(rate, form),
        ]
        for rate in rates
    ]
    return [cells[not has_segments :] for cells in table]


def as_text(row: Row) -> str:
    verdict = row["statement"] or f"Nothing is certified. {row['reason']}"
    lines = [
        f"{row['contract_id']} ({row['kind']}): {row['status']}",
        textwrap.indent(textwrap.fill(verdict, 98), "  "),
        "",
    ]
    lines += aligned([list(fact) for fact in row["facts"]], "  ")
    if rates := rate_table(row):
        lines += ["", *aligned(rates, "  ")]
    return "\n".join(lines)


def methods(row: Row, contract: Contract) -> str:
    if not row["items_in_frame"] or row["status"] == "stale":
        return f"The contract '{row['contract_id']}' has no result to report ({row['status']}). {row['reason']}"
    tiers = list(dict.fromkeys(map(_subject, row.get("rules") or [row])))
    is_cascade = len(contract.source) > 1 and len(tiers) > 1
    source = f"a cascade of {', then '.join(tiers)}," if is_cascade else " and ".join(tiers)
    places = [f"{name} {row[name]}" for name, none in (("task", "default"), ("period", "all")) if row[name] != none]
    places += [f"with the periods from {row['first_period']} on"] * (row["first_period"] not in (None, row["period"]))
    scope, items = f" ({', '.join(places)})" if places else "", row["items_in_window"] or row["items_in_frame"]
    sentences = [
        f"We assessed the labels that {source} gave {items:,} items{scope} with labelcert {__version__}.",
        *_answers(row, contract),
        contract.method_in_words(),
    ]
    if is_cascade:
        sentences.append("Each tier had an equal part of the level, and a fresh sample of the items left to it.")
    if contract.pays_for_looks and row["look"]:
        sentences.append(
            f"This was look {row['look']}, tested at level {row['level']:.3g}; look k gets at most the share "
            f"6/(π²k²) of {1 - row['confidence']:.3g}, which allows for repeated attempts."
        )
    if row["items_outside_frame"]:
        sentences.append(f"The {row['items_outside_frame']:,} items that arrived later are not covered.")
    return " ".join([*sentences, row["statement"] or f"The contract is not met (its status is {row['status']})."])


def _answers(row: Row, contract: Contract) -> list[str]:
    known, in_full = row["items_known"], contract.counts_known_items
    sampled = "items" if known and in_full else counted(row["labels_used"], "item")
    sentences = [
        f"The labels were frozen, and the result rests on a {'sample' if contract.is_external else 'random sample'} of "
        f"{sampled} that annotators answered without sight of the machine's label."
    ]
    if known:
        use = "counted in full, and the sample stands for the rest" if in_full else "were left out of the test"
        sentences.append(f"Answers that predated the sample, on {counted(known, 'other item')}, {use}.")
    return sentences


def _subject(row: Row) -> str:
    versions = [f"{name} version {row[f'{name}_version']}" for name in ("model", "prompt") if row[f"{name}_version"]]
    return str(row["source"]) + (f" ({', '.join(versions)})" if versions else "")
