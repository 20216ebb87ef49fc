"""Certify machine labels and report true rates from a blind random sample."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from labelcert.errors import InputError

if TYPE_CHECKING:
    from labelcert.one_call import certify, estimate_rates
    from labelcert.study import Study

__version__ = "0.5.0"
__all__ = ["InputError", "Study", "certify", "estimate_rates"]


def __getattr__(name: str) -> Any:
    """The API is imported when it is first used, which spares dbt and the command its libraries."""
    if name not in __all__:
        raise AttributeError(f"module 'labelcert' has no attribute '{name}'")
    return getattr(import_module("labelcert.study" if name == "Study" else "labelcert.one_call"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
