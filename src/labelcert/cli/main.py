"""The commands. Each imports its work when it runs, so that `--help` loads neither dbt nor scipy."""

from pathlib import Path
from typing import Any

import click

from labelcert import __version__
from labelcert.cli import options
from labelcert.cli.files.options import prediction_options
from labelcert.cli.report import Report

SHEETS = ("csv", "xlsx")
TOOLS = ("label-studio", "argilla", "potato")


@click.group(cls=options.PlainErrors, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Certify machine labels from a blind random sample.

    \b
    Start with:   labelcert init predictions.csv
    Then repeat:  build, export, have people answer, import
    Hand over:    labelcert certificate --output certificate.html
    """


@main.command()
@click.argument("predictions", required=False)
@click.option("--items", metavar="FILE|MODEL", help="The items' text by item_id, if the predictions lack it.")
@prediction_options
@click.option("--show", multiple=True, metavar="COLUMN", help="Show annotators these columns, and no others.")
@click.option("--source", metavar="NAME", help="The machine labeller to certify, if there are several.")
@click.option("--error", default=0.1, show_default=True, help="The share of kept labels that may be wrong.")
@click.option("--budget", default=400, show_default=True, help="Human answers per task and period.")
@click.option("--queue-size", type=int, help="Items per round.  [default: a sixth of the budget]")
@click.option(
    "--beside/--inside",
    default=None,
    help="Run in a small project beside yours, or in yours.  [default: beside, if your dbt is installed elsewhere]",
)
@click.option("--package", metavar="PATH|URL", help="Take the dbt package from a folder or git, not from a copy.")
@click.option("--revision", help="The git revision of --package.")
@options.encoding
@options.dbt_flags
@options.reports
def init(flags: dict[str, str], **choices: Any) -> Report:
    """Add labelcert to a dbt project, or make one from a file.

    PREDICTIONS is a CSV, JSON, xlsx or Parquet file, or in a dbt project a model, a seed or SOURCE.TABLE. With
    --beside it is TABLE or SCHEMA.TABLE. It has the columns item_id and label, and should have confidence. Nothing is
    overwritten.
    """
    from labelcert.cli.init.command import initialise
    from labelcert.cli.init.options import InitOptions

    return initialise(flags, InitOptions(**choices))


@main.command()
@options.dbt_flags
@options.reports
def build(flags: dict[str, str]) -> Report:
    """Build labelcert's tables from the predictions and the answers so far.

    Your own dbt models are left alone. Building often costs no confidence.
    """
    from labelcert.cli.build import report_build

    return report_build(flags)


@main.command()
@options.contract
@options.period
@options.max_age
@options.dbt_flags
@options.reports
def status(flags: dict[str, str], **choices: Any) -> Report:
    """Show each contract's state, and the next step.

    Exits with 0 if all are met, 3 if some need more answers, and 4 if any is infeasible, stale or violated.
    """
    from labelcert.cli.status import report_status
    from labelcert.cli.warehouse import Warehouse

    return report_status(Warehouse(flags), **choices)


@main.command()
@click.option("--format", "form", type=click.Choice(["text", "methods", "html"]), help="[default: text, or by suffix]")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@options.contract
@options.period
@options.max_age
@options.dbt_flags
@options.reports
def certificate(flags: dict[str, str], **choices: Any) -> Report:
    """Say what was tested and found, to hand over.

    `methods` is a paragraph for a paper, and `html` is one self-contained page with plots. --output NAME.zip writes the
    page with its evidence, for `verify`. Exits as `status` does.
    """
    from labelcert.cli.certificate.command import report_certificate
    from labelcert.cli.warehouse import Warehouse

    return report_certificate(Warehouse(flags), **choices)


@main.command()
@click.argument("bundle", type=options.FILE)
@click.option("--labels", type=options.FILE, help="A delivered file with item_id and label, to hold against it.")
@options.encoding
@options.reports
def verify(**choices: Any) -> Report:
    """Recompute a certificate from its bundle alone.

    BUNDLE is from `labelcert certificate --output NAME.zip`. Exits with 0 if it holds, and 4 if not.
    """
    from labelcert.cli.bundle.verify import report_verification

    return report_verification(**choices)


@main.command()
@click.argument("output", type=click.Path(path_type=Path))
@click.option("--format", "form", type=click.Choice(SHEETS + TOOLS), help="[default: by suffix]")
@click.option("--annotator", metavar="NAME", help="Only the items that this person has not answered.")
@click.option("--limit", type=click.IntRange(1), metavar="ROWS", help="At most this many rows, in whole items.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@options.task
@options.add_labels
@options.dbt_flags
@options.reports
def export(flags: dict[str, str], **choices: Any) -> Report:
    """Write the queue for people to answer blind.

    OUTPUT is a .csv or .xlsx file, or a folder for an annotation tool. Exits with 5 if the queue is empty.
    """
    from labelcert.cli.export import export_queue
    from labelcert.cli.warehouse import Warehouse

    return export_queue(Warehouse(flags), **choices)


@main.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--blind/--not-blind",
    default=None,
    help="Whether the annotators saw nothing of the machine's answers. --blind never overrides the file's evidence.",
)
@click.option("--annotator", metavar="NAME", help="Who answered, where the file does not say.")
@click.option("--question", metavar="NAME", help="The column of answers, if not label, or one of several questions.")
@click.option("--exact-ids", is_flag=True, help="Take ids as they are: no spreadsheet has changed them.")
@click.option("--dry-run", is_flag=True, help="Check the file and report, but write nothing.")
@click.option("--undo", is_flag=True, help="Take back the import of FILE, or the one named FILE#1a2b3c4d.")
@options.task
@options.add_labels
@options.encoding
@options.dbt_flags
@options.reports
def import_(flags: dict[str, str], file: Path, undo: bool, dry_run: bool, **choices: Any) -> Report:
    """Save people's answers: all of them or none, and each once.

    FILE is a spreadsheet, or an export from Label Studio, Argilla or Potato.
    """
    from labelcert.cli.answers.checking import ImportOptions
    from labelcert.cli.answers.command import import_file, undo_import

    return undo_import(flags, file, dry_run) if undo else import_file(flags, file, ImportOptions(**choices), dry_run)


@main.command()
@click.option("--annotator", required=True, metavar="NAME", help="Who is answering.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
@click.option("--build/--no-build", "builds", default=True, help="Whether to build the package after each round.")
@click.option("--image", "image_columns", multiple=True, metavar="COLUMN", help="A queue column that names images.")
@click.option("--images-from", multiple=True, metavar="FOLDER|URL", help="Where they may lie.  [default: the project]")
@options.task
@options.add_labels
@options.dbt_flags
def label(flags: dict[str, str], port: int, browser: bool, **choices: Any) -> None:
    """Answer the queue by keyboard, on a page on this machine.

    Each answer is saved at once, as a blind one. Colleagues get different items, and the next round loads by itself.
    """
    from labelcert.cli.page.desk import Desk
    from labelcert.cli.page.server import serve
    from labelcert.cli.warehouse import Warehouse

    serve(Desk(Warehouse(flags), **choices), port, browser)


@main.command()
@click.option("--predictions", required=True, type=options.FILE, help="The machine's labels.")
@click.option("--human-labels", required=True, type=options.FILE, help="People's answers for every item.")
@click.option("--probabilities", type=options.FILE, help="The machine's probabilities, for `distributional`.")
@click.option(
    "--contract",
    "contracts",
    required=True,
    multiple=True,
    metavar="YAML",
    help="Such as '{kind: selective_risk, error: 0.1}'. Repeat it for contracts that share the budget.",
)
@click.option("--budget", default=400, show_default=True, help="Human answers per run, task and period.")
@click.option("--runs", type=click.IntRange(1), default=100, show_default=True, help="Samples to draw.")
@click.option("--queue-size", type=int, help="Items per round.  [default: a sixth of the budget]")
@click.option("--seed", help="Changes the random orders.")
@prediction_options
@options.encoding
@options.reports
def simulate(**choices: Any) -> Report:
    """Replay the loop on fully labelled data, without dbt."""
    from labelcert.cli.simulate import report_simulation

    return report_simulation(**choices)
