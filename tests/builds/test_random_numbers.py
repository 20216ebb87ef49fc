"""A build that freezes a frame first proves that the warehouse's random numbers are Python's."""

from unittest import mock

from harness import synthetic
from harness.project import LEDGERS
from harness.synthetic import RATES

from dbt_labelcert.bridge import Bridge
from labelcert.engine.keys import random_number

PREDICTIONS = synthetic.predictions(synthetic.labelled(30))
WITHOUT_ACCENTS = """
{% macro duckdb___md5_bits(text) %}{{ labelcert.default___md5_bits('strip_accents(' ~ text ~ ')') }}{% endmacro %}
"""


def test_other_random_numbers_stop_a_build_before_anything_is_frozen(new_project):
    project = new_project("duckdb").load("predictions", PREDICTIONS).set(contracts=[RATES])
    project.add_answers([{"item_id": "i1", "label": "pos"}]).macros = WITHOUT_ACCENTS
    found, expected = (random_number("salt", item) for item in ("cafe", "café"))
    assert f"the id 'café' the random number {found}, but Python gives it {expected}" in project.refusal()
    assert project.relations().keys() & LEDGERS == set()


def test_a_rebuild_that_freezes_nothing_does_not_check_again(project):
    project.load("predictions", PREDICTIONS).set(contracts=[RATES])
    for checks in (1, 0):
        with mock.patch.object(Bridge, "fetch", autospec=True, side_effect=Bridge.fetch) as fetch:
            project.build()
        assert sum("other random numbers" in call.args[1] for call in fetch.call_args_list) == checks
