"""Two small builds that between them take every branch of the package's SQL."""

import json

import numpy as np

from harness import synthetic
from harness.synthetic import ACCURACY, RATES

ODD = 'it\'s "odd"; -- /* // $$ ${x} %s :y \\ \n{{ é😀 }}'
TABLES = ("certificates", "thresholds", "prevalence", "confusion", "labels", "escalations", "queue", "sample")
TABLES += ("excluded_answers", "anchoring", "annotators", "distributional", "ledger_frame_items")
TABLES += ("comparisons", "differences", "versions")
CONTRACTS = [
    ACCURACY | {"id": "cascade", "task": "tickets", "source": ["cheap", "strong"], "error": 0.2},
    RATES | {"id": "weighted", "task": "posts", "segment_by": ["country"], "weight": "views", "sample_size": 60},
    RATES | {"id": "helped", "task": "topics", "source": "llm", "helpers": ["rival"], "sample_size": 40},
    {"id": "rivals", "task": "topics", "kind": "compare", "source": ["llm", "rival"], "sample_size": 40},
    RATES | {"id": "external", "task": "audit", "sample": "external"},
    {"id": "spread", "task": "tone", "kind": "distributional", "max_distance": 0.9, "sample_size": 30},
]
GATES = """
models:
  - name: kept
    data_tests:
      - labelcert.is_certified: {name: latest, arguments: {contract: external}}
      - labelcert.is_certified:
          name: narrow
          arguments: {contract: external, period: '2026-01-05', min_coverage: 0.5}
          config: {severity: warn}
"""
# Text that only one branch of the package's SQL writes.
BRANCHES = {
    "first freeze": "as random_number",
    "duplicates": "min(label) as label, min(confidence) as confidence",
    "drift": "full outer join live",
    "segments and weights": "as is_ambiguous",
    "cascade": "as left_over",
    "earlier answers": "as every_answer",
    "a kept order": "as donors",
    "labelled items": "in (select answered_ids.item_id",
    "left-out annotators": "annotator_id in ('d')",
    "external sample": "frames.content_key as pool_key",
    "queue columns": "items.labelcert_task",
    "gold": ".gold",
    "closed periods": ">= '2026-01-01'",
    "the gate": "below min_coverage",
    "erasing": "labelcert-erased-",
}


def branches_missed(statements):
    return [name for name, text in BRANCHES.items() if not any(text in sql for sql in statements)]


def tour(project):
    """Returns the tables that warehouses share, as they are before anything is erased."""
    tables = two_builds(project)
    two_erasures(project)
    return tables


def two_builds(project):
    """Freeze, with duplicates; answer, escalate, drift and freeze again."""
    strong = synthetic.labelled(500, error=lambda confidence: 0.01)
    cheap = synthetic.labelled(500, error=lambda c: np.where(c > 0.85, 0.01, 0.7), seed=1, truth=strong.truth)
    small = synthetic.labelled(90, seed=2)
    rival = synthetic.labelled(90, error=lambda confidence: 0.3, seed=3, truth=small.truth)
    period = {"period": "2026-01-05"}
    predictions = [
        *synthetic.predictions(cheap, task="tickets", source="cheap", **period),
        *synthetic.predictions(strong, task="tickets", source="strong", **period),
        *(row for task in ("posts", "audit", "tone") for row in synthetic.predictions(small, task=task, **period)),
        *synthetic.predictions(small, task="topics", **period),
        *synthetic.predictions(rival, task="topics", source="rival", **period),
        *[{"task": "posts", "item_id": ODD, "source": "llm", "label": ODD, "confidence": 1 / 3e30} | period] * 2,
    ]
    items = [
        {"task": "posts", "item_id": item, "country": float(index % 2), "views": index + 1, "body": ODD}
        for index, item in enumerate([*small.item_id, ODD])
    ]
    probabilities = [
        {"task": "tone", "item_id": item, "source": "llm", "label": label, "probability": 0.5}
        for item in small.item_id
        for label in ("pos", "neg")
    ]
    project.load("predictions", predictions).load("items", items).load("probabilities", probabilities)
    project.load("gold", synthetic.answers(small, task="tone")).add_answers(
        [
            *synthetic.answers(strong, task="tickets", labeled_at="2026-01-12 09:30:00"),
            *synthetic.answers(small, small.item_id[:40], task="audit"),
            *synthetic.answers(small, small.item_id[40:], task="audit", is_blind=False),
            *(row for name in "abcd" for row in synthetic.answers(small, task="tone", annotator_id=name)),
        ]
    )
    project.set(contracts=CONTRACTS, queue_columns=["body"], leave_out_annotators=["d"], budget=400)
    project.set(periods_complete=True, closed_before="2026-01-01")
    project.models = {"kept.sql": "select * from {{ ref('labelcert_certificates') }}", "kept.yml": GATES}
    project.build().answer(project.table("queue", task="topics"), synthetic.truth_of(small))
    project.set(
        contracts=[contract | {"frame": 2} if contract["id"] == "weighted" else contract for contract in CONTRACTS]
    )
    project.load("predictions", [*predictions, predictions[0] | {"item_id": "late"}]).build()

    tables = {name: project.table(name) for name in TABLES}
    assert all(tables.values()), [name for name, rows in tables.items() if not rows]
    assert {row["source"] for row in tables["thresholds"]} == {"cheap", "strong"}
    assert project.certificate("helped")["status"] == project.certificate("rivals")["status"] == "met"
    assert project.certificate("cascade")["items_outside_frame"] == 1
    assert project.table("ledger_frame_items", item_id=ODD, label=ODD, segment="country=0")
    return tables


def two_erasures(project):
    for erased in ({"item_id": ODD}, {"annotator_id": "b"}):
        result = project.dbt("run-operation", "labelcert.erase", "--args", json.dumps(erased, ensure_ascii=False))
        assert result.success, project.errors
