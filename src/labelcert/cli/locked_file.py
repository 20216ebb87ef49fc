"""Waiting for a DuckDB file that another program holds."""

import re
import time
from collections.abc import Callable
from typing import TypeVar

import duckdb

from labelcert.cli.next_steps import LOCKED
from labelcert.errors import InputError

WAIT_SECONDS = 60
T = TypeVar("T")


def once_free(attempt: Callable[[], T]) -> T:
    """Try again for as long as the file is in the way, up to `WAIT_SECONDS`."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return attempt()
        except (InputError, duckdb.IOException) as error:
            if not re.search(LOCKED, str(error)) or time.monotonic() > deadline:
                raise
        time.sleep(0.25)
