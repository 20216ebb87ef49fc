"""`labelcert verify` on true, altered and damaged bundles."""

import hashlib
import json
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from cli.bundles.support import altered, evidence, rezipped
from cli.support import invoke

from labelcert.cli.bundle import archive, items, replay, verify

FIRST_SAMPLED = "(select min(item_id) from sample where human_label = machine_label)"
OTHER_LABEL = "label = if(label = 'pos', 'neg', 'pos')"


def lower_threshold(data):
    data["certificates"][0]["threshold"] -= 0.05


CHANGES = {
    "an edited answer": (
        {"table": "answers", "sql": f"update t set {OTHER_LABEL} where item_id = {FIRST_SAMPLED}"},
        "the sample or its answers differ",
    ),
    "a dropped answer": ({"table": "answers", "sql": f"delete from t where item_id = {FIRST_SAMPLED}"}, "accuracy: "),
    "a changed machine label": (
        {
            "table": "items",
            "sql": f"update t set {OTHER_LABEL} where random_number = (select max(random_number) from t)",
        },
        "its machine_labels differ",
    ),
    "a changed threshold": ({"data": lower_threshold}, "accuracy: threshold is 0."),
    "an earlier look left out": ({"table": "looks", "sql": "delete from t where look = 1"}, "Look 1 of selective_risk"),
    "the last look left out": ({"table": "looks", "sql": "delete from t where look = 2"}, "Look 2 of selective_risk"),
}
FORGERIES = {
    "a raised level": ({"table": "looks", "sql": "update t set level = 1.01 * level"}, "and may have 0.0152"),
    "a moved item": (
        {"table": "items", "sql": f"update t set random_number = random_number + 1 where item_id = {FIRST_SAMPLED}"},
        "not at its place in the random order",
    ),
    "a dropped item": ({"table": "items", "sql": "delete from t where item_id = 'i7'"}, "numbers of items"),
    "a doubled item": ({"table": "items", "sql": "update t set item_id = 'i8' where item_id = 'i7'"}, "'i8' twice"),
    "a stricter target": (
        {"table": "tests", "sql": """update t set contract = replace(contract, '"error": 0.1', '"error": 0.01')"""},
        "the evidence makes it",
    ),
    "more kept labels": (
        {"data": lambda data: data["certificates"][0]["decisions"].update(machine=1499)},
        "keep the machine's label, not 1,499",
    ),
    "a bolder finding": (
        {"data": lambda data: data["certificates"][0]["meaning"].update(finding="No label is wrong.")},
        "page does not say",
    ),
    "an edited page": ({"page": lambda page: page.replace("at most 10%", "at most 1%", 1)}, "page does not say"),
    "nonsense": ({"table": "tests", "sql": "update t set contract = '[]'"}, "do not fit together"),
}


def said(*arguments, code=0):
    return " ".join(invoke("verify", *arguments, code=code).output.split())


def test_a_bundle_holds_and_says_what_is_not_checked(bundle, stream):
    report, certificate = said(bundle), stream.certificate(contract_id="accuracy")
    assert certificate["look"] == 2 and certificate["statement"] in report
    assert report.startswith("week.zip holds.") and "Not checked: - That people gave the answers, blind" in report
    with zipfile.ZipFile(bundle) as packed:
        names = sorted(name for name in packed.namelist() if name.startswith("evidence/"))
        listing = "".join(f"{hashlib.sha256(packed.read(name)).hexdigest()}  {name}\n" for name in names)
        digest = hashlib.sha256(listing.encode()).hexdigest()
        assert digest in report and digest in packed.read(archive.PAGE).decode()


def test_the_items_may_be_read_in_many_stretches(bundle, monkeypatch):
    monkeypatch.setattr(items, "STRETCH_ITEMS", 200)
    assert "holds." in said(bundle)


def test_a_bundle_that_is_only_repacked_still_holds(bundle, tmp_path):
    assert "holds." in said(altered(bundle, tmp_path))


@pytest.mark.parametrize(("change", "fault"), CHANGES.values(), ids=CHANGES)
def test_a_change_fails_on_its_digest_and_again_where_the_digests_are_mended(bundle, tmp_path, change, fault):
    assert "changed after the bundle was written" in said(altered(bundle, tmp_path, **change, resealed=False), code=4)
    assert fault in said(altered(bundle, tmp_path, **change), code=4)


