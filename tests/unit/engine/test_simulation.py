"""The simulator on every kind of contract, and on periods."""

import pytest
from harness import synthetic
from harness.simulated import dataset, settings_for
from harness.synthetic import ACCURACY, RATES

from labelcert import Study
from labelcert.errors import InputError
from labelcert.memory.inputs import InputTables
from labelcert.simulation.dataset import Dataset
from labelcert.simulation.replay import Replay
from labelcert.simulation.summary import simulate

DATA = synthetic.labelled(1000)


def with_panel(data):
    """Three people give the true label for each item."""
    answers = [row for name in "xyz" for row in synthetic.answers(data, annotator_id=name, is_blind=True)]
    return Dataset(InputTables().adding(predictions=synthetic.predictions(data), human_labels=answers))


@pytest.mark.parametrize(("error", "status"), [(0.01, "met"), (0.4, "infeasible")])
def test_the_kinds_that_compare_with_people(error, status):
    data = synthetic.labelled(600, error=lambda confidence: error)
    contracts = {"id": "alt", "kind": "alt_test"}, {"id": "spread", "kind": "distributional", "max_distance": 0.2}
    alt, spread = simulate(settings_for(*contracts, budget=900), with_panel(data), runs=3)["results"]
    assert alt["statuses"] == spread["statuses"] == {status: 3}
    assert alt["true_winning_rate"] == (status == "met") and not alt["false_certificate_rate"]
    assert spread["true_distance"] == pytest.approx((data.machine != data.truth).mean())


def test_each_period_arrives_after_the_last_and_starts_from_its_certificate():
    broken = synthetic.labelled(1000, error=lambda confidence: 0.45)
    results = simulate(settings_for(ACCURACY, RATES), dataset(DATA, broken), runs=3)["results"]
    assert {(row["contract_id"], row["period"]): row["statuses"] for row in results} == {
        ("accuracy", "1"): {"met": 3},
        ("rates", "1"): {"met": 3},
        ("accuracy", "2"): {"violated": 3},
        ("rates", "2"): {"met": 3},
    }


def test_each_pinned_version_is_held_against_its_own_labels():
    versions = {"v1": DATA, "v2": synthetic.labelled(1000, lambda _: 0.4, seed=1, truth=DATA.truth)}
    rows = [row for name, data in versions.items() for row in synthetic.predictions(data, prompt_version=name)]
    tables = with_panel(DATA).tables.replacing(predictions=rows)
    contracts = [{"id": v, "kind": "distributional", "max_distance": 0.2, "prompt_version": v} for v in versions]
    results = simulate(settings_for(*contracts), Dataset(tables), runs=1)["results"]
    errors = [(data.machine != data.truth).mean() for data in versions.values()]
    assert [row["true_distance"] for row in results] == pytest.approx(errors)


def test_the_first_run_asks_for_what_a_study_asks_for():
    data = dataset(llm=DATA)
    queue = Replay(data.checked(settings_for(ACCURACY, RATES)), data).build()
    study = Study(synthetic.predictions(DATA), [ACCURACY, RATES])
    assert {request.item_id for request in queue} == {row["item_id"] for row in study.table("queue")}


def test_every_item_must_be_answered():
    answers = synthetic.answers(DATA, DATA.item_id[1:], annotator_id="a", is_blind=True)
    tables = InputTables().adding(predictions=synthetic.predictions(DATA), human_labels=answers)
    with pytest.raises(InputError, match="lack item 'i0'"):
        simulate(settings_for(RATES), Dataset(tables), runs=1)
