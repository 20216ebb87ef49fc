"""`Study` and `dbt build` ask for the same items and give the same tables, whatever the story. A seed draws each."""

import random

import pytest

LABELS = ("pos", "neg", "mixed")
PEOPLE = ("ann", "bo", "cy", "di")


class Story:
    """Synthetic items with a true label each, and annotators who err, skip, repeat themselves and see too much."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.items = [
            {"item_id": f"{period}-{number}", "period": period, "region": rng.choice(["n", "s", None])}
            | {"views": float(rng.choice([0, 1, 3, 40])), "truth": rng.choices(LABELS, (6, 3, 1))[0]}
            for period in ("w9", "w10")
            for number in range(rng.randint(250, 400))
        ]
        self.truth = {item["item_id"]: item["truth"] for item in self.items}

    def contracts(self):
        rng = self.rng
        risk = {"id": "risk", "kind": "selective_risk", "error": 0.3, "annotators_per_item": rng.randint(1, 3)}
        risk |= rng.choice([{}, {"per_class": True}, {"method": "split"}, {"reuse_sample": True}])
        rates = {"id": "rates", "kind": "ppi", "segment_by": ["region"], "annotators_per_item": rng.randint(1, 2)}
        views = {"id": "views", "kind": "ppi", "weight": "views", "design": rng.choice(["stratified", "uniform"])}
        people = rng.choice([{"kind": "alt_test"}, {"kind": "distributional", "max_distance": 0.5}])
        return [risk, rates, views, {"id": "people", "sample_size": 60} | people]

    def predictions(self, period, version):
        rng, rows = self.rng, []
        for item in (item for item in self.items if item["period"] == period):
            label = item["truth"] if rng.random() < 0.93 else rng.choice([*LABELS, "", "POS "])
            confidence = None if rng.random() < 0.02 else round(rng.random(), rng.choice([1, 3]))
            said = {"source": "llm", "prompt_version": version, "label": label, "confidence": confidence}
            rows.append({"item_id": item["item_id"], "period": period} | said)
        return rows + rows[:3]

    def answer(self, item_id, person):
        rng = self.rng
        label = self.truth[item_id] if rng.random() < 0.9 else rng.choice([*LABELS, "", " Neg"])
        moment = rng.choice([None, f"2026-01-0{rng.randint(1, 3)} 10:00:00"])
        given = {"item_id": item_id, "annotator_id": person, "annotator_group": "staff" if person < "c" else "crowd"}
        return given | {"label": label, "is_blind": rng.random() < 0.97, "labeled_at": moment}

    def answers(self, queue, earlier):
        """To most of the queue, now and then from one person too many, and to a few items that it does not hold."""
        rng, given = self.rng, {(row["item_id"], row["annotator_id"]) for row in earlier}
        wanted = dict.fromkeys(rng.sample(sorted(self.truth), 10), 1)
        wanted |= {row["item_id"]: row["answers_needed"] + (rng.random() < 0.1) for row in queue if rng.random() < 0.98}
        return [
            self.answer(item, person)
            for item, count in wanted.items()
            for person in [each for each in rng.sample(PEOPLE, len(PEOPLE)) if (item, each) not in given][:count]
        ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.postgres), 1, 2])
def test_a_study_and_a_build_agree(twins, seed):
    story = Story(seed)
    rng, first, second = story.rng, story.predictions("w9", "v1"), story.predictions("w10", "v1")
    twins.set(contracts=story.contracts(), budget=900, queue_size=400, periods_complete=True, queue_columns=["region"])
    twins.set(overlap_share=rng.choice([0, 0.2])).load("items", story.items).load("predictions", first)
    twins.load("gold", [{"item_id": item, "label": label} for item, label in list(story.truth.items())[::5]])
    changes = [
        lambda: twins.load("predictions", first + second[rng.choice([0, 4]) :]),
        lambda: twins.load("predictions", first + story.predictions("w10", "v2")),
        lambda: twins.set(**[{"leave_out_annotators": ["bo"]}, {"closed_before": "w9"}, {"seed": "new"}][seed % 3]),
    ]
    queue = twins.add_answers(story.answers([], [])).build().table("queue")
    for change in changes:
        change()
        queue = twins.add_answers(story.answers(queue, twins.answers)).build().table("queue")

    closed = twins.table("sample", answer_state="closed")
    assert {row["human_label"] for row in closed} >= {*LABELS, None}, "majorities, and ties or skips"
    assert len({row["segment"] for row in twins.table("prevalence")}) == 4 and twins.table("annotators")
    assert {row["prompt_version"] for row in twins.table("ledger_frames")} == {"v1", "v2"}
