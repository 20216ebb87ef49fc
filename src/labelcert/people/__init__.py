"""The model against people, and the people against each other."""

from labelcert.people.agreement_measures import agreement, disagreement_note
from labelcert.people.alt_test_contract import alt_test, alt_test_is_ready
from labelcert.people.anchoring_rates import anchoring
from labelcert.people.annotator_checks import annotators
from labelcert.people.calibration_measures import calibration
from labelcert.people.confusion_counts import confusion
from labelcert.people.distributional_contract import distributional
from labelcert.people.fixed_sample import reach

__all__ = [
    "agreement",
    "alt_test",
    "alt_test_is_ready",
    "anchoring",
    "annotators",
    "calibration",
    "confusion",
    "disagreement_note",
    "distributional",
    "reach",
]
