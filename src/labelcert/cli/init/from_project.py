"""The inputs among the models, seeds and sources of a project that exists."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from labelcert import checks
from labelcert.cli.files.predictions import COLUMNS, DEFAULT_SOURCE, parse_renames, renamed, rule_for
from labelcert.cli.files.scores import ScoreRule, score_warnings
from labelcert.cli.files.tables import as_text, column_name
from labelcert.cli.init.columns import SAMPLE_ROWS, Shown, shown_columns
from labelcert.cli.init.options import InitOptions, InputTables
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError
from labelcert.responses import has_only_responses


class _Input:
    """A table of the user's, under the package's column names."""

    def __init__(self, warehouse: Warehouse, node: Any, renames: Mapping[str, str], required: list[str]) -> None:
        self._warehouse, self._node = warehouse, node
        own = {column_name(column): column for column in warehouse.column_names(node.relation_name)}
        self._old_names = {name: own[old] for name, old in renamed(node.name, list(own), renames, required).items()}
        self.expressions = {name: warehouse.quote(old) for name, old in self._old_names.items()}

    def rows(self, columns: str, rest: str) -> list[dict[str, str]]:
        sql = f"select {columns} from ({self._select(self._node.relation_name)}) as input_rows {rest}"
        return [{name: as_text(value) for name, value in row.items()} for row in self._warehouse.rows(sql)]

    def tally(self, column: str, count: str) -> Counter[tuple[str | None, str]]:
        """A count by task and by the values of a column."""
        keys = ", ".join(name for name in ("task", column) if name in self.expressions)
        counts = Counter[tuple[str | None, str]]()
        for row in self.rows(f"{keys}, {count} as row_count", f"group by {keys}"):
            counts[row.get("task"), row[column]] += int(row["row_count"])
        return counts

    def sample(self) -> list[dict[str, str]]:
        return self.rows("*", f"order by {self._warehouse.macro('hash', 'dbt', field='item_id')} limit {SAMPLE_ROWS}")

    def apply(self, rule: ScoreRule) -> None:
        """Make the label and the confidence from the score, in plain SQL, since the package is not installed yet."""
        score, literal = self.expressions["score"], self._warehouse.literal
        sides = {"label": (literal(rule.above), literal(rule.below)), "confidence": (score, f"1 - {score}")}
        for name, (above, below) in sides.items():
            self._old_names.pop(name, None)
            self.expressions[name] = (
                f"case when {score} >= {rule.cutoff} then {above} when {score} < {rule.cutoff} then {below} end"
            )

    def wired(self, model: str, files: dict[str, str]) -> str:
        """The Jinja that names the input. Where its columns need other names, `files` gets a view that gives them."""
        if all(self._old_names.get(name, "").lower() == name for name in self.expressions):
            return _reference(self._node)
        select = re.sub(r"\{(?=[{%#])", "{{ '{' }}", self._select("")) + f"{{{{ {_reference(self._node)} }}}}"
        path = f"{self._warehouse.project.model_paths[0]}/{model}.sql"
        files[path] = f"{{{{ config(materialized='view') }}}}\n\n{select}\n"
        return f"ref('{model}')"

    def _select(self, relation: str) -> str:
        quote = self._warehouse.quote
        columns = [f"    {sql} as {name if name in COLUMNS else quote(name)}" for name, sql in self.expressions.items()]
        return "select\n" + ",\n".join(columns) + f"\nfrom {relation}"


def project_inputs(options: InitOptions, warehouse: Warehouse) -> InputTables:
    renames = parse_renames(options.reading)
    node = _find(warehouse, options.predictions)
    items_node = _find(warehouse, options.items) if options.items else node
    with warehouse.connected():
        if unbuilt := next((own for own in (node, items_node) if not warehouse.exists(own)), None):
            if renames or unbuilt.resource_type == "source":
                raise InputError(
                    f"{unbuilt.relation_name} is not in the warehouse; build or load it, or correct its name, and run "
                    "this again"
                )
            note = f"{unbuilt.name} is not built yet, so it was not checked. Predictions need item_id, source, label."
            shown = Shown(list(options.show), {})
            return InputTables(_reference(node), _reference(items_node), (), {}, {}, shown, notes=[note])
        if has_only_responses([*renames, *map(column_name, warehouse.column_names(node.relation_name))]):
            raise InputError(
                f"{node.name} has responses but no labels; add labelcert's package, and make a model that reads them "
                "with the macros labelcert.chat_label and labelcert.chat_confidence"
            )
        predictions = items = _Input(warehouse, node, renames, ["item_id", "score" if "score" in renames else "label"])
        if "score" in renames:
            predictions.apply(rule_for(predictions.sample(), options.reading))
        predictions.expressions.setdefault("source", warehouse.literal(options.source or DEFAULT_SOURCE))
        if options.items:
            own = {name: yours for name, yours in renames.items() if name == "item_id"}
            has_own_id = "item_id" in map(column_name, warehouse.column_names(items_node.relation_name))
            items = _Input(warehouse, items_node, {} if has_own_id else own, ["item_id"])
        sources = predictions.tally("source", "count(*)")
        labels = predictions.tally("label", "count(distinct item_id)")
        sample = predictions.sample()
        item_sample = items.sample() if options.items else sample
    shown = shown_columns(list(items.expressions), item_sample, sample, options.show)
    files: dict[str, str] = {}
    wired = predictions.wired("predictions_for_labelcert", files)
    wired_items = items.wired("items_for_labelcert", files) if options.items else wired
    notes = [f"The predictions are those of {_reference(node)}."]
    notes += [] if "score" in renames else score_warnings(sample)
    return InputTables(wired, wired_items, predictions.expressions, sources, labels, shown, files, notes)


def _find(warehouse: Warehouse, name: str | None) -> Any:
    """The named table, or else the only one whose name speaks of predictions."""
    manifest = warehouse.manifest
    nodes = {f"{source.source_name}.{source.name}": source for source in manifest.sources.values()} | {
        node.name: node for node in manifest.nodes.values() if node.is_refable and node.package_name != "labelcert"
    }
    likely = [own for own in nodes if "predict" in own.lower()]
    if name is None and len(likely) != 1:
        among = f", such as one of {checks.listed(likely or nodes)}" if nodes else ""
        raise InputError(f"name the model that holds the machine's labels{among}: `labelcert init MODEL`")
    if (name := name or likely[0]) not in nodes:
        hint = checks.nearest(name, nodes) if nodes else "add one that holds the machine's labels"
        raise InputError(f"the project has no model, seed or source '{name}'; {hint}")
    if nodes[name].config.get("materialized") == "ephemeral":
        raise InputError(f"{name} is ephemeral; materialize it as a view, and build it")
    return nodes[name]


def _reference(node: Any) -> str:
    return f"source({node.source_name!r}, {node.name!r})" if node.resource_type == "source" else f"ref({node.name!r})"
