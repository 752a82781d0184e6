"""The one encoder: arrays and DataFrames with strings, categories and gaps become a `Table`."""

from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from ensembench.algorithms.levels import find_levels, level_codes
from ensembench.algorithms.table import Scaling, Table, dummy_widths

MAX_MAGNITUDE = 1e150  # squares of larger numbers overflow

Rows: TypeAlias = pd.DataFrame | NDArray[np.float64]


def check_rows(estimator: BaseEstimator | None, X: Any, *, reset: bool = True) -> Rows:
    """`X` as a float array or a DataFrame. `estimator` notes or checks its width and names."""
    if isinstance(X, pd.DataFrame):
        if 0 in X.shape:
            raise ValueError(f"X needs at least one row and one column; its shape is {X.shape}.")
        rows = X
    elif type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size:
        rows = X  # check_array would cost more than predicting one row
    elif hasattr(X, "columns") and hasattr(X, "to_pandas"):
        rows = X.to_pandas()
    else:
        rows = check_array(X, dtype=None, ensure_all_finite=False)
        if rows.dtype.kind in "biuf":
            rows = np.asarray(rows, np.float64)
        else:
            rows = pd.DataFrame(np.asarray(X, dtype=object))
    if estimator is not None:
        validate_data(estimator, rows, reset=reset, skip_check_array=True)
    return rows


def accept_any_table(tags: Tags) -> Tags:
    tags.input_tags.allow_nan = tags.input_tags.string = True
    return tags


@dataclass(frozen=True)
class Schema:
    """What training rows say about each column: its levels, and what fills a gap in it.

    A gap takes the column's mean or mode. So does a level that the schema does not know.
    """

    names: tuple[str, ...]
    levels: dict[int, pd.Index]  # of the nominal columns, by position
    n_levels: NDArray[np.int64]
    fill: NDArray[np.float64]

    @classmethod
    def learn(cls, rows: Rows, weights: NDArray[np.float64] | None = None) -> Self:
        levels = {}
        if isinstance(rows, pd.DataFrame):
            names = tuple(f"x{name}" if isinstance(name, int) else str(name) for name in rows)
            for position, dtype in enumerate(rows.dtypes):
                if dtype.kind not in "biuf":
                    found = find_levels(rows.iloc[:, position], names[position])
                    if found is not None:
                        levels[position] = found
        else:
            names = tuple(f"x{position}" for position in range(rows.shape[1]))
        values = _to_numbers(rows, names, levels)
        is_known = ~np.isnan(values)
        counts = np.broadcast_to(1.0 if weights is None else weights[:, None], values.shape)
        totals = (values if weights is None else values * counts).sum(axis=0, where=is_known)
        fill = totals / np.maximum(counts.sum(axis=0, where=is_known), np.finfo(np.float64).tiny)
        # A rounded mean must not make a constant column vary.
        lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
        fill = np.where(lowest == highest, lowest, fill)
        n_levels = np.zeros(len(names), np.int64)
        for position, found in levels.items():
            known = is_known[:, position]
            codes = values[known, position].astype(np.intp)
            n_levels[position] = max(len(found), 1)
            fill[position] = np.bincount(codes, counts[known, position], minlength=1).argmax()
        return cls(names, levels, n_levels, fill)

    def encode(self, rows: Rows) -> Table:
        values = _to_numbers(rows, self.names, self.levels)
        is_gap = np.isnan(values)
        if is_gap.any():
            values = np.where(is_gap, self.fill, values)
        # Kernels are compiled for one kind of array.
        return Table(np.require(values, requirements=["C", "W", "A"]), self.n_levels)

    @property
    def n_dummies(self) -> int:
        return int(dummy_widths(self.n_levels).sum())

    @property
    def dummy_names(self) -> list[str]:
        """A name for each column of `Table.dummies`."""
        names = []
        for position, name in enumerate(self.names):
            levels = list(self.levels.get(position, ()))
            shown = levels if len(levels) > 2 else levels[1:]
            names += [f"{name}={level}" for level in shown] or [name]
        return names


def _to_numbers(rows: Rows, names: tuple[str, ...], levels: dict[int, pd.Index]) -> NDArray:
    """Numbers and level codes as one float array, with NaN for gaps."""
    if isinstance(rows, np.ndarray) and not levels:
        values = np.ascontiguousarray(rows)
    else:
        values = np.ascontiguousarray(_frame_to_numbers(pd.DataFrame(rows), names, levels))
    is_huge = (values > MAX_MAGNITUDE) | (values < -MAX_MAGNITUDE)
    if is_huge.any():
        name = names[is_huge.any(axis=0).argmax()]
        raise ValueError(f"Column {name!r} holds infinity or a value beyond {MAX_MAGNITUDE:g}.")
    return values


def _frame_to_numbers(
    frame: pd.DataFrame, names: tuple[str, ...], levels: dict[int, pd.Index]
) -> NDArray:
    if not levels and all(dtype.kind in "biuf" for dtype in frame.dtypes):
        return frame.to_numpy(np.float64, na_value=np.nan)
    values = np.empty(frame.shape, order="F")
    for position, (_, column) in enumerate(frame.items()):
        if position in levels:
            values[:, position] = level_codes(column, levels[position])
            continue
        try:
            if column.dtype.kind in "mMc":
                raise TypeError(f"it now has type {column.dtype}")
            values[:, position] = column.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            message = f"Column {names[position]!r} held numbers in training, but: {error}"
            raise ValueError(message) from None
    return values


class TableEncoder(TransformerMixin, BaseEstimator):
    """Imputes, dummy-codes and scales a table, for estimators that take only numbers."""

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = check_rows(self, X)
        self.schema_ = Schema.learn(rows)
        self.scaling_ = Scaling.learn(self.schema_.encode(rows).dummies)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        return self.scaling_.apply(self.schema_.encode(check_rows(self, X, reset=False)).dummies)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        names = self.schema_.names if input_features is None else tuple(input_features)
        return np.array(replace(self.schema_, names=names).dummy_names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        return accept_any_table(super().__sklearn_tags__())
