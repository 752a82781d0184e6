"""A prepared data set, and the account of where it came from."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ensembench.datasets.columns import as_floats, is_categorical


@dataclass(frozen=True)
class Shape:
    """A table's size before any row or column was left out. `columns` excludes the target."""

    rows: int
    columns: int
    classes: int


@dataclass(frozen=True)
class Provenance:
    label: str
    source: str
    original: Shape
    stand_in: bool = False
    caveats: tuple[str, ...] = ()
    credit: str = ""
    licence: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features and labels, ready to split.

    `X` has float64 and category columns, with missing values intact and only the levels that
    occur. `y` is categorical; of two classes, the second category is the positive one.
    `summary` says in a few lines how the data was read.
    """

    name: str
    X: pd.DataFrame
    y: pd.Series
    provenance: Provenance
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self.X):,} rows, {self.X.shape[1]:,} columns>"

    @cached_property
    def digest(self) -> str:
        """A hash of all that an estimator can see: names, levels and values, in order."""
        content = hashlib.sha256()
        for name, column in [*self.X.items(), ("", self.y)]:
            levels = list(column.cat.categories) if is_categorical(column) else None
            values = column.to_numpy() if levels is None else column.cat.codes.to_numpy()
            content.update(json.dumps([name, levels, len(column)]).encode())
            content.update(as_floats(values).astype("<f8").tobytes())
        return content.hexdigest()

    @property
    def summary(self) -> tuple[str, ...]:
        nominal = self._level_counts()
        numeric = [str(name) for name in self.X if name not in nominal]
        classes = [f"{label} ({count:,})" for label, count in self._class_counts().items()]
        positive = f"; positive: {self.y.cat.categories[1]}" if len(classes) == 2 else ""
        gaps = {name: count for name, count in self.X.isna().sum().items() if count}
        lines = [
            f"{self.name}: {len(self.X):,} rows, {self.X.shape[1]:,} columns, "
            f"from {self.provenance.source}",
            f"target {self.y.name}: {_shortened(classes)}{positive}",
            f"numeric ({len(numeric)}): {_shortened(numeric)}",
            f"categorical ({len(nominal)}): "
            + _shortened([f"{name} ({count} levels)" for name, count in nominal.items()]),
            f"missing values ({sum(gaps.values()):,}): "
            + _shortened([f"{name} ({count:,})" for name, count in gaps.items()]),
            *self.notes,
            *self.provenance.caveats,
        ]
        # A control character in a file must not reach the terminal.
        return tuple("".join(c if c.isprintable() else " " for c in line) for line in lines)

    def describe(self) -> dict[str, Any]:
        """Source, hash and counts as plain JSON values, without any path."""
        levels = self._level_counts().values()
        numeric = self.X.shape[1] - len(levels)
        return asdict(self.provenance) | {
            "caveats": list(self.provenance.caveats),
            "hash": self.digest,
            "rows": len(self.X),
            "columns": self.X.shape[1],
            "numeric": numeric,
            "nominal": len(levels),
            "dummy_columns": numeric + sum(count if count > 2 else 1 for count in levels),
            "missing_cells": int(self.X.isna().to_numpy().sum()),
            "classes": self._class_counts(),
        }

    def _level_counts(self) -> dict[str, int]:
        columns = self.X.items()
        return {name: len(each.cat.categories) for name, each in columns if is_categorical(each)}

    def _class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.y.cat.codes)
        return dict(zip(self.y.cat.categories, counts.tolist(), strict=True))


def _shortened(items: list[str], limit: int = 20) -> str:
    rest = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + rest if items else "none"
