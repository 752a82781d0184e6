"""Stacking with linear regression at the meta level (Wolpert, 1992)."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from sklearn.utils._param_validation import Interval

from ensembench.algorithms.base import EnsembleClassifier
from ensembench.algorithms.blend import Blend, weighted_sum
from ensembench.algorithms.libraries import LIBRARY_CONSTRAINT, resolve_library
from ensembench.algorithms.library import Batch, Members, grow_in_threads
from ensembench.algorithms.sampling import spawn_seeds
from ensembench.algorithms.table import Table

_RIDGE = 1e-8  # per row; it only settles the weights of collinear members
_EDGE = 0.01  # outputs this near to 0 or 1, or beyond, are squeezed instead of clipped


class LinearStackingClassifier(EnsembleClassifier):
    """Weighs members by least squares on their cross-validated predictions.

    Parameters
    ----------
    library : None for random trees, or one or several scikit-learn classifiers.
    n_estimators : the budget of fits. Each member is fitted once for each fold and once on all
        rows, so there are `n_estimators // (n_folds + 1)` members, and at least one.
    n_folds : stratified folds; at most one for each row.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **EnsembleClassifier._parameter_constraints,
        "library": LIBRARY_CONSTRAINT,
        "n_folds": [Interval(Integral, 2, None, closed="left")],
    }

    def __init__(
        self,
        library: Any = None,
        *,
        n_estimators: int = 550,
        n_folds: int = 10,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.library = library
        self.n_estimators = n_estimators
        self.n_folds = n_folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _validate_params(self) -> None:
        super()._validate_params()
        if isinstance(self.library, str):
            # Its boosted members stop by the held-out rows, and the final fit has none.
            raise ValueError("library='mixed' is for ensemble selection, not for stacking.")

    def _combine(
        self, table: Table, y: NDArray[np.int64], seed: int, sizes: Sequence[int]
    ) -> tuple[Members, list[Blend]]:
        member_seed, fold_seed = spawn_seeds(seed, 2)
        lengths = [max(1, size // (self.n_folds + 1)) for size in sizes]
        seeds = spawn_seeds(member_seed, max(lengths))
        grower = resolve_library(self.library).prepare(table, y)

        def grow(on_rows: NDArray[np.bool_]) -> Members:
            batch = Batch(on_rows[np.newaxis].astype(np.int32), seeds, np.arange(len(seeds)))
            return grow_in_threads(grower, batch, self.n_jobs)

        folds = _deal_folds(y, self.n_folds, fold_seed)
        held_out = np.empty((len(seeds), len(y)))
        for fold in np.unique(folds):
            held_out[:, folds == fold] = grow(folds != fold).predict(table.rows(folds == fold))
        return grow(np.ones(len(y), bool)), [_regress(held_out[:length], y) for length in lengths]


def _deal_folds(y: NDArray[np.int64], n_folds: int, seed: np.uint64) -> NDArray[np.int64]:
    """Deal the shuffled rows of one class, then those of the other, round the folds."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    folds = np.empty(len(y), np.int64)
    folds[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % n_folds
    return folds


def _regress(predictions: NDArray[np.float64], y: NDArray[np.int64]) -> Blend:
    centres = predictions.mean(axis=1)
    centred = predictions - centres[:, np.newaxis]
    gram = centred @ centred.T + _RIDGE * len(y) * np.eye(len(centred))
    weights = solve(gram, centred @ (y - y.mean()), assume_a="pos")
    return Blend(np.arange(len(weights)), weights, _Regression(y.mean() - centres @ weights))


@dataclass(frozen=True)
class _Regression:
    intercept: float

    def __call__(self, predictions: NDArray, picked: NDArray, weights: NDArray) -> NDArray:
        return squeeze(self.intercept + weighted_sum(predictions, picked, weights))


def squeeze(output: NDArray[np.float64]) -> NDArray[np.float64]:
    """Map onto (0, 1), strictly increasing: the identity, with a hyperbola at each end."""
    inside = output.clip(_EDGE, 1 - _EDGE)
    excess = output - inside
    return inside + _EDGE * excess / (_EDGE + np.abs(excess))
