"""The dbt plugin, which lets labelcert's Python models run in dbt's own process on every warehouse.

dbt imports each top-level module named `dbt_*`, whatever the project, so this one only adds `adapter.labelcert()`.
"""

from typing import TYPE_CHECKING, Any

from dbt.adapters.base.impl import BaseAdapter

if TYPE_CHECKING:
    from dbt_labelcert.bridge import Bridge


def _bridge(adapter: Any) -> "Bridge":
    from dbt_labelcert.bridge import Bridge

    return Bridge(adapter)


def _offer_to_jinja(adapter_class: Any) -> None:
    adapter_class._available_ |= {"labelcert"}
    for subclass in adapter_class.__subclasses__():
        _offer_to_jinja(subclass)


BaseAdapter.labelcert = _bridge
_offer_to_jinja(BaseAdapter)
