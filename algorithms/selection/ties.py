"""Pairs of rows that are known to tie. The bounds count them whole, though they are worth half.

Left alone, they would lift every candidate's bound above the best score, and none could be skipped.
"""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import kernel

_MOST_CELLS = 1 << 23  # models x pairs that are followed


class Twins:
    """Rows on which every model agrees. No ensemble can tell them apart."""

    def __init__(self, predictions: NDArray[np.float64], sums: NDArray, n_negative: int) -> None:
        """sums: each row's, over the models."""
        _, firsts, labels = np.unique(sums, return_index=True, return_inverse=True)
        eldest = firsts[labels]
        rows = np.flatnonzero(eldest != np.arange(len(eldest)))
        strangers = rows[~_agree(predictions, rows, eldest[rows]).all(axis=0)]
        eldest[strangers] = strangers
        # How many rows of each class the eldest row of a set of twins stands for.
        self.negatives = np.bincount(eldest[:n_negative], minlength=len(eldest))
        self.positives = np.bincount(eldest[n_negative:], minlength=len(eldest))
        self.n_pairs = int(self.negatives @ self.positives)


class Ties:
    """The other pairs that tie in an ensemble's `total`, followed until a new member parts them."""

    def __init__(
        self, predictions: NDArray[np.float64], twins: Twins, total: NDArray[np.float64]
    ) -> None:
        negatives, positives = np.flatnonzero(twins.negatives), np.flatnonzero(twins.positives)
        negatives = negatives[np.argsort(total[negatives])]
        starts = total[negatives].searchsorted(total[positives], "left")
        lengths = total[negatives].searchsorted(total[positives], "right") - starts
        lengths[lengths.cumsum() > _MOST_CELLS // len(predictions)] = 0
        places = np.arange(lengths.sum()) + np.repeat(starts + lengths - lengths.cumsum(), lengths)
        positives, negatives = positives.repeat(lengths), negatives[places]
        self._weights = twins.positives[positives] * twins.negatives[negatives]
        self._weights[positives == negatives] = 0
        self._agreement = _agree(predictions, positives, negatives)
        self.kept_by = self._agreement @ self._weights  # (models,) pairs that each leaves tied
        self.followed = np.flatnonzero(self._weights)

    def add(self, model: int) -> None:
        stays = self._agreement[model][self.followed]
        if np.count_nonzero(stays) < len(stays):
            parted, self.followed = self.followed[~stays], self.followed[stays]
            self.kept_by -= self._agreement[:, parted] @ self._weights[parted]


def _agree(predictions: NDArray[np.float64], rows: NDArray, others: NDArray) -> NDArray[np.bool_]:
    agreement = np.empty((len(predictions), len(rows)), np.bool_)
    _compare(predictions, rows.astype(np.uint32), others.astype(np.uint32), agreement)
    return agreement


@kernel
def _compare(predictions: NDArray, rows: NDArray, others: NDArray, agreement: NDArray) -> None:
    for model in range(len(agreement)):
        for pair in range(len(rows)):
            agreement[model, pair] = (
                predictions[model, rows[pair]] == predictions[model, others[pair]]
            )
