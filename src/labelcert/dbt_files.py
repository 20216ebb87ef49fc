"""The dbt package, as it is installed with the Python one."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

_INSTALLED = Path(__file__).parent
ROOT = _INSTALLED / "dbt_package" if (_INSTALLED / "dbt_package").is_dir() else _INSTALLED.parents[1]  # editable


@cache
def model_files(pattern: str) -> list[Path]:
    return [path for folder in ("models", "python_models") for path in (ROOT / folder).glob(pattern)]


@cache
def model_entry(model: str) -> Any:
    """What a model's .yml file says of it."""
    texts = (path.read_text("utf-8") for path in model_files("*/*.yml"))
    entries = (
        entry for text in texts if f"name: {model}\n" in text for entry in yaml.load(text, yaml.CSafeLoader)["models"]
    )
    return next(entry for entry in entries if entry["name"] == model)


@cache
def column_types(model: str) -> dict[str, str]:
    """A model's columns in order, each with its `data_type`."""
    return {column["name"]: column["data_type"] for column in model_entry(model)["columns"]}
