"""Per-split scores gathered into cells: one data set by one competitor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

SPLIT = ["repeat", "fold"]


def value_text(value: object) -> str:
    """A parameter's value as typed. A column with gaps turns 25 into 25.0, so undo that."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def name_competitors(rows: pd.DataFrame, axes: Sequence[str]) -> pd.Series:
    """Each row's competitor: the algorithm and its swept setting, as in ``gamens df=4``."""
    names = rows["algorithm"].astype(str)
    for axis in axes:
        suffixes = {value: f" {axis}={value_text(value)}" for value in rows[axis].dropna().unique()}
        names = names + rows[axis].map(suffixes).fillna("").astype(str)
    return names


@dataclass(frozen=True)
class Cells:
    """Scores by (dataset, repeat, fold) and competitor. A cell that lacks a split has no mean."""

    splits: pd.DataFrame
    expected: pd.Series
    """How many splits make a whole cell, by data set."""

    @classmethod
    def gather(
        cls, rows: pd.DataFrame, column: str, competitors: Sequence[str], expected: pd.Series
    ) -> Cells:
        """From one row per split, with a ``competitor`` column."""
        wide = rows.pivot(index=["dataset", *SPLIT], columns="competitor", values=column)
        return cls(wide.reindex(columns=list(competitors)).astype(float), expected)

    @cached_property
    def count(self) -> pd.DataFrame:
        return self._by_set("count").fillna(0).astype(int)

    @cached_property
    def whole(self) -> pd.DataFrame:
        return self.count.eq(self.expected, axis=0)

    @cached_property
    def mean(self) -> pd.DataFrame:
        # Equal scores summed in another order must still tie.
        return self._by_set("mean").round(12).where(self.whole)

    @cached_property
    def sd(self) -> pd.DataFrame:
        return self._by_set("std").where(self.whole)

    def gaps(self, dataset: str, first: str, second: str) -> pd.Series:
        """First minus second on each split of one data set."""
        rows = self.splits.loc[dataset]
        return rows[first] - rows[second]

    def _by_set(self, statistic: str) -> pd.DataFrame:
        return self.splits.groupby(level="dataset").agg(statistic).reindex(self.expected.index)
