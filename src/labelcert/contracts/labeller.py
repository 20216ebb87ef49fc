"""A source, or one version of it."""

from typing import Any, NamedTuple

from labelcert.words import with_versions


class Labeller(NamedTuple):
    """A version of None stands for whichever the predictions have. A comparison's frames store their rivals so."""

    source: str | None
    model_version: str | None = None
    prompt_version: str | None = None
    rows: int = 0
    """How many predictions it had when it was frozen."""
    tally: str = ""
    """A digest of how many of those had each label, and of the first id with each."""

    def covers(self, other: Any) -> bool:
        """Whether it stands for another labeller, or for that of a frame or of some predictions."""
        return (
            self.source in (None, other.source)
            and self.model_version in (None, other.model_version)
            and self.prompt_version in (None, other.prompt_version)
        )

    @property
    def name(self) -> str:
        return with_versions(self.source or "", [(self.model_version, self.prompt_version)])
