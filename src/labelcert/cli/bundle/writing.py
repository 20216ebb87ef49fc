"""`labelcert certificate --output NAME.zip`."""

from pathlib import Path
from typing import TYPE_CHECKING

from labelcert.cli.bundle import archive, checking
from labelcert.cli.bundle.gathering import gather
from labelcert.cli.bundle.replay import Replay
from labelcert.cli.bundle.scratch import scratch_space
from labelcert.cli.certificate import forms
from labelcert.cli.report import Row
from labelcert.errors import InputError

if TYPE_CHECKING:
    from labelcert.cli.warehouse import Warehouse


def write_bundle(warehouse: "Warehouse", data: Row, output: Path) -> Row:
    """Returns the data as the bundle has it. A bundle that would not verify is not written."""
    certificates = [{k: v for k, v in row.items() if k not in checking.LEFT_OUT} for row in data["certificates"]]
    with scratch_space() as scratch:
        gather(warehouse, certificates, scratch)
        try:
            faults = checking.check(Replay(scratch), certificates).faults
        except archive.BadBundle as error:
            faults = [str(error)]
        if faults:
            raise InputError(
                "no bundle was written, since the ledgers do not give the certificates that the tables show. "
                f"{faults[0]} Run `labelcert build` with the same vars, and try again"
            )
        data = data | {"evidence_digest": archive.evidence_digest(scratch.folder), "certificates": certificates}
        for name, form in ((archive.PAGE, forms.as_html), (archive.DATA, forms.as_json)):
            (scratch.folder / name).write_bytes(form(data).encode())
        archive.pack(scratch.folder, output)
    return data
