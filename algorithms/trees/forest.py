"""Fitted trees in one flat array, and prediction from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel
from ensembench.algorithms.table import Table

# `child` is the first child's place within its tree, and 0 in a leaf. `value` is a leaf's
# prediction, a numeric cut (smaller values take the first child), or NaN for a branch per level.
NODE = np.dtype([("value", np.float64), ("column", np.uint32), ("child", np.uint32)])
# Added to `column` in a split on a dummy. Rows whose level is `value` then take the second child.
DUMMY = 1 << 31

ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Forest:
    nodes: NDArray[np.void]
    starts: NDArray[np.int64]  # (trees + 1,)
    has_dummies: bool

    def __len__(self) -> int:
        return len(self.starts) - 1

    def predict(self, table: Table) -> NDArray[np.float64]:
        """The value of the leaf that each row reaches in each tree: (trees, rows)."""
        reached = np.empty((len(self), len(table)))
        _descend_all(
            self.nodes, self.starts, self.has_dummies, table.values, reached, make_scratch()
        )
        return reached

    def take(self, indices: NDArray) -> Self:
        lengths = np.diff(self.starts)[indices]
        starts = np.append(0, np.cumsum(lengths))
        places = np.repeat(self.starts[indices] - starts[:-1], lengths) + np.arange(starts[-1])
        return replace(self, nodes=self.nodes.take(places), starts=starts)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        lengths = np.concatenate([np.diff(part.starts) for part in parts])
        # As bytes, because NumPy copies records field by field.
        nodes = np.concatenate([part.nodes.view(np.uint8) for part in parts]).view(NODE)
        return cls(nodes, np.append(0, np.cumsum(lengths)), parts[0].has_dummies)


@kernel
def _descend_all(
    nodes: NDArray,
    starts: NDArray,
    has_dummies: bool,
    values: NDArray,
    reached: NDArray,
    scratch: NDArray,
) -> None:
    # All trees see some rows while those are in the cache: enough to repay fetching each tree.
    n_cells = max(1 << 16, 8 * len(nodes) // len(starts))
    n_cached = ROWS_AT_ONCE * max(1, n_cells // (ROWS_AT_ONCE * values.shape[1]))
    for start in range(0, len(values), n_cached):
        for member in range(len(starts) - 1):
            tree = nodes[starts[member] :]
            for first in range(start, min(start + n_cached, len(values)), ROWS_AT_ONCE):
                block = values[first : first + ROWS_AT_ONCE]
                descend(tree, has_dummies, block, reached[member, first:], scratch)


def make_scratch() -> NDArray[np.uint32]:
    return np.empty((2, ROWS_AT_ONCE), np.uint32)


@inner_kernel
def descend(
    tree: NDArray, has_dummies: bool, block: NDArray, reached: NDArray, scratch: NDArray
) -> None:
    """Move a block of rows down one level at a time, so that their memory loads overlap."""
    rows, places, n_moving = scratch[0], scratch[1], np.int64(len(block))
    for row in range(n_moving):
        rows[row], places[row] = row, 0
    while n_moving:
        kept = np.uint64(0)
        for index in range(n_moving):
            row, node = rows[index], tree[places[index]]
            value, child = node.value, node.child
            if has_dummies:
                x = block[row, node.column & (DUMMY - 1)]
                step = np.int64(x >= value) - (np.int64(x > value) & (node.column >> 31))
            else:
                x = block[row, node.column]
                step = np.int64(x) if np.isnan(value) else np.int64(x >= value)
            reached[row] = value
            rows[kept], places[kept] = row, child + step
            kept += np.uint64(child != 0)
        n_moving = np.int64(kept)
