"""The certificate as one HTML page that loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from labelcert.cli.certificate import charts, plots, wording
from labelcert.cli.report import Row


def as_html(data: Row) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(data, box=charts, plots=plots, wording=wording)
