"""What all contracts share, and every question that the engine puts to one."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np
from pydantic import model_validator

from labelcert.checks import Checked, Flag, Share, Text, Texts, Whole, share, whole
from labelcert.contracts.census import Measures, PlayedTest
from labelcert.contracts.labeller import Labeller
from labelcert.contracts.outcome import Evidence, Meaning, Outcome, Parameters, RecordedTest, Row, TierOutcome
from labelcert.errors import InputError
from labelcert.stats.frame import MAX_ANSWERS, Bools, Cells, Floats, Ints, Sample, sampling_fraction

Kind = TypeVar("Kind", bound="Contract")

TableRows = Callable[[RecordedTest], list[Row]]
"""One test's rows in a result table, without the columns contract_id, task, period and source."""

_OUTSIDE_THE_TEST = frozenset(
    (
        "id",
        "source",
        "task",
        "frame",
        "model_version",
        "prompt_version",
        "reuse_sample",
        "since",
        "segment_by",
        "weight",
        "helpers",
    )
)
"""The settings that name a contract or choose its frames."""


class Contract(Checked):
    """One entry of `labelcert_contracts`. docs/settings.md explains each key.

    A kind is a subclass. It adds its settings as fields, and overrides what differs from these defaults, which are
    those of a test on a uniform sample of fixed size.
    """

    id: Text
    kind: str
    source: Texts = ()
    task: Text | None = None
    confidence: Share = share(0.9, example=0.9)
    frame: Text = "1"
    sample: Literal["queue", "external"] = "queue"
    model_version: Text | None = None
    prompt_version: Text | None = None
    reuse_sample: Flag = False
    since: Text | None = None
    annotators_per_item: Whole = whole(1, 1, 25)
    sample_size: Whole | None = whole(None, 1, MAX_ANSWERS)

    by_period = ("frame",)

    question: ClassVar[str]
    """What the kind finds out, as a heading."""
    tables: ClassVar[Mapping[str, TableRows]] = {}
    """The kind's own result tables, by name without the prefix."""
    targets: ClassVar[tuple[str, ...]] = ()
    """The kind's settings that do not bear on which items a fixed sample holds."""
    min_annotators_per_item: ClassVar[int] = 1
    keeps_labels: ClassVar[bool] = False
    """Whether a certificate hands machine labels over. Only then can the contract be a cascade."""
    pays_for_looks: ClassVar[bool] = True
    """Whether each further chance to pass gets a smaller level."""
    reads_single_answers: ClassVar[bool] = True
    """Whether it needs all of an item's answers, and not only their majority."""
    reads_late_answers: ClassVar[bool] = True
    """Whether an answer counts if it makes up for a skip after the item was closed."""
    reads_probabilities: ClassVar[bool] = False
    takes_unequal_probabilities: ClassVar[bool] = False
    """Whether an external sample may have drawn some items with a greater chance than others."""
    counts_known_items: ClassVar[bool] = False
    """Whether the answers of `known_cells` count in full. Otherwise their items are left out of the test."""
    states_confidence: ClassVar[bool] = True
    """Whether `confidence` is the confidence of its result, and so is shown on the certificate."""
    speaks_for_period: ClassVar[bool] = False
    """Whether its result is read as that of the whole period, and so is stale where late items cannot join it."""
    samples_whole_frame: ClassVar[bool] = True
    """Whether its sample stands for all the frame's items, so that the tables on agreement and calibration apply."""

    # Settings

    @model_validator(mode="after")
    def _check(self) -> "Contract":
        if conflict := self.conflict():
            raise InputError(conflict)
        return self

    def conflict(self) -> str | None:
        """Why the settings do not fit together, if they do not."""
        if len(self.source) > 1 and not (self.keeps_labels or self.first_stage_size):
            return f"source is a list, but {self.kind} takes one source; give one, or use `kind: compare`"
        if len(self.source) > 1 and self.is_external:
            return "each of several sources needs a fresh sample; remove `sample: external` or give one source"
        if len(self.source) > 1 and (self.model_version or self.prompt_version):
            return "several sources cannot pin versions; keep one version of each source in the predictions"
        if self.sample_size and (self.is_sequential or self.is_external):
            return "sample_size applies only to a fixed sample that the queue draws; remove it, or set labelcert_budget"
        if self.annotators_per_item < (least := self.min_annotators_per_item):
            return f"annotators_per_item is {self.annotators_per_item}; {self.kind} needs at least {least}"
        return None

    def changed(self: Kind, **settings: Any) -> Kind:
        return self.model_copy(update=settings)

    def resolved(self, task: str, source: tuple[str, ...], rename: Callable[[str], str]) -> "Contract":
        """The contract with its task and source filled in. `rename` applies the task's aliases to a label."""
        return self.changed(task=task, source=source)

    @property
    def is_external(self) -> bool:
        return self.sample == "external"

    @property
    def is_sequential(self) -> bool:
        """Whether the test reads answers as they come, so that more of them cost no look."""
        return False

    @property
    def grows(self) -> bool:
        """Whether its frames take in late items and further versions. An external sample could not have drawn them."""
        return not self.is_external and len(self.source) <= 1

    @property
    def span(self) -> float:
        """How many periods a result covers."""
        return 1

    @property
    def pools_window(self) -> bool:
        """A sequential test draws one sample from a whole window. For others, `over_window` joins the periods'."""
        return self.is_sequential and self.span > 1

    @property
    def missing_share(self) -> float:
        """The share of the requests that may be written off."""
        return 0

    @property
    def named_labels(self) -> tuple[str, ...]:
        """The labels that results put first."""
        return ()

    @property
    def scores(self) -> tuple[float, float] | None:
        """Where labels are numbers, the least and the greatest that are allowed."""
        return None

    @property
    def item_columns(self) -> tuple[tuple[str, ...], str | None]:
        """The columns of the items table that are frozen with the frame: those of the segment, and the weight."""
        return (), None

    @property
    def splits_ties(self) -> bool:
        """Whether its frames are cut finely, and through the items that share a confidence."""
        return False

    @property
    def other_sources(self) -> tuple[str, ...]:
        """Those whose labels are frozen with its frames, as votes. A kind that has some keeps them in `helpers`."""
        return ()

    @property
    def compared_with(self) -> tuple[Labeller, ...]:
        """The same for labellers that are themselves under test. A kind that has some keeps them in `rivals`."""
        return ()

    @property
    def labellers(self) -> tuple[Labeller, ...]:
        """The source of a comparison, and its rivals."""
        return (Labeller("".join(self.source), self.model_version, self.prompt_version), *self.compared_with)

    @property
    def source_names(self) -> str | None:
        """As its certificates name them."""
        return (
            ", ".join(dict.fromkeys([*self.source, *filter(None, (each.source for each in self.compared_with))]))
            or None
        )

    def as_first_stage(self) -> "Contract":
        """Without the settings that bear only on people's answers, so that to change those draws no new first stage."""
        return self

    @property
    def first_stage_size(self) -> int:
        """Where the first source only draws a sample for the second to label: its size. `evaluate` draws it."""
        return 0

    @property
    def tested_tiers(self) -> int:
        """How many of its sources people's answers test."""
        return max(len(self.source), 1) if self.keeps_labels else 1

    # The test's key

    def test_settings(self) -> dict[str, Any]:
        """The settings that bear on the test. To change one is a new chance to pass."""
        return {name: value for name, value in self if name not in _OUTSIDE_THE_TEST}

    def draws_like(self) -> object:
        """Equal for contracts that draw the same items, and so share one part of the budget."""
        if self.is_sequential:
            return "sequential"
        return tuple(pair for pair in self if pair[0] not in ("id", "confidence", "since", "frame", *self.targets))

    # The sample

    def planned_size(self, part: int, affordable: int, begun: int, *, is_purged: bool) -> int:
        """How many items a fixed sample may read.

        `part` is its part of the budget and `affordable` the whole, both in items. `begun` is the largest size at
        which it has spent a look.
        """
        return self.sample_size or begun or part

    def sampling_fractions(self, cells: Cells, sample_size: int) -> Floats:
        """The share of the order that the pool must hold of each cell."""
        return np.full(len(cells.items), 1.0 if self.is_external else sampling_fraction(sample_size, cells.size))

    def sampled_rows(self, evidence: Evidence, sample_size: int) -> Ints:
        """The pool rows that the sample holds, or for a sequential test those that it may come to hold."""
        return np.arange(len(evidence.pool))

    def known_cells(self, cells: Cells) -> Bools:
        """The cells whose answers predate the sample, where the kind treats them apart."""
        return np.zeros(len(cells.items), dtype=bool)

    def eligible_cells(self, cells: Cells) -> Bools:
        """The cells that bear on the result, which an external sample must therefore have drawn from."""
        return np.asarray(cells.weight > 0)

    # Looks

    def can_start(self, evidence: Evidence) -> bool:
        """A fixed test of an external sample has no size, and so no look, until there is a sample to test."""
        return self.is_sequential or not self.is_external or len(evidence.pool) > 0

    def design_of_look(self, evidence: Evidence, planned: int, earlier: str | None) -> str | None:
        """What a test fixes before its first answer, beyond its settings. Its look stores this.

        `planned` is its part of the budget, in items. `earlier` is the design of the contract's first look in the same
        order, if this is a later one.
        """
        return None

    def checkpoint(self, evidence: Evidence, planned: int, begun: int) -> int:
        """The size that a look is spent on, or 0 where more answers cost no look."""
        return len(evidence.answers.row) if self.is_external else begun or self.sample_size or planned

    def next_checkpoint(self, evidence: Evidence, outcome: Outcome, checkpoint: int, planned: int) -> int | None:
        """The larger size that an insufficient test moves on to by itself, at a new look."""
        return None

    def tested_size(self, evidence: Evidence, checkpoint: int, planned: int) -> int:
        """`Parameters.sample_size` at a checkpoint."""
        return len(evidence.pool) if self.is_external else checkpoint or planned

    # Evaluation

    @abstractmethod
    def evaluate(self, evidence: Evidence, parameters: Parameters) -> Outcome:
        """The contract's state on one frame."""

    def combine(self, tiers: Sequence[TierOutcome]) -> Outcome:
        """The contract's state on a period. Of a rate's two stages, the last has the result."""
        return tiers[-1].outcome

    def over_window(self, test: RecordedTest, outcome: Outcome) -> Outcome:
        """The contract's state on a period with `test.window`, where `outcome` is that on the period alone."""
        return outcome

    @abstractmethod
    def measures(self, played: PlayedTest) -> Measures:
        """How a simulated result compares with the truth."""

    # Wording

    def notes(self, evidence: Evidence, sample: Sample) -> list[str]:
        """Sentences that end the reason."""
        return []

    def awaited_budget(self, checkpoint: int, budget: int) -> str | None:
        """For an insufficient test that asks for nothing, a sentence on the budget that it waits for."""
        return None

    def budget_hint(self, checkpoint: int) -> str:
        """The words that follow the advice to raise the budget."""
        return ""

    def certificate_columns(self) -> Row:
        """Its values of `error` and `method` in labelcert_certificates."""
        return {"error": None, "method": None}

    @abstractmethod
    def method_in_words(self) -> str:
        """One or two sentences for a methods paragraph."""

    def meaning(self, certificate: Row) -> Meaning:
        """`certificate` is a met row of labelcert_certificates, with its rows in each of `tables`."""
        return Meaning("The contract is met.", [])

    def facts(self, rows: Mapping[str, list[Row]]) -> list[tuple[str, str]]:
        """Named figures for the certificate page, from the period's rows in each of `tables`."""
        return []
