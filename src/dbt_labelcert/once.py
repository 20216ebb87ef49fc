"""Work that a dbt command does once, whichever of its threads gets there first."""

import threading
from collections.abc import Callable

_started: set[str] = set()
_one_thread = threading.RLock()


def run(key: str, work: Callable[[], object]) -> None:
    """Other threads wait until the work is done, and a call from within it returns. Work that failed is tried again."""
    with _one_thread:
        if key in _started:
            return
        _started.add(key)
        try:
            work()
        except BaseException:
            _started.remove(key)
            raise
