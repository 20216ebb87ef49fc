"""A lock made of inserts and selects on one table, for any warehouse.

A writer adds its claim and then reads the table. Of two that do so at once, at least one sees the other and steps back.
The holder adds a row every so often. A waiter that sees no new one for `EXPIRY_SECONDS` takes the holder for dead, and
ends its claim. Each goes by its own clock, so the clocks need not agree.
"""

import contextlib
import contextvars
import random
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dbt_common.exceptions import DbtRuntimeError

from labelcert.errors import InputError

POLL_SECONDS = 2.0
RENEWAL_SECONDS = 20.0
TRUSTED_SECONDS = 90.0
"""The holder begins no write if its last row is older than this."""
EXPIRY_SECONDS = 120.0


class Lease:
    def __init__(self, adapter: Any, table: Any) -> None:
        self.table = table
        self._adapter = adapter
        self._claim = ""
        self._renewed_at = 0.0
        self._has_ended = threading.Event()
        self._context = contextvars.copy_context()
        # dbt gives each thread a connection, so these statements stay out of any model's transaction.
        self._sender = ThreadPoolExecutor(1)
        self._renewer = threading.Thread(target=self._renew, daemon=True)

    def take(self, patience: float, on_wait: Callable[[], None]) -> bool:
        """Whether the lease was had within so many seconds."""
        deadline = time.monotonic() + patience
        while not self._try_claim():
            on_wait()
            if not self._wait_for_others(deadline):
                return False
        self._renewer.start()
        return True

    def has_lapsed(self) -> bool:
        """By the wall clock, which goes on while the machine sleeps."""
        return time.time() - self._renewed_at > TRUSTED_SECONDS

    def end(self) -> None:
        self._has_ended.set()
        self._renewer.join()
        with contextlib.suppress(DbtRuntimeError):  # the claim then expires
            self._add(self._claim, is_ended=True)
        self._sender.shutdown()

    def _try_claim(self) -> bool:
        self._claim, self._renewed_at = f"claim-{uuid.uuid4().hex}", time.time()
        try:
            self._add(self._claim)
        except DbtRuntimeError:
            self._add_first_claim()
        if self._open_claims().keys() == {self._claim}:
            return True
        self._add(self._claim, is_ended=True)
        return False

    def _add_first_claim(self) -> None:
        text = "text" if self._adapter.type() == "postgres" else "string"
        failure = None
        try:
            self._send(f"create table if not exists {self.table} (claim {text}, is_ended boolean)")
        except DbtRuntimeError as error:  # another writer may be creating it too
            failure = error
        try:
            self._add(self._claim)
        except DbtRuntimeError as error:
            raise InputError(
                f"cannot write {self.table}, which keeps two builds apart: {(failure or error).msg.strip()}\n"
                "Use a role that may create that table, read it and add rows to it."
            ) from None

    def _wait_for_others(self, deadline: float) -> bool:
        first_seen: dict[tuple[str, int], float] = {}
        while time.monotonic() < deadline:
            time.sleep(random.uniform(0, 2 * POLL_SECONDS))  # so that two that stepped back do not meet again
            asked_at = time.monotonic()
            if not (claims := self._open_claims()):
                return True
            for claim, rows in claims.items():
                if asked_at - first_seen.setdefault((claim, rows), time.monotonic()) > EXPIRY_SECONDS:
                    self._add(claim, is_ended=True)
        return False

    def _renew(self) -> None:
        while not self._has_ended.wait(RENEWAL_SECONDS) and not self.has_lapsed():
            began_at = time.time()
            with contextlib.suppress(DbtRuntimeError):  # the next try may be in time
                self._add(self._claim)
                if not self.has_lapsed():
                    self._renewed_at = began_at

    def _open_claims(self) -> dict[str, int]:
        rows = self._send(
            f"select claim, count(*) as row_count from {self.table} group by claim "
            "having count(case when is_ended then 1 end) = 0",
            fetch=True,
        )
        return {claim: int(count) for claim, count in rows}

    def _add(self, claim: str, is_ended: bool = False) -> None:
        self._send(f"insert into {self.table} (claim, is_ended) values ('{claim}', {str(is_ended).lower()})")

    def _send(self, sql: str, fetch: bool = False) -> Any:
        def send() -> Any:
            with self._adapter.connection_named("labelcert lock"):
                _, rows = self._adapter.execute(sql, auto_begin=True, fetch=fetch)
                self._adapter.commit_if_has_connection()
                return rows

        return self._sender.submit(self._context.run, send).result()
