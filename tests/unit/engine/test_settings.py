from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labelcert.contracts.rate import Rate
from labelcert.engine.keys import digest, key_of_test, period_order, random_number
from labelcert.engine.periods import future_periods, is_future
from labelcert.engine.settings import parse_settings
from labelcert.errors import InputError
from labelcert.vocabulary import label_key

RISK = {"id": "a", "kind": "selective_risk", "error": 0.1}
RATE = {"id": "a", "kind": "ppi"}


@pytest.mark.parametrize(
    ("contract", "message"),
    [
        (RISK | {"eror": 0.1}, "contract 'a': unknown key 'eror'; did you mean 'error'"),
        (RISK | {"kind": "selective-risk"}, "kind is 'selective-risk'; did you mean 'selective_risk'"),
        (RISK | {"confidence": 95}, "confidence is 95; give a share such as 0.95"),
        (RISK | {"error": None}, "error is missing"),
        (RISK | {"error": True}, "give a share"),
        (RISK | {"method": "spilt"}, "did you mean 'split'"),
        (RISK | {"sample_size": 100}, "only to a fixed sample"),
        (RISK | {"source": ["x", "y"], "sample": "external"}, "each of several sources needs a fresh sample"),
        (RISK | {"scope": "dataset", "window": 3}, "remove per_class, window and method"),
        (RATE | {"error": 0.1}, "unknown key 'error'"),
        (RATE | {"score_range": [5, 1]}, r"such as \[1, 5\]"),
        (RATE | {"source": ["x", "y"]}, "and a machine_budget"),
        (RATE | {"source": "x", "machine_budget": 100}, r"takes `source: \[cheap, costly\]`"),
        (RATE | {"source": "x", "helpers": ["y", "x"]}, "names the source itself"),
        (RATE | {"helpers": "y", "sample": "external"}, "only shape a stratified sample"),
        (RATE | {"max_width": 5}, "give a share such as 0.05"),
        ({"id": "a", "kind": "alt_test", "source": ["x", "y"]}, "alt_test takes one source"),
        ({"id": "a", "kind": "alt_test", "fdr": 0.2}, "may only be stricter"),
        ({"id": "a", "kind": "distributional"}, "max_distance is missing"),
        ({"kind": "ppi"}, "has no id"),
    ],
)
def test_a_bad_contract_is_named_with_a_hint(contract, message):
    with pytest.raises(InputError, match=message):
        parse_settings({"labelcert_contracts": [contract]})


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"labelcert_contracts": None}, "must list from 1"),
        ({"labelcert_contracts": [RISK, RISK]}, "give each its own id"),
        ({"labelcert_budget": 10**6}, "from 0 to 100,000"),
        ({"labelcert_queue_columns": ["text", "Confidence"]}, "may tell annotators"),
    ],
)
def test_a_bad_var_is_named_with_a_hint(variables, message):
    with pytest.raises(InputError, match=message):
        parse_settings({"labelcert_contracts": [RISK]} | variables)


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4), st.lists, max_leaves=3
)


@settings(derandomize=True, max_examples=300)
@given(st.sampled_from(["kind", "source", "error", "frame", "method", "since", "per_class", "sample_size"]), VALUES)
def test_any_value_is_taken_or_refused_in_plain_words(key, value):
    try:
        (contract,) = parse_settings({"labelcert_contracts": [RISK | {key: value}]}).contracts
    except InputError as error:
        assert "contract 'a'" in str(error)
    else:
        assert 0 < contract.error < 1 and hash(contract)


@settings(derandomize=True)
@given(st.text(), st.integers(-1000, 1000))
def test_label_keys_ignore_case_padding_and_a_decimal_point(text, number):
    assert label_key(f" {text}\t") == label_key(text) == label_key(label_key(text))
    assert label_key(f"{number}.00") == label_key(str(number)) == str(number)


def test_periods_sort_as_people_count():
    assert sorted(["w10", "w9", "w1"], key=period_order) == ["w1", "w9", "w10"]
    assert sorted(["2026-10-01", "2026-9-30", "2027-01-01"], key=period_order)[0] == "2026-9-30"


@pytest.mark.parametrize(
    ("periods", "expected"),
    [
        (
            "2099-01-01 9999-12-31 2027-03-12 2027-12 2027/4/1 20270401 209901 2027-W12 2029-Q1 2099-01-01T00:00:00",
            True,
        ),
        ("2027-03-11 2027-03 2027-10 2026-12-31 20270310 2027-W10 2026-52 2028-Q1 all w9 2099 123456789 9999", False),
    ],
)
def test_a_period_is_in_the_future_only_if_it_reads_as_a_later_date(periods, expected):
    assert {period for period in periods.split() if is_future(period, date(2027, 3, 10)) != expected} == set()


def test_periods_that_all_seem_to_lie_ahead_are_of_another_calendar():
    assert future_periods({"2569-12-01", "2570-01-01"}, date(2027, 3, 10)) == set()
    assert future_periods({"2027-01-01", "2570-01-01"}, date(2027, 3, 10)) == {"2570-01-01"}


def test_format_1_keeps_its_order_and_its_keys():
    """Stored samples and looks rest on these values. Changing one needs a new format and a migration."""
    (contract,) = parse_settings({"labelcert_contracts": [RISK]}).contracts
    assert random_number("salt", "007") == 0xC6F91900C10FF
    assert digest("labelcert", "default", "all", [("llm", "m1", "v3")], 0, None) == "be45ea443ef0d"
    assert key_of_test(contract, 1, (), {}) == "129b8d5db9365"


def test_a_new_setting_changes_a_key_only_where_it_is_used():
    class Later(Rate):
        later: int = 1

    before, unused, used = (
        key_of_test(contract, 1, (), {}) for contract in (Rate(id="a"), Later(id="b"), Later(id="a", later=2))
    )
    assert before == unused != used
