"""The settings of contracts that report period after period."""

import math
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from labelcert.checks import Share
from labelcert.contracts.base import Contract
from labelcert.errors import InputError
from labelcert.words import counted, percent

MAX_MISSING = 0.5


def _periods(value: Any) -> Any:
    if value != "all" and not (str(value).isdecimal() and int(value) > 0):
        raise InputError("give a number of periods, such as 30, or all")
    return value


class OngoingContract(Contract):
    window: Annotated[int | Literal["all"], BeforeValidator(_periods)] = 1
    max_missing: Share = Field(0.0, ge=0, le=MAX_MISSING, description=f"give a share up to {MAX_MISSING}, such as 0.05")

    def conflict(self) -> str | None:
        if self.is_external and self.max_missing:
            return "max_missing is a share of the queue's requests; remove it, or remove `sample: external`"
        return super().conflict()

    @property
    def span(self) -> float:
        return math.inf if self.window == "all" else self.window

    @property
    def missing_share(self) -> float:
        return self.max_missing

    def missing_assumption(self, missing: int) -> str:
        """The sentence that ends a statement which leaves out `missing` requests."""
        if not self.max_missing:
            return ""
        return (
            f" This assumes that up to {percent(self.max_missing)} of the requests go unanswered for reasons unrelated "
            f"to the answer, and leaves out {counted(missing, 'unanswered one')}."
        )
