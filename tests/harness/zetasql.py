"""ZetaSQL, the analyser behind BigQuery's SQL. It resolves names, functions and types, and runs nothing."""

import ctypes
import functools
from unittest import mock

import wasmtime
from google._upb import _message
from zetasql.core import wasm_client
from zetasql.wasi import get_wasm_path
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2
from zetasql.wasi._pb2.zetasql.public import options_pb2, type_pb2

# ZetaSQL knows far more than BigQuery offers. Add a feature here only if BigQuery's reference describes it.
_FEATURES = """
    ADDITIONAL_STRING_FUNCTIONS ALLOW_DASHES_IN_TABLE_NAME ANALYTIC_FUNCTIONS CIVIL_TIME CREATE_TABLE_CLUSTER_BY
    IS_DISTINCT JSON_ARRAY_FUNCTIONS JSON_LAX_VALUE_EXTRACTION_FUNCTIONS JSON_TYPE JSON_VALUE_EXTRACTION_FUNCTIONS
    LIMIT_IN_AGGREGATE NAMED_ARGUMENTS NULLS_FIRST_LAST_IN_ORDER_BY NULL_HANDLING_MODIFIER_IN_AGGREGATE NUMERIC_TYPE
    OMIT_INSERT_COLUMN_LIST ORDER_BY_IN_AGGREGATE SAFE_FUNCTION_CALL SELECT_STAR_EXCEPT_REPLACE WITH_ON_SUBQUERY
"""


class _Client(wasm_client.WasmClient):
    """The library copies one byte at a time."""

    def write_bytes(self, ptr, data):
        ctypes.memmove(self._address(ptr), data, len(data))

    def read_bytes(self, ptr, size):
        return ctypes.string_at(self._address(ptr), size)

    def _address(self, ptr):
        return ctypes.addressof(self.memory.data_ptr().contents) + ptr


@functools.cache
def _client():
    """Unoptimised, the module compiles in a fraction of the time."""
    config = wasmtime.Config()
    config.cranelift_opt_level = "none"
    wasmtime._ffi.wasmtime_config_cranelift_regalloc_algorithm_set(config.ptr(), 1)  # in a single pass
    wasmtime._ffi.wasmtime_config_max_wasm_stack_set(config.ptr(), 2**21)  # the chat macros nest deeply
    _message.SetAllowOversizeProtos(True)  # and so do their syntax trees
    with mock.patch.object(wasm_client, "Config", lambda: config):
        return _Client(get_wasm_path())


@functools.cache
def analyse(sql, tables):
    """The columns that a statement returns or creates, as pairs of a name and a type such as `INT64`.

    `tables` has pairs of a table's path and its columns. Raises `ServerError` if the statement is not valid.
    """
    request = local_service_pb2.AnalyzeRequest(sql_statement=sql)
    catalog = request.simple_catalog
    for language in (request.options.language_options, catalog.builtin_function_options.language_options):
        language.product_mode = options_pb2.PRODUCT_EXTERNAL
        language.enabled_language_features.extend(f"FEATURE_{name}" for name in _FEATURES.split())
    request.options.language_options.reserved_keywords.append("QUALIFY")
    catalog.named_type.add(name="bigint").type.type_kind = type_pb2.TYPE_INT64  # one of BigQuery's own aliases
    for path, columns in tables:
        project, dataset, name = path
        _add_table(_nested(catalog, [project, dataset]), name, columns)
        _add_table(_nested(catalog, [dataset]), name, columns)
        _add_table(catalog, ".".join(path), columns)  # as one pair of backticks gives it
    response = _client().call_grpc_func("ZetaSqlLocalService_Analyze", request, local_service_pb2.AnalyzeResponse)
    return tuple(
        (name, type_pb2.TypeKind.Name(kind.type_kind).removeprefix("TYPE_"))
        for name, kind in _columns(response.resolved_statement)
    )


def _nested(catalog, names):
    for name in names:
        catalog = next((own for own in catalog.catalog if own.name == name), None) or catalog.catalog.add(name=name)
    return catalog


def _add_table(catalog, name, columns):
    table = catalog.table.add(name=name)
    for column, kind in columns:
        table.column.add(name=column).type.type_kind = type_pb2.TypeKind.Value(f"TYPE_{kind}")


def _columns(node):
    """A node's subclass is its one field named `node`, and its base class is its `parent`."""
    while "node" in node.DESCRIPTOR.oneofs_by_name:
        node = getattr(node, node.WhichOneof("node"))
    while node is not None:
        if hasattr(node, "output_column_list"):
            return [(output.name, output.column.type) for output in node.output_column_list]
        if hasattr(node, "column_definition_list"):
            return [(column.name, column.type) for column in node.column_definition_list]
        node = getattr(node, "parent", None)
    return []
