"""`labelcert certificate`."""

from pathlib import Path

import click

from labelcert.cli import queue
from labelcert.cli.bundle.writing import write_bundle
from labelcert.cli.certificate import forms
from labelcert.cli.certificate.reading import read_certificates
from labelcert.cli.report import Report
from labelcert.cli.status import chosen_certificates, exit_code
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError
from labelcert.words import counted

_SUFFIXES = {".html": "html", ".htm": "html", ".json": "json", ".zip": "bundle"}
_SUFFIXES |= dict.fromkeys((".txt", ".md", ".tex", ""), "text")


def report_certificate(
    warehouse: Warehouse, form: str | None, output: Path | None, contract: str | None, period: str | None, max_age: int
) -> Report:
    suffix = output.suffix.lower() if output else ""
    if suffix not in _SUFFIXES:
        raise InputError(
            f"a certificate is not a {suffix} file; end --output in .html, .zip, .json or .txt. For a PDF, print the "
            "page"
        )
    if form and suffix == ".zip":
        raise InputError("a .zip file is a bundle, which has one format; remove --format")
    form = form or _SUFFIXES[suffix]
    with warehouse.connected():
        chosen = chosen_certificates(warehouse, contract, period, max_age)
        unread = len(queue.answers_since_build(warehouse))
        data = read_certificates(warehouse, chosen, unread)
        if unread:
            click.echo(f"This leaves out {counted(unread, 'new answer')}; run `labelcert build` first.", err=True)
        if output:
            output.parent.mkdir(parents=True, exist_ok=True)
            if form == "bundle":
                data = write_bundle(warehouse, data, output)
    if not output:
        return Report(forms.FORMS[form](data), data, exit_code(chosen))
    met = sum(row["status"] == "met" for row in chosen)
    text = f"Wrote {output}: {met:,} of {counted(len(chosen), 'contract')} met."
    if form == "bundle":
        text += f"\nIts digest is {data['digest']}. Check it with `labelcert verify`."
    else:
        output.write_text(forms.FORMS[form](data) + "\n", encoding="utf-8")
    return Report(text, data, exit_code(chosen))
