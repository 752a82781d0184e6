"""Natural cubic spline bases, built once per training set and shared by all members."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ensembench.algorithms.gam.sample import MIN_DISTINCT
from ensembench.algorithms.jit import kernel

FARTHEST = 1e9  # in spreads from the centre; keeps every basis function within float32
FUNCTIONS_PER_DF = 3
KNOTS_PER_DF = 5


@dataclass(frozen=True)
class Basis:
    """Piecewise cubic functions of the standardised columns.

    Function 0 is the intercept. Column j owns functions starts[j] to starts[j + 1]: first its
    line, then its curves. The curves' second derivatives are orthonormal, so the roughness of a
    term, the integral of f''(x)^2, is the plain sum of squares of its curves' coefficients.
    """

    centres: np.ndarray  # (columns,)
    spreads: np.ndarray  # (columns,)
    starts: np.ndarray  # (columns + 1,)
    knots: np.ndarray  # (columns, most knots), padded with infinity
    cubics: np.ndarray  # (functions, most knots + 1, 4): one polynomial per interval
    df: np.ndarray  # (columns,) what was asked for, less the share of the curves left out

    @classmethod
    def build(cls, values: np.ndarray, df: np.ndarray, weights: np.ndarray | None) -> "Basis":
        """Give each column of `values` a line, and enough curves for its `df`."""
        scaled = [_standardise(column, weights) for column in values.T]
        centres, spreads, points, counts = zip(*scaled, strict=True)
        placed = list(map(_place_knots, points, counts, df))
        n_knots = np.array([len(own) for own, _ in placed])
        knots, masses = np.full((2, len(df), n_knots.max()), np.inf)
        for column, (own, mass) in enumerate(placed):
            knots[column, : len(own)], masses[column, : len(own)] = own, mass
        widths = np.clip(n_knots - 1, 1, np.ceil(FUNCTIONS_PER_DF * df).astype(np.int64))
        starts = np.cumsum([1, *widths])

        cubics = np.zeros((starts[-1], n_knots.max() + 1, 4))
        for count, width in set(zip(n_knots, widths, strict=True)):
            columns = np.flatnonzero((n_knots == count) & (widths == width))
            lines, own = starts[columns], knots[columns, :count]
            cubics[lines, 0, 0] = own[:, 0]
            cubics[lines, 1 : count + 1, 0] = own
            cubics[lines, :, 1] = 1.0
            if width > 1:
                curves = _smoothest(_curves(own), own, masses[columns, :count], width - 1)
                cubics[lines[:, None] + np.arange(1, width), : count + 1] = curves

        # Curve i would add about (0.9 df / (i + 1/2))^4 to the smoother's trace.
        lost = (0.9 * df) ** 4 / 3 * (widths**-3.0 - np.maximum(n_knots - 1, 1) ** -3.0)
        return cls(np.array(centres), np.array(spreads), starts, knots, cubics, df - lost)

    def expand(self, values: np.ndarray) -> np.ndarray:
        """Evaluate every function at every row: (functions, rows), float32."""
        design = np.empty((self.starts[-1], len(values)), np.float32)
        design[0] = 1.0
        _expand(values, self.centres, self.spreads, self.starts, self.knots, self.cubics, design)
        return design


def _standardise(
    column: np.ndarray, weights: np.ndarray | None
) -> tuple[float, float, np.ndarray, np.ndarray]:
    """A column's centre and spread, its distinct values in those units, and their counts."""
    if weights is None:
        distinct, counts = _merge_ties(np.sort(column), np.ones(len(column)))
    else:
        order = column.argsort()
        distinct, counts = _merge_ties(column[order], weights[order])
    n = len(distinct)
    centre = distinct[(n - 1) // 2]
    spread = (distinct[3 * n // 4] - distinct[n // 4]) or 1.0
    if n < MIN_DISTINCT:
        return centre, spread, distinct, counts
    # Rounded as in R, since knots that all but touch would make the penalty singular.
    reach = FARTHEST * spread
    points = ((distinct - centre).clip(-reach, reach) / spread).round(6)
    points, counts = _merge_ties(points, counts)
    return centre, spread, points, counts


@kernel
def _merge_ties(ascending: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, and the sum of the counts of each. Overwrites both arguments."""
    last = 0
    for index in range(1, len(ascending)):
        if ascending[index] > ascending[last]:
            last += 1
            ascending[last], counts[last] = ascending[index], counts[index]
        else:
            counts[last] += counts[index]
    return ascending[: last + 1].copy(), counts[: last + 1].copy()


def _place_knots(points: np.ndarray, counts: np.ndarray, df: float) -> tuple[np.ndarray, ...]:
    """Knots among the distinct `points`, and the rows nearest each. A line has one knot."""
    if len(points) < MIN_DISTINCT or df <= 1:
        return np.zeros(1), np.ones(1)
    intervals = ceil(KNOTS_PER_DF * df)
    if len(points) <= intervals + 1:
        return points, counts

    # A smoothing spline's bandwidth goes with density^(-1/4), so knots are spaced evenly in
    # gap^(3/4). No gap may count for more than one interval, or an outlier would take all knots.
    lengths = (points[1:] - points[:-1]) ** 0.75
    ascending = np.sort(lengths).cumsum()
    longest = (ascending[-intervals:] / np.arange(1, intervals + 1)).min()
    along = np.zeros(len(points))
    np.minimum(lengths, longest).cumsum(out=along[1:])
    nearest = (along * (intervals / along[-1]) + 0.5).astype(np.intp)
    marks = np.arange(intervals + 1) * (along[-1] / intervals)
    chosen = np.interp(marks, along, np.arange(len(points))).round().astype(np.intp)
    return _merge_ties(points[chosen], np.bincount(nearest, counts, len(chosen)))


def _smoothest(cubics: np.ndarray, knots: np.ndarray, masses: np.ndarray, keep: int) -> np.ndarray:
    """The `keep` mixtures of curves that vary most beyond a line: the Demmler-Reinsch basis."""
    roots = np.sqrt(masses)[..., None]
    lines = np.linalg.qr(np.stack([np.ones_like(knots), knots], axis=-1) * roots).Q
    heights = cubics[:, :, 1:, 0].mT * roots
    heights -= lines @ (lines.mT @ heights)
    mixtures = np.linalg.eigh(heights.mT @ heights).eigenvectors[..., -keep:]
    return (mixtures.mT @ cubics.reshape(*cubics.shape[:2], -1)).reshape(len(knots), keep, -1, 4)


def _curves(knots: np.ndarray) -> np.ndarray:
    """Polynomials (columns, k - 2, k + 1, 4) of the curves on `knots` (columns, k).

    A natural spline's second derivative is piecewise linear and zero at both ends. With values g
    at the inner knots its roughness is g'Rg, so the rows of chol(R)^-1 are orthonormal choices of
    g. Integrating twice gives the curves.
    """
    n_columns, k = knots.shape
    gaps = np.diff(knots)
    inner = np.arange(k - 2)
    roughness = np.zeros((n_columns, k - 2, k - 2))
    roughness[:, inner, inner] = (gaps[:, :-1] + gaps[:, 1:]) / 3
    roughness[:, inner[1:], inner[:-1]] = gaps[:, 1:-1] / 6
    bend, slope, value = np.zeros((3, n_columns, k - 2, k))
    bend[..., 1:-1] = np.linalg.inv(np.linalg.cholesky(roughness))

    # Flat and zero at the middle knot, which keeps the curves small where most rows are.
    h, left, right = gaps[:, None], bend[..., :-1], bend[..., 1:]
    slope[..., 1:] = np.cumsum(h * (left + right) / 2, axis=-1)
    slope -= slope[..., [k // 2]]
    value[..., 1:] = np.cumsum(h * slope[..., :-1] + h**2 * (2 * left + right) / 6, axis=-1)
    value -= value[..., [k // 2]]

    cubics = np.zeros((n_columns, k - 2, k + 1, 4))
    cubics[:, :, 1:, :3] = np.stack([value, slope, bend / 2], axis=-1)
    cubics[:, :, 1:-1, 3] = (right - left) / (6 * h)
    cubics[:, :, 0, :2] = cubics[:, :, 1, :2]
    return cubics


@kernel(fastmath={"contract"})
def _expand(
    values: np.ndarray,
    centres: np.ndarray,
    spreads: np.ndarray,
    starts: np.ndarray,
    knots: np.ndarray,
    cubics: np.ndarray,
    design: np.ndarray,
) -> None:
    block = 256  # rows at a time, so that they stay in cache while their columns are read
    intervals = np.empty(block, np.uint64)
    offsets = np.empty(block)
    for first in range(0, len(values), block):
        rows = values[first : first + block]
        for column in range(values.shape[1]):
            for i in range(len(rows)):
                x = (rows[i, column] - centres[column]) / spreads[column]
                x = min(max(x, -FARTHEST), FARTHEST)
                interval = 0
                for knot in range(knots.shape[1]):
                    interval += knots[column, knot] <= x
                intervals[i] = interval
                offsets[i] = x - knots[column, max(interval - 1, 0)]
            for function in range(starts[column], starts[column + 1]):
                cubic, out = cubics[function], design[function, first:]
                for i in range(len(rows)):
                    k, t = intervals[i], offsets[i]
                    out[i] = cubic[k, 0] + t * (cubic[k, 1] + t * (cubic[k, 2] + t * cubic[k, 3]))
