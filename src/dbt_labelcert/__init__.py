"""The dbt plugin, which lets labelcert's Python models run in dbt's own process on every warehouse.

dbt imports each top-level module named `dbt_*`, whatever the project, so this one changes nothing for other models. It
adds `adapter.labelcert()`, and lets `dbt clone` take the package's models.
"""

from typing import TYPE_CHECKING, Any

from dbt.adapters.base.impl import BaseAdapter
from dbt.context.providers import ModelContext

if TYPE_CHECKING:
    from dbt_labelcert.bridge import Bridge


def _bridge(adapter: Any) -> "Bridge":
    from dbt_labelcert.bridge import Bridge

    return Bridge(adapter)


def _offer_to_jinja(adapter_class: Any) -> None:
    adapter_class._available_ |= {"labelcert"}
    for subclass in adapter_class.__subclasses__():
        _offer_to_jinja(subclass)


def _is_cloned(context: Any) -> bool:
    return bool(context.model.package_name == "labelcert" and context.config.args.which == "clone")


def _sql(context: Any) -> Any:
    """Where tables cannot be cloned, dbt makes a view of `sql`, which it leaves empty for a Python model."""
    return context.compiled_code if _is_cloned(context) else context.sql


def _defer_relation(context: Any) -> Any:
    """Without `labelcert_predictions`, most of the package's models have no table to clone."""
    source = context.defer_relation
    is_missing = (
        source
        and _is_cloned(context)
        and not context.adapter.get_relation(source.database, source.schema, source.identifier)
    )
    return None if is_missing else source


BaseAdapter.labelcert = _bridge
_offer_to_jinja(BaseAdapter)
ModelContext._context_members_["sql"] = property(_sql)
ModelContext._context_members_["defer_relation"] = property(_defer_relation)
