"""The SQL of the package's helper macros, without dbt."""

import json
import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import duckdb
import jinja2

from labelcert.dbt_files import ROOT

_CALL = re.compile(r"(?<![\w.])labelcert\.(\w+)")
_DEFINITION = re.compile(r"\{%-? *(?:macro|test) (\w+)")


def files_for(names: Iterable[str], folders: Iterable[Path] = (ROOT / "macros",)) -> list[Path]:
    """The files of some macros and of all that they call. A later folder's macro replaces an earlier one's."""
    paths = [path for folder in folders for path in sorted(folder.rglob("*.sql"))]
    texts = {path: re.sub(r"(?s)\{#.*?#\}", "", path.read_text("utf-8")) for path in paths}
    home = {name: path for path in paths for name in _DEFINITION.findall(texts[path])}
    found = list(dict.fromkeys(home[name] for name in names))
    for path in found:  # it grows meanwhile
        found += sorted({home[name] for name in _CALL.findall(texts[path])} - set(found))
    return found


class _Returned(Exception):
    """How dbt's `return` leaves a macro."""


def render(name: str, *arguments: Any, dialect: str = "duckdb") -> Any:
    """What a macro gives for a warehouse."""
    return _loaded(name, dialect)(*arguments)


@cache
def _loaded(name: str, dialect: str) -> Callable[..., Any]:
    macros: dict[str, Callable[..., Any]] = {}

    def leave(value: Any) -> None:
        raise _Returned(value)

    def call(macro: Callable[..., Any], *given: Any) -> Any:
        try:
            return macro(*given)
        except _Returned as returned:
            return returned.args[0]

    def dispatch(macro: str, _: str) -> Callable[..., Any]:
        return macros.get(f"{dialect}__{macro}") or macros[f"default__{macro}"]

    context = {"labelcert": macros, "adapter": SimpleNamespace(dispatch=dispatch), "return": leave}
    context |= {"modules": {"re": re}, "tojson": json.dumps}
    environment = jinja2.Environment(extensions=["jinja2.ext.do"])
    for path in files_for([name]):
        # Jinja exports no name that starts with an underscore.
        text = re.sub(r"(\{%-? *macro )", r"\1m_", path.read_text("utf-8"))
        module = environment.from_string(text, context).module
        macros |= {own[2:]: partial(call, macro) for own, macro in vars(module).items() if own.startswith("m_")}
    macros["_has_try"] = duckdb_has_try
    return macros[name]


def duckdb_has_try() -> bool:
    return tuple(map(int, duckdb.__version__.split(".")[:2])) >= (1, 4)
