"""Fitted additive models, and their predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.gam.basis import Basis
from ensembench.algorithms.gam.link import lesser_probability
from ensembench.algorithms.jit import kernel
from ensembench.algorithms.table import Table

ROWS_AT_ONCE = 512  # their design stays in cache for all members


@dataclass(frozen=True)
class GAMMembers:
    """Member i's log-odds are the sum of coefficients[i] times the basis's functions[i]."""

    basis: Basis
    functions: NDArray[np.int32]  # (members, most functions), ascending, then padded with -1
    coefficients: NDArray[np.float64]  # the same shape

    def __len__(self) -> int:
        return len(self.functions)

    def predict(self, table: Table) -> NDArray[np.float64]:
        probabilities = np.empty((len(self), len(table)))
        for first in range(0, len(table), ROWS_AT_ONCE):
            design = self.basis.expand(table.dummies[first : first + ROWS_AT_ONCE])
            _predict(design, self.functions, self.coefficients, first, probabilities)
        return probabilities

    def terms(self, columns: range, table: Table) -> NDArray[np.float64]:
        """What those dummy-coded columns add to the log-odds: (members that use them, rows)."""
        first, last = self.basis.starts[[columns.start, columns.stop]]
        members, slots = np.nonzero((self.functions >= first) & (self.functions < last))
        own = np.zeros((len(self), last - first))
        own[members, self.functions[members, slots] - first] = self.coefficients[members, slots]
        return own[np.unique(members)] @ self.basis.expand(table.dummies)[first:last]

    def take(self, indices: NDArray) -> Self:
        return type(self)(self.basis, self.functions[indices], self.coefficients[indices])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        functions = np.concatenate([part.functions for part in parts])
        return cls(parts[0].basis, functions, np.concatenate([part.coefficients for part in parts]))


@kernel(fastmath={"contract"})
def _predict(
    design: NDArray, functions: NDArray, coefficients: NDArray, first: int, out: NDArray
) -> None:
    n_rows = design.shape[1]
    links = np.empty(n_rows, np.float64)
    for member in range(len(functions)):
        for i in range(n_rows):
            links[i] = 0.0
        for slot in range(functions.shape[1]):
            if functions[member, slot] < 0:
                break
            function, amount = np.uint64(functions[member, slot]), coefficients[member, slot]
            for i in range(n_rows):
                links[i] += amount * design[function, i]
        own = out[member, first:]
        for i in range(n_rows):
            lesser = lesser_probability(links[i])
            own[i] = 1.0 - lesser if links[i] > 0.0 else lesser
