"""The certificate as one HTML page that loads nothing."""

from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined

from labelcert.cli.certificate import wording
from labelcert.cli.report import Row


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
        data, svg=lambda chart: charts.as_svg(chart, next(numbers)), plots=plots, wording=wording
    )
