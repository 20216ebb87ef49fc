"""Corrected rates (`kind: ppi`). docs/methods/rates.md gives the method."""

from labelcert.rates.change import changes
from labelcert.rates.design import known_cells, reach
from labelcert.rates.evaluation import RateOutcome, evaluate

__all__ = ["RateOutcome", "changes", "evaluate", "known_cells", "reach"]
