"""Several columns' splines, packed for kernels, and their values at given rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import uint64

from ensembench.algorithms.gam.quad import (
    LANES,
    cell,
    fma,
    if_above,
    load,
    padded,
    quad,
    store,
    total,
    zeros,
)
from ensembench.algorithms.gam.spline import NO_LEVEL, Spline, standardised
from ensembench.algorithms.jit import kernel

BLOCK = 64  # rows at a time, so that they stay in cache while their columns are read
RECORD = np.dtype(
    [(name, np.float64) for name in ("centre", "spread", "df")]
    + [(name, np.int64) for name in ("source", "level", "width", "knots", "cubics")]
)


@dataclass(frozen=True)
class Basis:
    """Kernels know a spline by its place in `columns`."""

    splines: Mapping[int, Spline]  # by dummy-coded column
    columns: np.ndarray  # their keys, ascending
    records: np.ndarray  # a RECORD for each; "knots" and "cubics" say where those start
    numbers: np.ndarray  # each one's knots, then its cubics

    @classmethod
    def pack(cls, splines: Mapping[int, Spline]) -> Self:
        columns, records, parts, end = sorted(splines), [], [], 0
        for one in map(splines.__getitem__, columns):
            starts = end, end + len(one.knots)
            records.append(
                (one.centre, one.spread, one.df, one.source, one.level, one.width, *starts)
            )
            parts += [one.knots, one.cubics.ravel()]
            end = starts[1] + one.cubics.size
        return cls(splines, np.array(columns), np.array(records, RECORD), np.concatenate(parts))

    def bounds(self, places: np.ndarray) -> np.ndarray:
        """Where the functions of each of those splines start in a design, then the intercept."""
        return np.cumsum([0, *self.records["width"][places].tolist(), 1])

    def design(self, values: np.ndarray, places: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Those splines' functions at every row of a table's `values`, as from `expand`."""
        rows = np.arange(len(values))
        lines = read_lines(values, rows, self.records, places)
        return expand(
            lines, rows, self.records, self.numbers, places, np.arange(len(places)), bounds
        )


@kernel
def read_lines(
    values: np.ndarray, rows: np.ndarray, records: np.ndarray, places: np.ndarray
) -> np.ndarray:
    """Those splines' dummy-coded, standardised columns at those rows: (rows, places), float32."""
    lines = np.empty((len(rows), len(places)), np.float32)
    for first in range(0, len(rows), BLOCK):
        block = range(uint64(first), uint64(min(first + BLOCK, len(rows))))
        for slot in range(len(places)):
            own = records[places[slot]]
            source, level, centre, spread = own.source, own.level, own.centre, own.spread
            if level == NO_LEVEL:
                for i in block:
                    lines[i, slot] = standardised(cell(values, (rows[i], source)), centre, spread)
            else:
                for i in block:  # 1 for the level, with no branch to mispredict
                    lines[i, slot] = 1 - min(abs(cell(values, (rows[i], source)) - level), 1.0)
    return lines


@kernel
def expand(
    lines: np.ndarray,
    rows: np.ndarray,
    records: np.ndarray,
    numbers: np.ndarray,
    places: np.ndarray,
    slots: np.ndarray,
    bounds: np.ndarray,
) -> np.ndarray:
    """The design at those `rows` of `lines`: (rows, functions), float32, padded with zeros.

    Term t is column slots[t] of `lines`, and owns functions bounds[t] to bounds[t + 1]: its line,
    then all of its curves or none. The last term is the intercept.
    """
    x = np.empty((len(rows), padded(bounds[-2] + LANES)), np.float32)
    intervals = np.empty(BLOCK, np.int64)
    for first in range(0, len(rows), BLOCK):
        block = range(uint64(first), uint64(min(first + BLOCK, len(rows))))
        for term in range(len(slots)):
            slot, line, end = slots[term], bounds[term], bounds[term + 1]
            for i in block:
                x[i, uint64(line)] = cell(lines, (rows[i], slot))
            if end == line + 1:
                continue
            own = records[places[slot]]
            knots, cubics, stride = own.knots, own.cubics, padded(end - line - 1)
            for i in block:
                value, n_above = cell(x, (i, line)), zeros()
                for k in range(knots, cubics, LANES):
                    n_above += if_above(load(numbers, k), value, 1.0)
                intervals[i - uint64(first)] = cubics - knots - int(total(n_above))
            for i in block:
                interval = intervals[i - uint64(first)]
                t = cell(x, (i, line)) - cell(numbers, knots + max(interval - 1, 0))
                # A quad may run over into the next term, which is written later.
                for k in range(0, stride, LANES):
                    at = cubics + 4 * stride * interval + k
                    curves = fma(t, load(numbers, at + 3 * stride), load(numbers, at + 2 * stride))
                    curves = fma(t, fma(t, curves, load(numbers, at + stride)), load(numbers, at))
                    store(x, (i, line + 1 + k), curves)
        for i in block:
            store(x, (i, bounds[-2]), quad(1.0, 0.0, 0.0, 0.0))
    return x
