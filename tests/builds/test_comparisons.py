"""Comparisons, differences and versions: a build gives a study's tables."""

import pytest
from harness import synthetic
from harness.synthetic import RATES

CONTRACTS = [
    {"id": "judges", "kind": "compare", "source": ["llm", "it's", "third"], "prompt_version": ["v1", None, None]},
    RATES | {"source": "llm", "prompt_version": "v1", "segment_by": "side"},
]
PROMPTS = {"id": "prompts", "kind": "compare", "source": "llm", "prompt_version": ["v3", "v1"]}


@pytest.mark.slow
@pytest.mark.postgres
def test_a_study_and_a_build_agree(twins):
    """One rival abstains, lacks items, repeats some with two labels, and has twenty labels of its own."""
    llm = synthetic.labelled(900)
    rival, third, draft, last = (synthetic.labelled(900, lambda _: 0.2, seed, truth=llm.truth) for seed in range(1, 5))
    own = synthetic.predictions(rival, source="it's", prompt_version=None)
    for number in range(60):
        own[number] |= {"label": f"rare {number // 2}" if number < 40 else None}
    rows = synthetic.predictions(llm, prompt_version="v1") + own[:850] + [row | {"label": "x"} for row in own[100:105]]
    rows += synthetic.predictions(third, source="third", prompt_version=None)
    truth = synthetic.truth_of(llm) | dict.fromkeys(llm.item_id[::40], "")
    twins.set(contracts=CONTRACTS, budget=300, queue_size=300)
    twins.load("items", [{"item_id": item, "side": f"s'{number % 2}"} for number, item in enumerate(truth)])
    twins.load("predictions", rows + synthetic.predictions(draft, prompt_version="it's v2")[:400])
    twins.add_answers([{"item_id": "i7", "label": truth["i7"], "is_blind": False}]).build()
    twins.answer(twins.table("queue"), truth).load(
        "predictions", rows + synthetic.predictions(last, prompt_version="v3")
    )
    twins.set(contracts=[*CONTRACTS, PROMPTS], budget=450).build()

    assert {row["prompt_version"] for row in twins.table("versions", is_current=False)} == {"it's v2"}
    assert len(twins.table("differences", label="pos", status="met")) == 2
    assert [row["items"] for row in twins.table("comparisons", contract_id="judges", status="met")] == [845, 900]
    (row,) = twins.play(truth).table("comparisons", contract_id="prompts")
    assert row["upper_bound"] < 0 and row["source"] == "llm (prompt v3)"
