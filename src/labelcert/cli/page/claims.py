"""Which questions each open page has in hand, so that colleagues get different ones, also on different machines."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Collection

from dbt_common.exceptions import DbtRuntimeError

from labelcert.cli.queue import Item, same_person
from labelcert.cli.warehouse import Warehouse

TABLE = "labelcert_page_claims"
BUILD = "build"
"""What a page claims while it builds."""
SECONDS = 300
"""How long a claim outlasts its page's last step."""

_COLUMNS = {"person": "string", "claim": "string", "expires_at": "bigint"}


def claim_of(item: Item) -> str:
    return _digest(item.task, item.item_id)


def _digest(*parts: str) -> str:
    """The table is out of the reach of `erase`, so it holds no id and no name."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


class Claims:
    """Use it inside `connected(writes=True)`, with the lock held. Answering never depends on the table."""

    def __init__(self, warehouse: Warehouse, annotator: str) -> None:
        self._warehouse, self._person = warehouse, _digest(same_person(annotator))
        self._table = warehouse.beside("imported_answers", TABLE)
        self._types = {column: warehouse.macro("_type", name=kind) for column, kind in _COLUMNS.items()}
        self._exists = self.holds_any = False
        self.obstacle = "Spark's plain tables have no DELETE" if warehouse.dialect == "spark" else None
        """Why the table cannot be used."""

    def of_colleagues(self) -> Counter[str]:
        """How many other people hold each claim."""
        if self.obstacle:
            return Counter()
        try:
            if not self._exists:
                columns = ", ".join(f"{column} {kind}" for column, kind in self._types.items())
                self._warehouse.commit(f"create table if not exists {self._table} ({columns})")
                self._exists = True
            rows = self._warehouse.rows(f"select claim from {self._table} where not ({self._own_or_expired()})")
        except DbtRuntimeError as error:
            self._give_up(error)
            return Counter()
        return Counter(row["claim"] for row in rows)

    def hold(self, claims: Collection[str]) -> None:
        """Replace this person's claims."""
        if self.obstacle:
            return
        expires_at = int(time.time()) + SECONDS
        rows = [{"person": self._person, "claim": claim, "expires_at": expires_at} for claim in claims]
        inserts = [f"insert into {self._table}\n{select}" for select in self._warehouse.selects(rows, self._types)]
        try:
            self._warehouse.commit(f"delete from {self._table} where {self._own_or_expired()}", *inserts)
            self.holds_any = bool(claims)
        except DbtRuntimeError as error:
            self._give_up(error)

    def _own_or_expired(self) -> str:
        return f"person = {self._warehouse.literal(self._person)} or expires_at <= {int(time.time())}"

    def _give_up(self, error: DbtRuntimeError) -> None:
        self._warehouse.roll_back()
        self.obstacle = " ".join(str(error.msg).split())

    def try_again(self) -> None:
        """The table may have been dropped, or rights to it granted."""
        if self._warehouse.dialect != "spark":
            self._exists, self.obstacle = False, None
