"""One synthetic study with every kind of contract, and the settings that change what a certificate rests on."""

import numpy as np

from harness import synthetic
from harness.moving import renamed
from harness.synthetic import ACCURACY, RATES
from labelcert import Study

CONTRACTS = [
    ACCURACY | {"id": "cascade", "task": "tickets", "source": ["cheap", "strong"]},
    ACCURACY | {"id": "finished", "task": "corpus", "scope": "dataset", "error": 0.05},
    ACCURACY | {"id": "daily", "task": "stream", "window": 2, "since": "1"},
    RATES | {"id": "monthly", "task": "stream", "window": 2, "since": "1", "weight": "views", "sample_size": 60},
    RATES | {"id": "staged", "task": "posts", "source": ["cheap", "strong"], "machine_budget": 300, "sample_size": 60},
    RATES | {"id": "helped", "task": "judges", "source": "strong", "helpers": ["cheap"], "sample_size": 60},
    {"id": "which", "task": "judges", "kind": "compare", "source": ["strong", "cheap"], "sample_size": 60},
    {"id": "stand_in", "task": "tone", "kind": "alt_test", "sample_size": 80, "margin": 0.2},
    {"id": "spread", "task": "tone", "kind": "distributional", "max_distance": 0.6, "sample_size": 80},
    ACCURACY | {"id": "hopeless", "task": "traces", "error": 0.02},
]


def every_kind():
    """All but `hopeless` are met. In the task `tone`, the model is wrong more often than any of the people."""
    strong = synthetic.labelled(800, error=lambda confidence: 0.01)
    cheap = synthetic.labelled(800, error=lambda c: np.where(c > 0.85, 0.01, 0.5), seed=1, truth=strong.truth)
    plain, poor = (
        synthetic.labelled(800, error, 2, truth=strong.truth) for error in (lambda c: 0.4 * (1 - c), lambda c: 0.3)
    )
    close = synthetic.labelled(800, lambda confidence: 0.04, 3, truth=strong.truth)
    batches = [(cheap, {"task": task, "source": "cheap"}) for task in ("tickets", "posts", "judges")]
    batches += [(strong, {"task": task, "source": "strong"}) for task in ("tickets", "posts", "judges")]
    batches += [(plain, {"task": "corpus"}), (close, {"task": "tone"}), (poor, {"task": "traces"})]
    batches += [(renamed(plain.take(slice(400)), day), {"task": "stream", "period": day}) for day in "123"]
    predictions = [row for data, columns in batches for row in synthetic.predictions(data, **columns)]
    truth = {item: label for data, _ in batches for item, label in synthetic.truth_of(data).items()}
    probabilities = [
        {"task": "tone", "item_id": item, "source": "llm", "label": label, "probability": 0.9 if label == said else 0.1}
        for item, said in zip(close.item_id, close.machine, strict=True)
        for label in ("pos", "neg")
    ]
    items = [{"item_id": item, "views": 1 + number % 7} for number, item in enumerate(truth)]
    tasks = {"corpus": {"question": "Is the review <b>friendly</b>?", "labels": ["pos", "neg"]}}
    study = Study(
        predictions, CONTRACTS, items, probabilities=probabilities, tasks=tasks, periods_complete=True, queue_size=400
    )
    while queue := study.table("queue"):
        study.add_answers(
            [
                {"task": row["task"], "item_id": row["item_id"], "label": truth[row["item_id"]], "is_blind": True}
                | {"annotator_id": f"synthetic {number}"}
                for row in queue
                for number in range(row["answers_needed"])
            ]
        )
    return study
