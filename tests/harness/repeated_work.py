"""Spares dbt the work that it would repeat in each of the hundreds of builds that the tests run in one process.

The builds that tests start as processes of their own, and the benchmarks, run dbt as it comes.
"""

import functools
from collections import ChainMap

from dbt import compilation
from dbt.contracts.graph import manifest
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients import agate_helper
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.events.base_types import BaseEvent
from dbt_common.events.event_manager import EventManager
from dbt_common.exceptions import base
from dbt_common.tests import enable_test_caching


def spare():
    enable_test_caching()
    # dbt makes one for each statement, and agate sets up its date parsers each time.
    agate_helper.empty_table = functools.cache(agate_helper.empty_table)
    # dbt inspects the whole stack for each behaviour flag, and each adapter that it makes adds to one list of them.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    # dbt reads the whole environment for each exception, and `adapter.dispatch` raises one for most calls.
    base.env_secrets = functools.cache(base.env_secrets)
    ChainMap.__contains__ = _is_in_a_map
    _keep_validations()
    _keep_compiled_templates()
    _keep_injected_ctes()
    _keep_graph_nodes()
    _drop_debug_events()


def _is_in_a_map(chain, key):
    """Jinja asks this for each name in each call of a macro, and Python 3.11 makes a generator each time."""
    for mapping in chain.maps:  # noqa: SIM110
        if key in mapping:
            return True
    return False


def _keep_validations():
    validate, valid = dbtClassMixin.validate.__func__, set()

    def validate_once(kind, data):
        if (key := (kind, repr(data))) not in valid:
            validate(kind, data)
            valid.add(key)

    dbtClassMixin.validate = classmethod(validate_once)


def _keep_compiled_templates():
    compile_template, compiled = MacroFuzzEnvironment.compile, {}

    def compile_once(environment, source):
        key = type(environment), source
        if key not in compiled:
            compiled[key] = compile_template(environment, source)
        return compiled[key]

    MacroFuzzEnvironment.compile = compile_once


def _keep_injected_ctes():
    """dbt parses a model's whole SQL to add an ephemeral one to it."""
    inject, injected = compilation.inject_ctes_into_sql, {}

    def inject_once(sql, ctes):
        key = sql, *(cte.sql for cte in ctes)
        if key not in injected:
            injected[key] = inject(sql, ctes)
        return injected[key]

    compilation.inject_ctes_into_sql = inject_once


def _keep_graph_nodes():
    """dbt 1.12 copies a node each time that Jinja reads it from `graph`. Earlier versions copy each once."""
    manifest.FlatGraphMapping = lambda nodes: {name: node.to_dict(omit_none=False) for name, node in nodes.items()}


def _drop_debug_events():
    fire, fill = EventManager.fire_event, BaseEvent.__init__

    def fill_unless_debug(event, *arguments, **fields):
        if not any(kind.__name__ == "DebugLevel" for kind in type(event).__mro__):  # each dbt package has its own
            fill(event, *arguments, **fields)

    def fire_unless_debug(manager, event, level=None, *arguments, **options):
        if (level or event.level_tag()) != "debug":
            fire(manager, event, level, *arguments, **options)

    EventManager.fire_event, BaseEvent.__init__ = fire_unless_debug, fill_unless_debug
