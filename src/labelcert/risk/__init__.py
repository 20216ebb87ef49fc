"""Selective risk: which machine labels may be kept. docs/methods/selective-risk.md gives the method."""

from labelcert.risk.certificate import RiskOutcome
from labelcert.risk.evaluation import evaluate
from labelcert.risk.ladder import known_cells, reach
from labelcert.risk.precedent import Precedent

__all__ = ["Precedent", "RiskOutcome", "evaluate", "known_cells", "reach"]
