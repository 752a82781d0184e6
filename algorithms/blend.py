"""How members' predictions become one prediction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import kernel
from ensembench.algorithms.library import Members, blocks, map_threads
from ensembench.algorithms.table import Table

# (predictions: members x rows, picked, weights) -> probability of class 1 per row.
Fusion = Callable[[NDArray, NDArray, NDArray], NDArray[np.float64]]

TRIMMED_SHARE = 0.1


def weighted_sum(predictions: NDArray, picked: NDArray, weights: NDArray) -> NDArray[np.float64]:
    """Adds members one by one, so a row's sum does not depend on its company, as BLAS's does."""
    total = np.zeros(predictions.shape[1])
    _accumulate(predictions, picked, weights, total)
    return total


@kernel
def _accumulate(predictions: NDArray, picked: NDArray, weights: NDArray, total: NDArray) -> None:
    for slot in range(len(picked)):
        member, weight = predictions[picked[slot]], weights[slot]
        for row in range(len(total)):
            total[row] += weight * member[row]


def mean(predictions: NDArray, picked: NDArray, weights: NDArray) -> NDArray[np.float64]:
    return np.minimum(weighted_sum(predictions, picked, weights) / weights.sum(), 1.0)


def vote(predictions: NDArray, picked: NDArray, weights: NDArray) -> NDArray[np.float64]:
    """The share of members that favour class 1. One that gives exactly 0.5 casts half a vote."""
    votes = np.sign(predictions[picked] - 0.5) / 2 + 0.5
    return mean(votes, np.arange(len(picked)), weights)


def median(predictions: NDArray, picked: NDArray, weights: NDArray) -> NDArray[np.float64]:
    return np.median(predictions[picked], axis=0)


def trimmed_mean(predictions: NDArray, picked: NDArray, weights: NDArray) -> NDArray[np.float64]:
    """The mean without the highest and the lowest tenth of each row's predictions."""
    cut = int(TRIMMED_SHARE * len(picked))
    middle = np.arange(cut, len(picked) - cut)
    return mean(np.sort(predictions[picked], axis=0), middle, np.ones(len(middle)))


@dataclass(frozen=True)
class Blend:
    """One ensemble out of a set of members."""

    picked: NDArray[np.int64]  # distinct indices of members
    weights: NDArray[np.float64]  # one for each picked member
    fuse: Fusion = mean  # must pickle
    facts: dict[str, float] = field(default_factory=dict)  # such as its final size


@dataclass(frozen=True)
class Ensemble:
    """A fitted binary model, which holds only the members that its blend uses."""

    members: Members
    blend: Blend

    @classmethod
    def trimmed(cls, members: Members, blend: Blend) -> "Ensemble":
        order = np.arange(len(blend.picked))
        if len(order) == len(members) and np.array_equal(order, blend.picked):
            return cls(members, blend)
        return cls(members.take(blend.picked), replace(blend, picked=order))


def predict_blends(
    members: Members, blends: Sequence[Blend], table: Table, n_jobs: int | None
) -> NDArray[np.float64]:
    """Each blend's probability of class 1, from one pass of the members: (blends, rows)."""
    fused = np.empty((len(blends), len(table)))

    def predict_block(block: slice) -> None:
        predictions = members.predict(table.rows(block))
        for index, blend in enumerate(blends):
            fused[index, block] = blend.fuse(predictions, blend.picked, blend.weights)

    map_threads(predict_block, blocks(len(table), len(members), n_jobs), n_jobs)
    return fused
