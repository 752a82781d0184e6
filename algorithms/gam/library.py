"""GAMs on random subspaces, as a library of members."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.gam.basis import Basis
from ensembench.algorithms.gam.members import GAMMembers
from ensembench.algorithms.gam.sample import gather_terms, merge_rows
from ensembench.algorithms.gam.scoring import local_scoring
from ensembench.algorithms.library import Batch
from ensembench.algorithms.sampling import MaxFeatures, draw_subspaces, subspace_size
from ensembench.algorithms.table import Table, dummy_widths

DegreesOfFreedom = float | Sequence[float] | NDArray
MAX_DF = 50
MAX_COEFFICIENTS = 5_000  # of one member, whose fit holds a few square matrices of that side


@dataclass(frozen=True)
class GAMLibrary:
    """Logistic additive models, each on `max_features` of the dummy-coded columns.

    `df` is one number, or one for each column of the table.
    """

    df: DegreesOfFreedom = 4
    max_features: MaxFeatures = "sqrt"

    def prepare(
        self, table: Table, y: NDArray[np.int64], weights: NDArray | None = None
    ) -> "GAMGrower":
        """Build the splines. Positive `weights` tell it how many rows each row stands for."""
        df = df_per_dummy(self.df, table)
        basis = Basis.build(table.dummies, df, weights)
        n_columns = subspace_size(self.max_features, len(df))
        width = 1 + int(np.sort(np.diff(basis.starts))[-n_columns:].sum())
        if width > MAX_COEFFICIENTS:
            raise ValueError(
                f"A GAM on {n_columns:,} of these columns has up to {width:,} coefficients, and "
                f"the limit is {MAX_COEFFICIENTS:,}: use fewer columns or a lower df."
            )
        return GAMGrower(basis, basis.expand(table.dummies), y, n_columns, width)


def df_per_dummy(df: DegreesOfFreedom, table: Table) -> NDArray[np.float64]:
    """Check `df`, and spread it over the dummy-coded columns."""
    given, n_columns = np.asarray(df), len(table.n_levels)
    if given.dtype.kind not in "iuf" or not ((given >= 1) & (given <= MAX_DF)).all():
        raise ValueError(f"df takes numbers from 1 to {MAX_DF}, not {df!r}.")
    if given.shape not in ((), (n_columns,)):
        raise ValueError(f"df needs one number, or one for each of {n_columns} columns: {df!r}.")
    return np.repeat(np.full(n_columns, given, np.float64), dummy_widths(table.n_levels))


@dataclass(frozen=True)
class GAMGrower:
    basis: Basis
    design: NDArray[np.float32]  # (functions, rows)
    y: NDArray[np.int64]
    n_columns: int  # of each member
    width: int  # the most functions that a member can have

    def grow(self, batch: Batch) -> GAMMembers:
        subspaces = draw_subspaces(batch.seeds, len(self.basis.df), self.n_columns)
        if len(batch.counts) > 1:
            return self.fit(subspaces, batch.counts)
        # On the same rows, members that drew the same columns are the same model.
        distinct, inverse = np.unique(subspaces, axis=0, return_inverse=True)
        return self.fit(distinct, batch.counts).take(inverse.ravel())

    def fit(self, subspaces: NDArray[np.int32], counts: NDArray) -> GAMMembers:
        """One member for each row of `subspaces`. `counts` has a row for each, or one for all."""
        functions = np.full((len(subspaces), self.width), -1, np.int32)
        coefficients = np.zeros(functions.shape)
        bits, starts, signs = self.design.view(np.uint32), self.basis.starts, 2.0 * self.y - 1.0
        for member, columns in enumerate(subspaces):
            own_counts = counts[member % len(counts)].astype(np.float64)
            rows, totals = merge_rows(bits, starts[columns], self.y, own_counts)
            x, used, bounds, df = gather_terms(self.design, starts, self.basis.df, columns, rows)
            functions[member, : len(used)] = used
            coefficients[member, : len(used)] = local_scoring(x, bounds, df, signs[rows], totals)
        return GAMMembers(self.basis, functions, coefficients)
