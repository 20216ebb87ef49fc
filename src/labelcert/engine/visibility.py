"""Which answers a contract that draws its own sample may see.

Answers that nobody asked for may lean to errors, as appeals do. So each stays hidden until a contract wants its item.
It then becomes a free request, and is shown at the pace at which people answer the rest of that batch.
"""

from collections.abc import Mapping

from labelcert.engine.keys import random_number
from labelcert.engine.rows import grouped
from labelcert.outcome import Row


def is_free(request: Row) -> bool:
    """Whether the item had all the answers that it needed when it was wanted."""
    return bool(request["answers_wanted"] <= request["answers_before"])


def visible_items(requests: list[Row], responses: Mapping[str, int]) -> set[str]:
    visible: set[str] = set()
    for batch in grouped(requests, "batch_number").values():
        free = [request["item_id"] for request in batch if is_free(request)]
        paid = {request["item_id"]: request for request in batch if not is_free(request)}
        answered = sum(
            responses.get(item, 0) >= request["answers_wanted"] - request["extra_answers"]
            for item, request in paid.items()
        )
        if answered < len(paid):
            free = sorted(free, key=lambda item: random_number("queue", item))[: len(free) * answered // len(paid)]
        visible.update(paid, free)
    return visible
