"""Model output as it really comes, with the true labels."""

from harness import synthetic

DATA = synthetic.labelled(400, error=lambda confidence: 0 * confidence)
TRUTH = {item: "yes" if label == "pos" else "no" for item, label in synthetic.truth_of(DATA).items()}
SETS = {item: "bug, refund" if label == "yes" else "billing" for item, label in TRUTH.items()}
_WIDE = {"yes": "ｙｅｓ", "no": "ｎｏ"}


def _rows(label, **columns):
    return [
        row | {"label": label(number, row["item_id"])} | {name: value(number) for name, value in columns.items()}
        for number, row in enumerate(synthetic.predictions(DATA))
    ]


def _worded(number, item):
    word = TRUTH[item]
    forms = (f"{word.title()}.", f"{word.title()}.", f"**{word}**", f'"{word}"', _WIDE[word], word)
    return forms[number % 6] if number % 10 else "NOT_PARSABLE"


def _shuffled(number, item):
    return ("refund,bug", '["Refund", "bug"]', "bug, refund")[number % 3] if TRUTH[item] == "yes" else "billing"


WORDS = _rows(_worded)
"""Always right, but for 40 items that have no label."""
SHUFFLED = _rows(_shuffled)
VERBAL = _rows(
    lambda number, item: TRUTH[item] if number % 4 else {"yes": "no", "no": "yes"}[TRUTH[item]],
    confidence=lambda number: ("low", "High ", "medium", "high")[number % 4],
)
"""Wrong just where the confidence is low."""
SCORES = _rows(lambda number, item: TRUTH[item])
"""Its confidence is the probability of `yes`."""
SCORES = [row | {"confidence": 0.99 * (1 - row["confidence"])} if row["label"] == "no" else row for row in SCORES]


def play(study, truth):
    """Answer a study's queue until it is empty."""
    for _ in range(10):
        if not (queue := study.table("queue")):
            return {row["contract_id"]: row for row in study.table("certificates")}
        answers = [{"item_id": row["item_id"], "label": truth[row["item_id"]]} for row in queue]
        study.add_answers([answer | {"annotator_id": "a", "is_blind": True} for answer in answers])
    raise AssertionError(f"the queue does not empty: {study}")
