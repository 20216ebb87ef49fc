"""What a backend hands to each stage: the settings, and tables that are read on demand."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from labelcert.engine.settings import Settings

R = TypeVar("R", bound=NamedTuple)
T = TypeVar("T")


class Table(Protocol):
    """What `dbt.ref` and `dbt.source` give. A record's fields name the columns to read."""

    def __hash__(self) -> int: ...

    def where(self, **allowed: Collection[Any]) -> "Table":
        """The rows that hold one of the given values in each named column."""

    def records(self, record: type[R]) -> list[R]: ...

    def distinct(self, record: type[R]) -> list[R]: ...


class Cache:
    """Work that stages share. Each key names all that its value depends on."""

    def __init__(self, earlier: "Cache | None" = None) -> None:
        self._values: dict[Hashable, Any] = {}
        self._earlier = earlier._values if earlier else {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values or key in self._earlier

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._values:
            self._values[key] = self._earlier[key] if key in self._earlier else make()
        value: T = self._values[key]
        return value


@dataclass(frozen=True)
class Session:
    """The `session` argument of the package's Python models."""

    settings: Settings
    warn: Callable[[str], None]
    build_id: str = ""
    cache: Cache = field(default_factory=Cache)
