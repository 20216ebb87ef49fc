"""One call for a random sample that has already been drawn and answered."""

import warnings
from typing import Any

from labelcert.engine.settings import Settings
from labelcert.errors import InputError
from labelcert.memory.columns import Columns
from labelcert.memory.inputs import TABLES
from labelcert.study import Study
from labelcert.words import counted

_NO_SECOND_CALL = "To go on with more answers or another target, use a Study, which counts every try."


def estimate_rates(predictions: Any, answers: Any, *, table: str = "prevalence", **settings: Any) -> Any:
    """How common each label is, with intervals: the table `prevalence`, or the one that `table` names.

    `answers` must be a random sample of the predictions' items. The other keywords are the keys of a `ppi` contract,
    such as `confidence` and `segment_by`, and those of `Study`. Segments and weights come from the predictions unless
    `items` is given.
    """
    return _result({"id": "rates", "kind": "ppi"}, predictions, answers, table, settings)


def certify(predictions: Any, answers: Any, error: float = 0.1, *, table: str = "certificates", **settings: Any) -> Any:
    """Which machine labels may be kept: the table `certificates`, or the one that `table` names, such as `labels`.

    `answers` must be a random sample of the predictions' items. The other keywords are the keys of a `selective_risk`
    contract and those of `Study`. Each call is a first look, so to add answers or try other targets, use a `Study`.
    """
    return _result({"id": "accuracy", "kind": "selective_risk", "error": error}, predictions, answers, table, settings)


def _result(contract: dict[str, Any], predictions: Any, answers: Any, table: str, settings: dict[str, Any]) -> Any:
    names = {*TABLES, *Settings.model_fields} - {"contracts", "human_labels"}
    own = {name: settings.pop(name) for name in names & settings.keys()}
    machine = Columns("labelcert_predictions", predictions).with_default("source", "model")
    people = Columns("labelcert_human_labels", answers).with_default("annotator_id", "annotator")
    defaults = {"items": machine, "human_labels": people, "periods_complete": True}
    study = Study(machine, [contract | {"sample": "external"} | settings], **defaults | own)
    if strays := sorted(set(filter(None, people.texts("item_id"))).difference(machine.texts("item_id"))):
        raise InputError(
            f"the predictions lack {counted(len(strays), 'answered item')}, such as '{strays[0]}', and the rest may be "
            "no random sample; mend the ids, or leave out the answers to other items"
        )
    certificates = Columns("labelcert_certificates", study.table("certificates"))
    for period, status, reason in zip(*map(certificates.texts, ("period", "status", "reason")), strict=True):
        if status != "met":
            warnings.warn(f"labelcert: period {period} is {status}. {reason} {_NO_SECOND_CALL}", stacklevel=3)
    return study.table(table)
