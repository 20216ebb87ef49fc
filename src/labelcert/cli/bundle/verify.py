"""`labelcert verify`. It imports nothing of dbt."""

import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from labelcert import __version__
from labelcert.cli.bundle import archive
from labelcert.cli.bundle.archive import BadBundle
from labelcert.cli.bundle.checking import check
from labelcert.cli.bundle.delivery import check_delivery
from labelcert.cli.bundle.replay import Replay
from labelcert.cli.bundle.scratch import Scratch, scratch_space
from labelcert.cli.certificate import forms, wording
from labelcert.cli.report import Exit, Report, Row
from labelcert.words import counted

_NEVER_CHECKED = [
    "That people gave the answers, blind, and that they are right.",
    "That the labels, the settings and the random order were fixed before anyone saw an answer, and that no other "
    "attempt was made outside these ledgers.",
    "Who wrote the bundle. It has no signature, and whoever holds the ledgers could write another. Compare the digest "
    "with the one on your copy of the page.",
    "Anything about other items or periods, such as the count of late items and the earlier points of a chart.",
]


def report_verification(bundle: Path, labels: Path | None, encoding: str) -> Report:
    with scratch_space() as scratch:
        try:
            found = _verified(scratch, bundle, labels, encoding)
        except BadBundle as error:
            found = {"holds": False, "faults": [str(error)]}
    if not found["holds"]:
        return Report("\n".join([f"{bundle.name} does not hold.", *_listed(found["faults"])]), found, Exit.NOT_MET)
    lines = [f"{bundle.name} holds. Its evidence has the digest {found['evidence_digest']}.", ""]
    for row in found["certificates"]:
        said = f"recomputed, and met. {row['statement']}" if row["statement"] else "not met, so it certifies nothing."
        period = "" if row["period"] == "all" else f" ({row['period']})"
        lines += _listed([f"{row['contract_id']}{period}: {said}"])
    lines += [*_listed(found["labels"]), "", "Not checked:", *_listed(found["not_checked"])]
    return Report("\n".join(lines), found)


def _verified(scratch: Scratch, bundle: Path, labels: Path | None, encoding: str) -> Row:
    digest, not_checked = archive.unpack(bundle, scratch.folder), list(_NEVER_CHECKED)
    with _blaming_the_bundle():
        data, replay = json.loads((scratch.folder / archive.DATA).read_bytes()), Replay(scratch)
        certificates = data["certificates"]
        faults, statements = check(replay, certificates)
        if data["evidence_digest"] != digest:
            faults.append("Its evidence is not the one that its page names.")
        if data["labelcert_version"] != __version__:
            not_checked.append(
                f"The wording of the page, which labelcert {data['labelcert_version']} wrote. Its figures are checked "
                f"in {archive.DATA}; rely on the statements above."
            )
        elif not faults and not _has_own_page(scratch, replay, data, statements):
            faults.append("Its page does not say what the evidence gives.")
        results = [
            {"contract_id": row["contract_id"], "period": row["period"], "statement": statement}
            for row, statement in zip(certificates, statements, strict=True)
        ]
    if erased := replay.items.erased:
        not_checked.append(f"The place in the order of {counted(erased, 'item')} whose id was erased.")
    found = {"holds": not faults, "faults": faults, "evidence_digest": digest, "certificates": results, "labels": []}
    if labels and not faults:
        holds, sentences = check_delivery(scratch, replay, certificates, labels, encoding)
        found |= {"labels": sentences} if holds else {"holds": False, "faults": sentences}
    return found | {"not_checked": not_checked}


def _has_own_page(scratch: Scratch, replay: Replay, data: Row, statements: list[str | None]) -> bool:
    """Of a chart only the text is compared, since matplotlib's versions draw it differently."""

    def without_drawings(page: str) -> str:
        return re.sub(
            r'(?s)<svg class="chart".*?</svg>', lambda chart: " ".join(re.sub("<[^>]*>", " ", chart[0]).split()), page
        )

    worded = [
        wording.worded(row | {"statement": statement}, replay.own_tests(row)[0].contract)
        for row, statement in zip(data["certificates"], statements, strict=True)
    ]
    page = (scratch.folder / archive.PAGE).read_bytes().decode()
    return worded == data["certificates"] and without_drawings(page) == without_drawings(forms.as_html(data))


@contextmanager
def _blaming_the_bundle() -> Iterator[None]:
    """Files that match their digests may still be nonsense, in more ways than can be named."""
    try:
        yield
    except (BadBundle, OSError, MemoryError, duckdb.OutOfMemoryException):
        raise
    except Exception as error:
        raise BadBundle(f"Its files do not fit together ({type(error).__name__}: {error}).") from error


def _listed(sentences: list[str]) -> list[str]:
    return [textwrap.fill(sentence, 100, initial_indent="- ", subsequent_indent="  ") for sentence in sentences]
