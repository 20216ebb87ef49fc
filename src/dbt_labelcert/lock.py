"""One build at a time on Postgres. DuckDB and a local Spark metastore admit only one process anyway."""

import threading
import time
from typing import Any

from dbt.adapters.contracts.connection import Connection, ConnectionState

from labelcert.errors import InputError

WAIT_SECONDS = 600
_NAME = "labelcert lock"
_one_thread = threading.Lock()


def hold(adapter: Any, schema: str) -> None:
    """Hold an advisory lock until this dbt command ends or dies.

    dbt closes each model's connection, so the lock gets its own, filed among those that dbt closes at the end.
    """
    manager = adapter.connections
    with _one_thread:
        if _NAME in manager.thread_connections:
            return
        connection = manager.open(
            Connection(type=adapter.type(), name=_NAME, state=ConnectionState.INIT, transaction_open=False,
                       handle=None, credentials=adapter.config.credentials)
        )  # fmt: skip
        cursor = connection.handle.cursor()
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            cursor.execute("select pg_try_advisory_lock(hashtext('labelcert'), hashtext(%s))", (schema,))
            (is_held,) = cursor.fetchone()
            connection.handle.commit()
            if is_held:
                break
            if time.monotonic() > deadline:
                manager.close(connection)
                raise InputError(f"another build is writing labelcert's tables in {schema}; build again once it ends")
            time.sleep(0.5)
        with manager.lock:
            manager.thread_connections[_NAME] = connection
