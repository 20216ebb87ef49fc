"""Which requests count as missing, where the user allows a share of them to go unanswered."""

import numpy as np

from labelcert.stats.frame import Bools, Floats, Ints

_ROUNDING = 1e-9


def written_off(batch: Ints, load: Floats, share: float) -> Bools:
    """For each request, whether it was still unanswered when its batch was written off.

    `batch` numbers the batches from 0, oldest first. `load` says when each answer was read, and is infinite where none
    was. A batch is written off at the first load by which half of it is answered, and at most `share` of the requests
    are unanswered in such batches up to it or up to a later one. No answer's content bears on this.

    >>> written_off(np.array([0, 0, 0, 0, 1, 1]), np.array([1, 1, 1, 2, np.inf, np.inf]), share=0.25).tolist()
    [False, False, False, True, False, False]
    """
    loads, at = np.unique(np.append(load, np.inf), return_inverse=True)
    sizes = np.bincount(batch)[:, None]
    read = np.bincount(batch * len(loads) + at[:-1], minlength=len(sizes) * len(loads)).reshape(-1, len(loads))
    answered = read.cumsum(axis=1)
    is_begun = 2 * answered >= sizes
    fits = ((sizes - answered) * is_begun).cumsum(axis=0) <= share * (sizes * is_begun).cumsum(axis=0) + _ROUNDING
    is_written_off = is_begun & np.logical_or.accumulate((fits & is_begun)[::-1])[::-1]
    return np.asarray(load > loads[is_written_off.argmax(axis=1)][batch])
