"""Stand-ins for the package's macros, under which sqlfluff renders the branches that only a running build takes.

sqlfluff reports on a model's own text, so a stand-in only has to give SQL of the right kind.
"""

import re

_FRAMES = [
    {"frame_id": 1, "cutoff": 1, "attributes": "{}", "parent_key": key, "part_count": 1} for key in (None, "key")
]
_COLUMNS = {name: {"name": name, "type": "text"} for name in ("item_id", "task", "period", "body")}
_QUERIES = "_distinct_predictions_of _escalated _left_over _no_rows _unrecorded _values _with_attributes _with_votes"
_QUERIES += " _not_yet_frozen _uncompared _with_earlier_answers"
_EXPRESSIONS = "_as_number _as_text _fingerprint _is_kept _is_left_out _is_one_of _random_number _task_of"
_CHECKS = "_check_inputs _check_materializations _check_random_numbers _open_ledgers _refuse_any"
_CHECKS += " _apply_planner_settings"
_RESULTS = {
    **dict.fromkeys(_QUERIES.split(), "select 1 as found"),
    **dict.fromkeys(_EXPRESSIONS.split(), "true"),
    **dict.fromkeys(_CHECKS.split()),
    **dict.fromkeys(("_find", "_input", "_last_build", "_ledger"), "relation"),
    **dict.fromkeys(("_frames_to_copy", "_new_frames", "_rows"), _FRAMES),
    "_cell_of": "1 as band",
    "_column_types": {"task": "text"},
    "_columns": _COLUMNS,
    "_item_keys": dict.fromkeys(("item_id", "task"), "true"),
    "_is_running": True,
    "_python": {"literal": repr, "rows": lambda sql: []},
    "_queue_columns": (["body"], _COLUMNS),
    "_settings": {"closed_before": "2026"},
    "_skip_unless": "",
    "_type": "text",
}

labelcert = {name: lambda *arguments, result=result: result for name, result in _RESULTS.items()}
modules = {"re": re}
model = {"name": "model"}


def fromjson(text):
    return {}
