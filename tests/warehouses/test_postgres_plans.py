"""Postgres takes quadratic time over some joins, unless it is kept from nested loops."""

import pytest
from harness import synthetic
from harness.synthetic import RATES

MODELS = {"labelcert_int_answers", "labelcert_ledger_frame_items", "labelcert_sample"}
NOTE = "insert into {{ target.schema }}.seen select '{{ this.name }}' where current_setting('enable_nestloop') = 'off'"


def test_the_settings_last_until_each_model_is_written_and_no_longer(project):
    if project.warehouse.name != "postgres":
        pytest.skip("give --warehouse postgres")
    project.warehouse.load("seen", [], {"model": str})
    project.config = {"models": {"labelcert": {"+post-hook": NOTE}}}
    project.load("predictions", synthetic.predictions(synthetic.labelled(30))).set(contracts=[RATES]).build()
    assert {row["model"] for row in project.warehouse.rows("select model from seen")} == MODELS
