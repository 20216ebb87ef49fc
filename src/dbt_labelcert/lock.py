"""One writer at a time: an advisory lock on Postgres, and a lease wherever the warehouse has no lock of its own."""

import itertools
import threading
import time
from typing import Any

from dbt.adapters.contracts.connection import Connection, ConnectionState
from dbt.adapters.events.logging import AdapterLogger

from dbt_labelcert.lease import Lease
from labelcert.errors import InputError

WAIT_SECONDS = 600
WAITING = "waiting for another build, or an import, to end"
_NAME = "labelcert lock"
_one_thread = threading.Lock()
_leases: dict[Any, Lease] = {}


def kind_for(dialect: str, credentials: Any) -> str | None:
    """None for a DuckDB file and Spark's local metastore, which admit only one process."""
    if dialect == "postgres":
        return "advisory"
    if dialect == "duckdb":
        return "lease" if getattr(credentials, "is_motherduck", False) else None
    return None if dialect == "spark" and credentials.method == "session" else "lease"


def hold(adapter: Any, dialect: str, database: str | None, schema: str) -> bool:
    """Keep other writers out until this dbt command ends or dies. Returns whether there can be any."""
    kind = kind_for(dialect, adapter.config.credentials)
    with _one_thread:
        if kind == "advisory" and _NAME not in adapter.connections.thread_connections:
            _hold_advisory(adapter, schema)
        elif kind == "lease" and adapter not in _leases:
            _hold_lease(adapter, database, schema)
    return kind is not None


def check(adapter: Any) -> None:
    """Stop if another writer may have taken over."""
    if (lease := _leases.get(adapter)) and lease.has_lapsed():
        raise InputError(f"could not renew its lock in {lease.table}, so another build may have begun; run this again")


def _say_waiting() -> None:
    AdapterLogger("labelcert").info(WAITING)


def _busy(schema: str) -> InputError:
    return InputError(f"another build is writing labelcert's tables in {schema}; build again once it ends")


def _hold_lease(adapter: Any, database: str | None, schema: str) -> None:
    """dbt has no event for the end of a command, so the lease ends just before dbt closes its connections."""
    manager = adapter.connections
    lease = Lease(adapter, adapter.Relation.create(database, schema, "labelcert_lock"))
    if not lease.take(WAIT_SECONDS, _say_waiting):
        raise _busy(schema)
    _leases[adapter] = lease

    def cleanup_all() -> None:
        del manager.cleanup_all
        _leases.pop(adapter).end()
        manager.cleanup_all()

    manager.cleanup_all = cleanup_all


def _hold_advisory(adapter: Any, schema: str) -> None:
    """dbt closes each model's connection, so the lock gets its own, filed among those that dbt closes at the end."""
    manager = adapter.connections
    connection = manager.open(
        Connection(type=adapter.type(), name=_NAME, state=ConnectionState.INIT, transaction_open=False,
                   handle=None, credentials=adapter.config.credentials)
    )  # fmt: skip
    cursor = connection.handle.cursor()
    deadline = time.monotonic() + WAIT_SECONDS
    for tries in itertools.count():
        cursor.execute("select pg_try_advisory_lock(hashtext('labelcert'), hashtext(%s))", (schema,))
        (is_held,) = cursor.fetchone()
        connection.handle.commit()
        if is_held:
            break
        if not tries:
            _say_waiting()
        if time.monotonic() > deadline:
            manager.close(connection)
            raise _busy(schema)
        time.sleep(0.5)
    with manager.lock:
        manager.thread_connections[_NAME] = connection
