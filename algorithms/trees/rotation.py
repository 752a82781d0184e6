"""Rotation Forest: each tree sees the columns through its own small PCAs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils._param_validation import Interval

from ensembench.algorithms.committee import Committee
from ensembench.algorithms.jit import inner_kernel, kernel
from ensembench.algorithms.library import Batch
from ensembench.algorithms.table import Scaling, Table
from ensembench.algorithms.trees.columns import rank_columns
from ensembench.algorithms.trees.forest import ROWS_AT_ONCE, Forest, descend, make_scratch
from ensembench.algorithms.trees.grower import grow_forest
from ensembench.algorithms.trees.library import TreeLibrary
from ensembench.algorithms.trees.scores import pack


class RotationForestClassifier(Committee):
    """The Rotation Forest of Rodriguez, Kuncheva and Alonso, on unpruned CART trees.

    Parameters
    ----------
    n_estimators : the number of trees.
    group_size : columns in each PCA.
    sample_fraction : the size of each PCA's sample, as a share of the rows of its classes.
    bootstrap : whether each tree trains on a bootstrap sample. In the original it does not.
    fusion, oob_score, random_state, n_jobs : as in `TreeEnsembleClassifier`.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Committee._parameter_constraints,
        "group_size": [Interval(Integral, 1, None, closed="left")],
        "sample_fraction": [Interval(Real, 0, 1, closed="right")],
    }

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        group_size: int = 3,
        sample_fraction: float = 0.75,
        bootstrap: bool = False,
        fusion: str = "mean",
        oob_score: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.group_size = group_size
        self.sample_fraction = sample_fraction
        self.bootstrap = bootstrap
        self.fusion = fusion
        self.oob_score = oob_score
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _library(self) -> "RotationLibrary":
        return RotationLibrary(self.group_size, self.sample_fraction)


@dataclass(frozen=True)
class RotationLibrary:
    group_size: int = 3
    sample_fraction: float = 0.75
    trees: TreeLibrary = TreeLibrary(max_features=None)  # noqa: RUF009 (frozen)

    def prepare(self, table: Table, y: NDArray[np.int64]) -> "RotationGrower":
        scaling = Scaling.learn(table.dummies)
        return RotationGrower(self, scaling, _by_column(scaling, table), y)


@dataclass(frozen=True)
class RotationGrower:
    library: RotationLibrary
    scaling: Scaling
    by_column: NDArray[np.float64]  # (columns, rows), scaled
    y: NDArray[np.int64]

    def grow(self, batch: Batch) -> "RotatedForest":
        return RotatedForest.join([self._grow_one(batch, member) for member in range(len(batch))])

    def _grow_one(self, batch: Batch, member: int) -> "RotatedForest":
        seed, counts = batch.seeds[member : member + 1], batch.counts_of(member)
        by_column, y = self.by_column, self.y
        if not counts.all():
            rows = np.flatnonzero(counts)
            by_column, y, counts = by_column.take(rows, axis=1), y[rows], counts[rows]
        groups, axes = self._draw_rotation(by_column, y, np.random.default_rng(seed))
        rotated = np.empty((groups.size, len(y)))
        _rotate_all(by_column, groups, axes, rotated)
        columns = rank_columns(rotated, np.zeros(groups.size, np.int64))
        rules = self.library.trees.rules(len(self.y), groups.size)
        tree = grow_forest(columns, counts[None], pack(y, 1), seed, rules)
        return RotatedForest(self.scaling, groups[None], axes[None], tree)

    def _draw_rotation(
        self, by_column: NDArray, y: NDArray, random: np.random.Generator
    ) -> tuple[NDArray, NDArray]:
        """Groups of columns (groups, size), and each group's principal axes as columns."""
        size = min(int(self.library.group_size), len(by_column))
        n_groups = -(-len(by_column) // size)
        # A short last group is filled from the first.
        groups = np.resize(random.permutation(len(by_column)), (n_groups, size))
        # With rows in class order, each non-empty subset of the classes is one run of rows.
        n_zeros = len(y) - int(y.sum())
        runs = [(0, len(y))] + [(0, n_zeros), (n_zeros, len(y))] * (0 < n_zeros < len(y))
        chosen = np.array(runs)[random.integers(len(runs), size=n_groups)]
        scatter = np.empty((n_groups, size, size))
        by_class, share = np.argsort(y, kind="stable"), float(self.library.sample_fraction)
        draws, sample = random.random(n_groups * len(y)), np.empty((size, len(y)))
        _scatter_of_samples(by_column, groups, by_class, chosen, share, draws, sample, scatter)
        return groups, np.ascontiguousarray(np.linalg.eigh(scatter)[1])


@dataclass(frozen=True)
class RotatedForest:
    scaling: Scaling
    groups: NDArray[np.int64]  # (trees, groups, size)
    axes: NDArray[np.float64]  # (trees, groups, size, size)
    forest: Forest

    def __len__(self) -> int:
        return len(self.forest)

    def predict(self, table: Table) -> NDArray[np.float64]:
        reached = np.empty((len(self), len(table)))
        rotated = np.empty((self.groups[0].size, min(ROWS_AT_ONCE, len(table))))
        by_column, nodes, starts = (
            _by_column(self.scaling, table),
            self.forest.nodes,
            self.forest.starts,
        )
        _predict(by_column, self.groups, self.axes, nodes, starts, rotated, make_scratch(), reached)
        return reached

    def take(self, indices: NDArray) -> Self:
        forest = self.forest.take(indices)
        return replace(self, groups=self.groups[indices], axes=self.axes[indices], forest=forest)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            parts[0].scaling,
            np.concatenate([part.groups for part in parts]),
            np.concatenate([part.axes for part in parts]),
            Forest.join([part.forest for part in parts]),
        )


