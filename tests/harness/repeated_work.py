"""Spares dbt the work that it would repeat in each of the hundreds of builds that the tests run in one process.

The builds that tests start as processes of their own, and the benchmarks, run dbt as it comes.
"""

import functools

from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients import agate_helper
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.events.event_manager import EventManager
from dbt_common.tests import enable_test_caching


def spare():
    enable_test_caching()
    # dbt makes one for each statement, and agate sets up its date parsers each time.
    agate_helper.empty_table = functools.cache(agate_helper.empty_table)
    # dbt inspects the whole stack for each behaviour flag, and each adapter that it makes adds to one list of them.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    _keep_compiled_templates()
    _drop_debug_events()


def _keep_compiled_templates():
    compile_template, compiled = MacroFuzzEnvironment.compile, {}

    def compile_once(environment, source):
        key = type(environment), source
        if key not in compiled:
            compiled[key] = compile_template(environment, source)
        return compiled[key]

    MacroFuzzEnvironment.compile = compile_once


def _drop_debug_events():
    fire = EventManager.fire_event

    def fire_unless_debug(manager, event, level=None, *arguments, **options):
        if (level or event.level_tag()) != "debug":
            fire(manager, event, level, *arguments, **options)

    EventManager.fire_event = fire_unless_debug
