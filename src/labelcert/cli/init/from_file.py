"""A DuckDB project around a clean copy of a predictions file."""

import csv
import heapq
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from labelcert.cli.files.predictions import parse_renames, read_by_item, read_predictions, rule_of_file
from labelcert.cli.files.scores import ScoreRule, score_warnings
from labelcert.cli.files.tables import FileRecord, FileTable
from labelcert.cli.init.columns import SAMPLE_ROWS, shown_columns
from labelcert.cli.init.options import InitOptions, InputTables
from labelcert.errors import InputError
from labelcert.vocabulary import label_key
from labelcert.words import counted

PROFILES = """\
certified_labels:
  target: dev
  outputs:
    dev:
      type: duckdb
      # This file holds people's answers and the other ledgers. Back it up.
      path: "{{ flags.PROFILES_DIR }}/warehouse.duckdb"
"""

IGNORED = ".user.yml\n*.duckdb\n*.duckdb.wal\ndbt_packages/\nlogs/\ntarget/\n"

_MODEL = """\
{{ config(materialized='table') }}
{% set path = invocation_args_dict.project_dir ~ '/data/NAME.csv' %}

-- Every column is read as text, so that an id such as 007 keeps its zeros.
select COLUMNS
from read_csv(
    '{{ dbt.escape_single_quotes(path) }}', header = true, all_varchar = true, delim = ',', quote = '"', escape = '"',
    max_line_size = 16000000
)
"""

_KEY = ("task", "period", "source", "model_version", "prompt_version", "item_id")


def file_inputs(options: InitOptions, path: Path, data: Path) -> InputTables:
    """Check the files, and write their clean copies into the folder `data`."""
    renames, rule = parse_renames(options.reading), rule_of_file(path, options.encoding, options.reading)
    table = read_predictions(path, options.encoding, renames, options.source, options.reading.order, rule)
    sources = Counter[tuple[str | None, str]]()
    labelled = defaultdict[tuple[str | None, str], set[int]](set)

    def tallied() -> Iterator[FileRecord]:
        for record in _agreeing(table.records):
            cells = record.cells
            sources[cells.get("task"), cells["source"]] += 1
            labelled[cells.get("task"), cells["label"]].add(hash(cells["item_id"]))
            yield record

    copied = [column for column in table.columns if not rule or column not in ("label", "confidence")]
    predictions = _copy(FileTable(copied, tallied()), path, data / "predictions.csv")
    columns, sample = table.columns, predictions
    notes = [f"Copied {counted(sources.total(), 'prediction')} to data/predictions.csv, which each build reads."]
    notes += [] if rule else score_warnings(predictions)
    if options.items:
        own = {name: yours for name, yours in renames.items() if name == "item_id"}
        items = read_by_item(Path(options.items), options.encoding, own, ["item_id"])
        columns, sample = items.columns, _copy(items, Path(options.items), data / "items.csv")
    models = ["predictions", "items"] if options.items else ["predictions"]
    files = {f"models/{name}.sql": _model(name, rule if name == "predictions" else None) for name in models}
    shown = shown_columns(columns, sample, predictions, options.show)
    labels = {pair: len(ids) for pair, ids in labelled.items()}
    wired_items = f"ref('{models[-1]}')"
    return InputTables("ref('predictions')", wired_items, table.columns, sources, labels, shown, files, notes, True)


def _model(name: str, rule: ScoreRule | None) -> str:
    columns = ["*"]
    if rule:
        columns += [
            f"{{{{ labelcert.score_label('score', {[rule.below, rule.above]!r}, cutoff={rule.cutoff}) }}}} as label",
            f"{{{{ labelcert.score_confidence('score', cutoff={rule.cutoff}) }}}} as confidence",
        ]
    return _MODEL.replace("NAME", name).replace("COLUMNS", ",\n    ".join(columns))


def _agreeing(records: Iterable[FileRecord]) -> Iterator[FileRecord]:
    """Refuse now what would stop the first build."""
    seen: dict[int, int] = {}
    for record in records:
        cells = record.cells
        said = hash((label_key(cells["label"]), cells.get("confidence")))
        if seen.setdefault(hash(tuple(map(cells.get, _KEY))), said) != said:
            raise InputError(
                f"{record.where} gives item '{cells['item_id']}' another label or confidence than an earlier row; "
                "keep one, or tell them apart with a column source, task or prompt_version. The macro "
                "labelcert.majority_vote makes one row of repeated runs"
            )
        yield record


def _copy(table: FileTable, original: Path, copy: Path) -> list[dict[str, str]]:
    """Write the table as plain CSV, and return a sample of its rows."""
    with copy.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.columns)

        def written() -> Iterator[dict[str, str]]:
            for record in table.records:
                writer.writerow(map(record.cells.get, table.columns))
                yield record.cells

        sample = heapq.nsmallest(SAMPLE_ROWS, written(), key=lambda row: zlib.crc32(row["item_id"].encode()))
    if not sample:
        raise InputError(f"{original.name} has a header but no rows; give a file with a row for each item")
    return sample