def _by_column(scaling: Scaling, table: Table) -> NDArray[np.float64]:
    return np.ascontiguousarray(scaling.apply(table.dummies).T)


@kernel(fastmath={"reassoc"})
def _scatter_of_samples(
    by_column: NDArray,
    groups: NDArray,
    by_class: NDArray,
    runs: NDArray,
    share: float,
    draws: NDArray,
    sample: NDArray,
    scatter: NDArray,
) -> None:
    """Each group's centred sums of products, over a sample with replacement from its run."""
    for group in range(len(groups)):
        pool, own_draws = by_class[runs[group, 0] : runs[group, 1]], draws[group * len(by_class) :]
        n_sampled = max(1, int(share * len(pool)))
        for one in range(groups.shape[1]):
            values, total = by_column[groups[group, one]], 0.0
            for index in range(n_sampled):
                sample[one, index] = values[pool[int(own_draws[index] * len(pool))]]
                total += sample[one, index]
            for index in range(n_sampled):
                sample[one, index] -= total / n_sampled
            for other in range(one + 1):
                total = 0.0
                for index in range(n_sampled):
                    total += sample[one, index] * sample[other, index]
                scatter[group, one, other] = scatter[group, other, one] = total


@inner_kernel
def _rotate(
    by_column: NDArray, first: int, count: int, groups: NDArray, axes: NDArray, rotated: NDArray
) -> None:
    """Rotate `count` rows from `first` on. Training and prediction must round alike."""
    size = groups.shape[1]
    for group in range(len(groups)):
        for axis in range(size):
            out = rotated[group * size + axis]
            for row in range(count):
                out[row] = 0
            for one in range(size):
                values, loading = by_column[groups[group, one], first:], axes[group, one, axis]
                for row in range(count):
                    out[row] += loading * values[row]


@kernel
def _rotate_all(by_column: NDArray, groups: NDArray, axes: NDArray, rotated: NDArray) -> None:
    _rotate(by_column, np.int64(0), by_column.shape[1], groups, axes, rotated)


@kernel
def _predict(
    by_column: NDArray,
    groups: NDArray,
    axes: NDArray,
    nodes: NDArray,
    starts: NDArray,
    rotated: NDArray,
    scratch: NDArray,
    reached: NDArray,
) -> None:
    for first in range(0, by_column.shape[1], ROWS_AT_ONCE):
        count = min(ROWS_AT_ONCE, by_column.shape[1] - first)
        for member in range(len(groups)):
            _rotate(by_column, first, count, groups[member], axes[member], rotated)
            descend(nodes[starts[member] :], rotated.T[:count], reached[member, first:], scratch)
