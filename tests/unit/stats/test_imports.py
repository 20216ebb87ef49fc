"""The statistics stand alone."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import labelcert.stats

STATS = Path(labelcert.stats.__file__).parent


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", sorted(STATS.rglob("*.py")), ids=lambda path: str(path.relative_to(STATS)))
def test_stats_imports_nothing_else_of_labelcert(path):
    own = [name for name in imported(path) if name.startswith(("labelcert", "."))]
    assert [name for name in own if not name.startswith("labelcert.stats.")] == []


def test_the_slow_parts_of_scipy_are_imported_only_when_used():
    code = "import sys, labelcert.contracts.diagnostics; print({'scipy.stats', 'scipy.optimize'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
