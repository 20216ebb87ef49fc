"""A chart, drawn by matplotlib as SVG that can stand inside the page."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

_COLOURS = {
    f"#00000{number}": name for number, name in enumerate(("grey", "blue", "orange", "green", "red", "line"), 1)
}
"""Stand-ins for the variables of page.css, which follow the reader's colour scheme."""

_GREY, _BLUE, _ORANGE, _GREEN, _RED, _LINE = _COLOURS
_MARKERS: dict[str, dict[str, Any]] = {
    "found": {"marker": "o", "color": _BLUE, "markersize": 4.5},
    "machine": {"marker": "D", "color": _ORANGE, "markersize": 4.5},
    "gap": {"marker": "s", "color": _GREY, "markersize": 10, "markeredgewidth": 0, "alpha": 0.14},
}
_SETTINGS = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 11,
    "axes.formatter.useoffset": False,
    "grid.color": _LINE,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _GREY),
}
_NAME_ROOM = 40
"""The characters that fit along the x axis."""


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    style: str
    title: str
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    legend: dict[str, str]
    """The meaning of each style of mark."""
    x_title: str
    marks: list[Mark]
    names: Sequence[str] = ()
    """The names of the places 0, 1, ... on the x axis. Without them, x is a share."""
    max_names: int = 6
    y_includes: Sequence[float] = ()
    y_is_share: bool = True
    joined: Sequence[str] = ()
    """The styles whose marks a line joins. No line crosses a place without a mark."""
    y_rules: Sequence[tuple[float, str]] = ()
    x_rules: Sequence[tuple[float, str]] = ()
    gaps: Sequence[tuple[float, str]] = ()
    """The places that lack a result, each with a title."""


def as_svg(chart: Chart, number: int) -> str:
    """`number` keeps the ids apart from those of the page's other charts."""
    text = io.StringIO()
    with style.context(["default", _SETTINGS, {"svg.hashsalt": str(number)}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")  # the browser draws the text
        figure(chart).savefig(text, format="svg", transparent=True, metadata={"Date": None})
    svg = ElementTree.fromstring(text.getvalue())
    titles = [mark.title for mark in chart.marks] + [title for _, title in chart.gaps]
    for element in list(svg.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
        if colours := element.get("style"):
            element.set("style", re.sub("|".join(_COLOURS), lambda found: f"var(--{_COLOURS[found[0]]})", colours))
        # A style element would apply to the whole page.
        element[:] = [child for child in element if not child.tag.endswith(("}style", "}metadata"))]
        if element.tag == "g":  # every chart gives its groups the same ids
            kind, has_class, place = element.attrib.pop("id", "").partition(":")
            if has_class:
                element.set("class", kind)
            if place:
                ElementTree.SubElement(element, "title").text = titles[int(place)]
    svg.attrib = {"class": "chart", "viewBox": svg.attrib["viewBox"], "role": "img", "aria-label": chart.title}
    return ElementTree.tostring(svg, encoding="unicode")


def figure(chart: Chart) -> Figure:
    """An artist's gid is its class in the SVG, a colon, and the index of its hover title if it has one."""
    drawing = Figure(figsize=(4.7, 3.1), layout="constrained")
    axes = drawing.add_subplot(xlabel=chart.x_title, frame_on=False, axisbelow=True)
    _scale(axes, chart)
    _draw_rules(axes, chart)
    for name in chart.joined:
        heights = {mark.x: mark.y for mark in chart.marks if mark.style == name}
        line = [heights.get(place, math.nan) for place in range(len(chart.names))]
        axes.plot(line, color=_MARKERS[name]["color"], alpha=0.5, linewidth=1, gid=f"{name}-line:")
    for index, mark in enumerate(chart.marks):
        if mark.interval:
            axes.plot([mark.x] * 2, mark.interval, "_-", color=_BLUE, markeredgewidth=1.5, clip_on=False)
        axes.plot(mark.x, mark.y, clip_on=False, gid=f"{mark.style}:{index}", **_MARKERS[mark.style])
    for index, (x, _) in enumerate(chart.gaps, start=len(chart.marks)):
        axes.axvspan(x - 0.5, x + 0.5, color=_GREY, alpha=0.14, linewidth=0, gid=f"gap:{index}")
    keys = [Line2D([], [], linestyle="", label=meaning, **_MARKERS[name]) for name, meaning in chart.legend.items()]
    spacing = {"borderaxespad": 0, "handlelength": 0.6, "columnspacing": 1.2}
    drawing.legend(handles=keys, loc="outside upper left", ncols=len(keys), frameon=False, **spacing)
    return drawing


def _scale(axes: Axes, chart: Chart) -> None:
    heights = [height for mark in chart.marks for height in (mark.y, *(mark.interval or ()))]
    y_ticks = _round_ticks([*heights, *chart.y_includes])
    axes.set(yticks=y_ticks, ylim=(y_ticks[0], y_ticks[-1]))
    if chart.y_is_share:
        axes.yaxis.set_major_formatter(_percent)
    if chart.names:
        every = math.ceil(len(chart.names) / chart.max_names)
        places = range(len(chart.names))[::-every][::-1]  # the last is always named
        room = min(_NAME_ROOM * every // len(chart.names), _NAME_ROOM // 3)
        axes.set_xticks(places, [_fitted(chart.names[place], room) for place in places])
        axes.set_xlim(-0.5, len(chart.names) - 0.5)
    else:
        x_ticks = _round_ticks([0, *(mark.x for mark in chart.marks)])
        axes.set(xticks=x_ticks, xlim=(0, x_ticks[-1]))
        axes.xaxis.set_major_formatter(_percent)
    axes.tick_params(length=0, pad=7)
    axes.grid(axis="y", clip_on=False)


def _draw_rules(axes: Axes, chart: Chart) -> None:
    for x, text in chart.x_rules:
        axes.axvspan(0, x, color=_GREEN, alpha=0.07, linewidth=0)
        axes.axvline(x, color=_GREEN, clip_on=False)
        middle = (x / 2, axes.get_ylim()[1])
        axes.annotate(text, middle, (0, -13), textcoords="offset points", ha="center", color=_GREEN, weight="bold")
    for y, text in chart.y_rules:
        axes.axhline(y, color=_RED, linestyle="--", linewidth=1)
        axes.annotate(text, (0, y), (6, 5), textcoords="offset points", color=_RED)


def _round_ticks(values: Sequence[float]) -> Sequence[float]:
    """They span the values, and at least one percentage point without falling below zero for it."""
    least, most = min(values), max(values)
    if most - least < 0.01:
        least, most = (most - 0.01, most) if most >= 0.01 else (least, least + 0.01)
    return MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(least, most)


def _percent(share: float, _: float) -> str:
    return f"{100 * share:.6g}%"


def _fitted(name: str, room: int) -> str:
    """On lines of at most `room` characters, with none that XML forbids. A name that is cut loses its middle."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    lines = textwrap.wrap(name, room)
    return "\n".join(lines if len(lines) <= 3 else [lines[0], "…", name[-room:]])
