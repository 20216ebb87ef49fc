"""A synthetic study that is bundled, and ways to alter a bundle."""

import json
import zipfile

import duckdb
import numpy as np
from harness import synthetic
from harness.moving import Stream
from harness.synthetic import ACCURACY, RATES

from labelcert.cli.bundle import archive
from labelcert.cli.certificate import forms


def two_looks():
    """Its accuracy is met at look 2. The rate has a column of its own."""
    data = synthetic.labelled(1500)
    contracts = [ACCURACY | {"error": 0.05}, RATES | {"segment_by": ["plan"], "sample_size": 80}]
    stream = Stream(contracts, np.random.default_rng(1), tasks={"default": {"labels": ["pos", "neg"]}}, budget=300)
    items = [
        {"item_id": item, "plan": f"secret plan {n % 2}", "text": "secret text"} for n, item in enumerate(data.item_id)
    ]
    stream.add(data, items).answer(stream.queue())
    stream.study.update(contracts=[ACCURACY, contracts[1]])
    stream.play()
    return stream


def altered(bundle, folder, *, table=None, sql=None, data=None, page=None, resealed=True):
    """A copy with one change. `resealed` mends every digest and the page, as someone who knows the format would."""
    with zipfile.ZipFile(bundle) as original:
        original.extractall(folder := folder / "unpacked")
    if table:
        path = str(folder / "evidence" / f"{table}.parquet")
        with duckdb.connect() as database:
            database.execute("create table t as from read_parquet(?)", [path])
            database.execute("create table sample as from read_parquet(?)", [str(folder / "evidence/sample.parquet")])
            assert database.execute(sql).fetchone()[0] > 0
            database.table("t").write_parquet(path)
    stated = json.loads((folder / archive.DATA).read_bytes())
    if data:
        data(stated)
    if resealed:
        stated["evidence_digest"] = archive.evidence_digest(folder)
        (folder / archive.PAGE).write_bytes((page or str)(forms.as_html(stated)).encode())
    (folder / archive.DATA).write_bytes(forms.as_json(stated).encode())
    output = folder.parent / "altered.zip"
    archive.pack(folder, output)
    if resealed:
        return output
    with zipfile.ZipFile(bundle) as original:
        return rezipped(output, folder.parent, {archive.MANIFEST: original.read(archive.MANIFEST)})


def rezipped(bundle, folder, changes):
    """A copy with some members replaced or added. None removes one."""
    with (
        zipfile.ZipFile(bundle) as original,
        zipfile.ZipFile(folder / "rezipped.zip", "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        for name, content in ({name: original.read(name) for name in original.namelist()} | changes).items():
            if content is not None:
                copy.writestr(name, content)
    return folder / "rezipped.zip"


def evidence(bundle, folder, table):
    with zipfile.ZipFile(bundle) as packed:
        rows = duckdb.read_parquet(packed.extract(f"evidence/{table}.parquet", folder))
    return [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]
