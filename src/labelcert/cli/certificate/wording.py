"""A certificate in words for an analyst: its facts, and a methods paragraph."""

import json

from labelcert import __version__
from labelcert.cli.certificate import plain
from labelcert.cli.report import Row
from labelcert.contracts import Contract
from labelcert.words import counted, percent, with_versions

_SHOWN_ELSEWHERE = {"id", "kind", "task", "source", "rivals", "model_version", "prompt_version", "confidence", "error"}


def worded(row: Row, contract: Contract) -> Row:
    """A certificate and its rows, with all that the forms need to know of its contract."""
    row = row | {
        "question": contract.question,
        "is_external": contract.is_external,
        "has_scores": bool(contract.scores),
        "weight": contract.item_columns[1],
        "named_labels": list(contract.named_labels),
    }
    return row | {
        "meaning": plain.meaning(row, contract),
        "facts": facts(row, contract),
        "methods": methods(row, contract),
    }


def facts(row: Row, contract: Contract) -> list[list[str]]:
    """What was tested, and on what. Facts that do not apply are left out."""
    fields = type(contract).model_fields
    changed = [(name, value) for name, value in contract if value != fields[name].default]
    settings = [
        f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in changed if name not in _SHOWN_ELSEWHERE
    ]
    found = [
        ("Status", row["status"]),
        ("Task", row["task"] != "default" and row["task"]),
        ("Period", row["period"] != "all" and row["period"]),
        ("Labelled by", row["source"] and ", ".join(_labellers(row, contract))),
        ("Versions", not any("(" in name for name in _labellers(row, contract)) and "not stated"),
        ("Answered items read, in all", row["labels_used"] and f"{row['labels_used']:,}"),
        ("Answered before the sample", row["items_known"] and f"{row['items_known']:,}"),
        ("Error target", row["error"] and percent(row["error"])),
        ("Confidence", contract.states_confidence and percent(row["confidence"])),
        ("Method", row["method"]),
        ("Look", row["look"] and row["labels_used"] and f"{row['look']}, at level {row['level']:.3g}"),
        ("Threshold", row["threshold"] is not None and len(contract.source) < 2 and repr(row["threshold"])),
        *contract.facts({name: row[name] for name in contract.tables if name in row}),
        ("Settings", "; ".join(settings).replace('"', "")),
        ("Recorded", row["recorded_at"]),
    ]
    return [[name, str(value)] for name, value in found if value]


def methods(row: Row, contract: Contract) -> str:
    if not row["items_in_frame"] or row["status"] == "stale" or not (row["labels_used"] or row["statement"]):
        return f"The contract '{row['contract_id']}' has no result to report ({row['status']}). {row['reason']}"
    tiers = _labellers(row, contract)
    is_cascade = contract.tested_tiers > 1 and len(tiers) > 1
    source = f"a cascade of {', then '.join(tiers)}," if is_cascade else " and ".join(tiers)
    places = [f"{name} {row[name]}" for name, none in (("task", "default"), ("period", "all")) if row[name] != none]
    places += [f"with the periods from {row['first_period']} on"] * plain.has_window(row)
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


def subject(row: Row) -> str:
    """The source of a certificate or a rule, with its versions."""
    return with_versions(str(row["source"]), [(row["model_version"], row["prompt_version"])])


def _labellers(row: Row, contract: Contract) -> list[str]:
    if contract.compared_with:
        return [each.name for each in contract.labellers]
    if contract.first_stage_size:  # the certificate has the first one's versions
        return [subject(row | {"source": contract.source[0]}), *contract.source[1:]]
    return list(dict.fromkeys(map(subject, row.get("rules") or [row])))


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
