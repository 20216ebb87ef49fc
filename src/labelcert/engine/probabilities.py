"""Whether the probabilities that a look read are still the same."""

import numpy as np

from labelcert.engine.inputs import Inputs
from labelcert.engine.keys import digest
from labelcert.engine.ledgers import Look
from labelcert.stats.frame import Ints


def changed_probabilities(inputs: Inputs, looks: list[Look]) -> str | None:
    """Probabilities are not frozen with the frame, so each look records a digest of those that it read."""
    for look in looks if inputs.contract.reads_probabilities else ():
        if look.probabilities_key and (look.salt, look.source) == (inputs.test.salt, inputs.test.source):
            sample, first, *others = look.probabilities_key.replace(" ", ",", 1).split(",")
            read = [[str(inputs.test.frame_ids[0]), *first.split()], *(each.split() for each in others)]
            if sample == inputs.contract.sample and any(
                int(part) in inputs.test.frame_ids and _probabilities_of(inputs, int(part), int(size)) != recorded
                for part, size, recorded in read
            ):
                return (
                    "labelcert_probabilities changed after people's answers were read. Restore it, or give the "
                    "predictions a new model_version or prompt_version, which draws a fresh sample."
                )
    return None


def probabilities_key(inputs: Inputs, size: int) -> str:
    """Stands for the probabilities of the pool's first `size` items: a count and a digest for each part."""
    sizes = {part: int((_rows_of(inputs, part) < size).sum()) for part in inputs.test.frame_ids}
    first, *others = (f"{part} {count} {_probabilities_of(inputs, part, count)}" for part, count in sizes.items())
    return ",".join([f"{inputs.contract.sample} {first.partition(' ')[2]}", *others])


def _probabilities_of(inputs: Inputs, part: int, size: int) -> str:
    place = {row: index for index, row in enumerate(_rows_of(inputs, part)[:size].tolist())}
    return digest([(place[row], *stated) for row, *stated in inputs.probabilities if row in place])


def _rows_of(inputs: Inputs, part: int) -> Ints:
    items = inputs.fetched[inputs.test.frame_ids.index(part)].row_of
    return np.flatnonzero([item in items for item in inputs.evidence.pool.item_id.tolist()])
