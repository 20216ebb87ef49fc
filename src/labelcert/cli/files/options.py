"""The options by which `init` and `simulate` are told how to read predictions."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import click
import yaml

from labelcert.errors import InputError


@dataclass(frozen=True)
class PredictionOptions:
    columns: Sequence[str] = ()
    cutoff: float | None = None
    score_labels: tuple[str, str] | None = None
    confidence_order: str | None = None
    declare: str | None = None

    @property
    def order(self) -> list[str]:
        return [word.strip().lower() for word in self.confidence_order.split(",")] if self.confidence_order else []

    @property
    def declared(self) -> dict[str, Any]:
        """An entry of `labelcert_tasks`. Every value is read as text, so `yes` needs no quotes."""
        try:
            entry = yaml.load(self.declare or "{}", yaml.BaseLoader)
        except yaml.YAMLError:
            entry = None
        if not isinstance(entry, dict):
            raise InputError(f"--declare is {self.declare!r}; write it like '{{labels: [spam, ham]}}'")
        return entry


_OPTIONS = (
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME=YOURS",
        help="Your name for a column: label=guess. A probability named as score gives the label and the confidence.",
    ),
    click.option("--cutoff", type=click.FloatRange(0, 1), help="The least score of the upper label.  [default: 0.5]"),
    click.option("--score-labels", nargs=2, metavar="BELOW ABOVE", help="The labels on each side of the cut-off."),
    click.option("--confidence-order", metavar="WORDS", help="Confidences in words, the surest last: low,medium,high."),
    click.option("--declare", metavar="YAML", help="Each task's settings, such as '{labels: [spam, ham]}'."),
)


def prediction_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options. The command gets them as `reading`."""

    @functools.wraps(command)
    def with_reading(**values: Any) -> Any:
        given = {field.name: values.pop(field.name) for field in fields(PredictionOptions)}
        return command(reading=PredictionOptions(**given), **values)

    for option in reversed(_OPTIONS):
        option(with_reading)
    return with_reading