@pytest.mark.slow
@pytest.mark.parametrize(("change", "fault"), FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_fails(bundle, tmp_path, change, fault):
    assert fault in said(altered(bundle, tmp_path, **change), code=4)


def test_evidence_that_no_result_reads_is_tied_to_the_page(bundle, tmp_path):
    with zipfile.ZipFile(bundle) as original:
        kept = {name: original.read(name) for name in (archive.PAGE, archive.DATA)}
    changed = altered(bundle, tmp_path, table="answers", sql="update t set annotator_id = 'annotator 9'")
    with zipfile.ZipFile(changed) as packed:
        manifest = json.loads(packed.read(archive.MANIFEST))
    manifest["sha256"] |= {name: hashlib.sha256(content).hexdigest() for name, content in kept.items()}
    assert "not the one that its page names" in said(
        rezipped(changed, tmp_path, kept | {archive.MANIFEST: json.dumps(manifest)}), code=4
    )


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"../outside.txt": "x"}, "It has been given '../outside.txt'"),
        ({"evidence/looks.parquet": None}, "It has lost 'evidence/looks.parquet'"),
        ({archive.MANIFEST: None}, "no readable manifest.json"),
        ({archive.MANIFEST: "[]"}, "no readable manifest.json"),
        ({"evidence/items.parquet": bytes(2**23)}, "more than a real one could"),
    ],
)
def test_other_contents_are_refused_unread(bundle, tmp_path, changes, fault):
    assert fault in said(rezipped(bundle, tmp_path, changes), code=4)
    assert [path.name for path in tmp_path.iterdir()] == ["rezipped.zip"]


def test_sizes_past_the_limits_are_refused(bundle, monkeypatch):
    monkeypatch.setattr(replay, "MAX_ITEMS", 1499)
    assert "has more than 1,499 rows" in said(bundle, code=4)
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    assert "which is the limit" in said(bundle, code=4)


def test_a_cut_or_spoilt_file_is_refused(bundle, tmp_path):
    whole, rng = bundle.read_bytes(), random.Random(0)
    with zipfile.ZipFile(bundle) as packed:
        inside = [
            each.header_offset + 30 + len(each.filename) + rng.randrange(each.compress_size)
            for each in packed.infolist()
        ]
    spoilt = [whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :] for at in inside]
    for content in [b"", b"item_id,label\n", whole[: len(whole) // 2], whole[:-10], *spoilt]:
        (tmp_path / "bad.zip").write_bytes(content)
        assert "It is damaged" in said(tmp_path / "bad.zip", code=4)


def test_a_later_format_asks_for_an_upgrade(bundle, tmp_path):
    later = rezipped(bundle, tmp_path, {archive.MANIFEST: '{"format": 2}'})
    assert "upgrade labelcert" in said(later, code=1)


def test_format_1_opens_whole(monkeypatch):
    """The file is never written again. It has a contract of each kind, on synthetic data."""
    monkeypatch.setattr(verify, "__version__", "a later one")
    report = json.loads(invoke("verify", Path(__file__).with_name("format_1.zip"), "--json").stdout)
    assert len([row for row in report["certificates"] if row["statement"]]) == 9
    assert "The wording of the page" in report["not_checked"][-1]


def test_a_bundle_holds_no_names_no_text_and_nothing_of_other_contracts_frames(bundle, tmp_path):
    with zipfile.ZipFile(bundle) as packed:
        tables = [Path(name).stem for name in packed.namelist() if name.startswith("evidence/")]
        texts = [packed.read(name).decode() for name in (archive.PAGE, archive.DATA)]
    rows = {name: evidence(bundle, tmp_path, name) for name in tables}
    assert "secret" not in repr([rows, texts]) and "'synthetic'" not in repr(rows)
    assert {row["annotator_id"] for row in rows["answers"]} == {"annotator 1"}
    order = [row["random_number"] for row in rows["items"]]
    assert len(order) == 1500 and order == sorted(order)
    assert sorted(row["look"] for row in rows["looks"] if row["kind"] == "selective_risk") == [1, 2]


@pytest.mark.slow
def test_verify_loads_no_dbt(bundle):
    script = (
        "import sys; from labelcert.cli.main import main; code = main(['verify', sys.argv[1]], standalone_mode=False)\n"
        "print(code, [name for name in sys.modules if name.startswith('dbt')])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, bundle], text=True).endswith("\n0 []\n")
