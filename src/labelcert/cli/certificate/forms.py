"""The forms of a certificate: text, JSON, and one HTML page that loads nothing."""

import json
import textwrap
from collections.abc import Callable
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined

from labelcert.cli.certificate import plain, tables
from labelcert.cli.report import Row, aligned
from labelcert.words import counted


def as_html(data: Row) -> str:
    from labelcert.cli.certificate import charts, plots  # matplotlib is slow to import

    numbers = count()
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        data,
        certificates=plain.failures_first(data["certificates"]),
        svg=lambda chart: charts.as_svg(chart, next(numbers)),
        counted=counted,
        plain=plain,
        plots=plots,
        tables=tables,
    )


def as_json(data: Row) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False)


def as_text(data: Row) -> str:
    return "\n\n".join(map(_as_text, data["certificates"]))


def _as_text(row: Row) -> str:
    meaning = row["meaning"]
    said = [
        meaning["finding"],
        row["statement"],
        meaning["items"],
        meaning["review"],
        *meaning["limits"],
        row["reason"],
    ]
    lines = [f"{row['contract_id']} ({row['kind']}): {row['status']}"]
    lines += [textwrap.indent(textwrap.fill(text, 98), "  ") for text in said if text]
    lines += ["", *aligned(row["facts"], "  ")]
    for table in tables.results(row):
        lines += ["", f"  {table.title}", *aligned([table.header, *(line.cells for line in table.lines)], "  ")]
    return "\n".join(lines)


FORMS: dict[str, Callable[[Row], str]] = {
    "text": as_text,
    "methods": lambda data: "\n\n".join(row["methods"] for row in data["certificates"]),
    "html": as_html,
    "json": as_json,
}
