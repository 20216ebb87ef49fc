"""What bad input is told, wherever it is found: by a macro, by the engine or in memory."""

from typing import Any

from labelcert.errors import PARTIAL_BUILD, InputError

MAX_LABELS = 10_000
MAX_ANSWER_ROWS = 2_000_000
MAX_SEGMENTS = 5_000
MAX_WEIGHT = 1e18
PROBABILITY_TOLERANCE = 0.011
"""Probabilities that were rounded to two digits may miss 1 by this much."""

_MESSAGES = {
    "partial build": PARTIAL_BUILD,
    "missing table": "{table} is not set, but the columns {columns} are needed from it; {hint}",
    "missing column": "{table} has no column '{column}' (it has {columns}); {hint}",
    "missing is_blind": "{table} has no column 'is_blind' (it has {columns}); {hint}. Set it to true "
    "only where the annotator saw nothing of the machine's answer",
    "not a double": "{table} gives item '{item_id}' the {column} '{stated}'; give a number such as 0.93",
    "not a timestamp": (
        "{table} gives item '{item_id}' the {column} '{stated}'; give a time such as 2026-01-31 14:30:00"
    ),
    "other random numbers": "this warehouse gives the id '{item_id}' the random number {found}, but Python gives it "
    "{expected}, so no frame was frozen; check that the database's text is UTF-8 and that no macro overrides "
    "`_md5_bits`, or else report this with the warehouse's name and version",
    # The predictions
    "prediction without id": 'labelcert_predictions has a row whose item_id is NULL, with the label "{label}"; give '
    "every row an id",
    "prediction without source": 'labelcert_predictions has a NULL source or task for item "{item_id}"; fill it in on '
    "every row",
    "too many labels": 'labelcert_predictions has {row_count} different labels on task "{task}", as for item '
    f'"{{item_id}}", and the limit is {MAX_LABELS}; map free text to classes, or round scores',
    "relabelled": 'labelcert_predictions gives item "{item_id}" different labels in different periods; if it is judged '
    "anew in each, put the period in its item_id, in every input",
    "two labels": "labelcert_predictions has two different labels, '{one}' and '{other}', from {source} for item "
    "'{item_id}' under one version; keep one row, or tell them apart by source, model_version or prompt_version",
    "two confidences": "labelcert_predictions has two different confidences from {source} for item '{item_id}' under "
    "one version; keep one row, or tell them apart by source, model_version or prompt_version",
    # The answers
    "too many answers": f"labelcert_human_labels has {{row_count}} rows, and the limit is {MAX_ANSWER_ROWS}; leave out "
    "the periods that are closed",
    "answer without id": 'labelcert_human_labels has a row without an item_id, with the label "{label}"; fill in the '
    "id, or remove the row",
    "answer without annotator": 'labelcert_human_labels has no annotator_id for item "{item_id}"; name who answered, '
    "with one fixed name if you do not know",
    "answer without task": 'labelcert_human_labels does not say which task the answer for item "{item_id}" is for; '
    "fill in its task column",
    "other tasks": 'labelcert_human_labels has only tasks that labelcert_predictions lacks, such as "{task}" for item '
    '"{item_id}"; use the same task column in both, or in neither',
    "unclear blindness": 'labelcert_human_labels has an is_blind that is neither true nor false for item "{item_id}"; '
    "give a boolean",
    "inclusion probability": "labelcert_human_labels has an inclusion_probability of 0 or less, or above 1, for item "
    '"{item_id}"; give the chance with which the item was drawn',
    "two answers": "labelcert_human_labels has two answers by '{annotator_id}' for item '{item_id}', '{label_key}' and "
    "'{other_label_key}', and no time tells which came first; remove one, or add labeled_at",
    # The probabilities
    "no distribution": 'labelcert_probabilities does not sum to 1 for item "{item_id}", or has a NULL or negative '
    "probability; give each label one row, and scale them to sum to 1",
    "probability without task": 'labelcert_probabilities does not say which task item "{item_id}" is for; fill in its '
    "task column",
    # The items
    "unlisted items": "labelcert_items has none of a period's items, such as '{item_id}'; give it the same item_id, "
    "task and period as the predictions",
    "ambiguous item": "labelcert_items has rows for item '{item_id}' that differ in their segment or weight; keep one "
    "row for each item",
    "bad weight": "labelcert_items gives item '{item_id}' a weight ({weight}) that is missing, NULL, negative or over "
    "1e18; give every item a weight of 0 or more",
    "no weight": "labelcert_items gives every item of a period a weight ({weight}) of 0, so it has no rate; correct "
    "the weights, or leave the period out",
    "too many segments": f"segment_by {{segment_by}} gives {{row_count}} segments in labelcert_items, and the limit is "
    f"{MAX_SEGMENTS}; use fewer columns, or group their rare values",
}


def problem(name: str, /, **details: Any) -> InputError:
    is_word = name == "not a double" and details["column"] == "confidence"
    return InputError(_MESSAGES[name].format(**details) + ", or list the word in labelcert_confidence_order" * is_word)
