"""The geometry of the page's plots. page.html draws them as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

WIDTH, HEIGHT = 480, 250
LEFT, RIGHT, TOP, BOTTOM = 52, 448, 14, 204


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    style: str
    title: str
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Chart:
    """Everything is in the data's units. `x` and `y` turn those into pixels."""

    title: str
    caption: str
    legend: dict[str, str]
    """The meaning of each style of mark."""
    x_title: str
    x_range: tuple[float, float]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    marks: list[Mark]
    joined: Sequence[str] = ()
    """The styles whose marks a line joins."""
    y_rules: list[tuple[float, str]] = field(default_factory=list)
    x_rules: list[tuple[float, str]] = field(default_factory=list)
    gaps: list[tuple[float, str]] = field(default_factory=list)
    """The places that lack a result, each with a title."""

    def lines(self, style: str) -> list[list[Mark]]:
        """The runs of marks in neighbouring places. No line crosses a place without a mark."""
        runs: list[list[Mark]] = []
        for mark in self.marks:
            if mark.style == style:
                if not runs or mark.x != runs[-1][-1].x + 1:
                    runs.append([])
                runs[-1].append(mark)
        return runs

    def x(self, value: float) -> float:
        least, most = self.x_range
        return round(LEFT + (RIGHT - LEFT) * (value - least) / (most - least), 1)

    def y(self, value: float) -> float:
        least, most = self.y_ticks[0][0], self.y_ticks[-1][0]
        return round(BOTTOM - (BOTTOM - TOP) * (value - least) / (most - least), 1)


def ticks(values: Sequence[float], is_share: bool = True) -> list[tuple[float, str]]:
    """About five round values that span the given ones."""
    least, most = min(values), max(values)
    if most - least < 0.01:
        least, most = (most - 0.01, most) if most >= 0.01 else (least, least + 0.01)
    power = 10 ** math.floor(math.log10((most - least) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if 5 * power * factor >= most - least - 1e-12)
    steps = range(math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9) + 1)
    return [(step * n, f"{100 * step * n:.6g}%" if is_share else f"{step * n:.6g}") for n in steps]


def category_ticks(names: Sequence[str], most: int) -> list[tuple[float, str]]:
    """At most `most` of the names, the last among them, each cut to its room."""
    every = math.ceil(len(names) / most)
    room = 56 * every // len(names)
    kept = list(enumerate(names))[::-every][::-1]
    return [(place, name if len(name) <= room else name[: room - 1] + "…") for place, name in kept]
