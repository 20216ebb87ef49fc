"""The evidence of several parts or periods as that of one frame."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from labelcert.contracts.outcome import Evidence
from labelcert.stats.frame import Answered, Answers, Cells, Pool
from labelcert.stats.union import joined_names, recoding
from labelcert.vocabulary import label_key


def joined_evidence(cells: Cells, parts: Sequence[Evidence]) -> Evidence:
    """`cells` are the parts' own, joined. The pool has each part's rows in turn."""
    labels = joined_names([part.pool.labels for part in parts], label_key, first=cells.labels)
    codes = [recoding(part.pool.labels, labels, label_key) for part in parts]
    first_cell, first_row = np.cumsum([(0, 0), *((len(part.cells.items), len(part.pool)) for part in parts)], axis=0).T
    pools, answers = [part.pool for part in parts], [part.answers for part in parts]
    pool = Pool(
        labels,
        **_stacked(
            pools,
            labels=None,
            cell=[each.cell + first for each, first in zip(pools, first_cell, strict=False)],
            human=[code[each.human] for each, code in zip(pools, codes, strict=True)],
        ),
    )
    given = _stacked(
        answers,
        row=[each.row + first for each, first in zip(answers, first_row, strict=False)],
        label=[code[each.label] for each, code in zip(answers, codes, strict=True)],
    )
    answered = [part.answered or Answered(*np.zeros((4, len(part.cells.items)))) for part in parts]
    is_tallied = any(part.answered for part in parts)
    return Evidence(cells, pool, Answers(**given), Answered(**_stacked(answered)) if is_tallied else None)


def _stacked(records: Sequence[Any], **instead: Sequence[Any] | None) -> dict[str, Any]:
    """Each field's arrays end to end. `instead` has other arrays for a field, or None to leave it out."""
    names = [each.name for each in fields(records[0]) if instead.get(each.name, ()) is not None]
    return {name: np.concatenate(instead.get(name) or [getattr(each, name) for each in records]) for name in names}
