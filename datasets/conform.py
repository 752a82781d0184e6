"""Bring any copy of a benchmark set to the names and levels of its spec, or refuse it.

A conformed table has the spec's columns in order, and the target last.
"""

import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from ensembench.datasets.columns import (
    as_categories,
    is_categorical,
    label_of,
    level_numbers,
    number_in,
)
from ensembench.datasets.errors import DataError, listing, quoted
from ensembench.datasets.formats.table import folded
from ensembench.datasets.spec import Remote, Spec

_MISSING = ("", "?", "NA")


def conform_file(table: pd.DataFrame, spec: Spec) -> pd.DataFrame:
    """A file with the spec's class labels, or else OpenML's file as it was downloaded by hand."""
    try:
        return _conform_labelled(table, spec)
    except DataError:
        if spec.openml is not None:
            with suppress(DataError):
                return conform_download(table, spec, spec.openml)
        raise


def _conform_labelled(table: pd.DataFrame, spec: Spec) -> pd.DataFrame:
    target = spec.target if spec.target in table else table.columns[-1]
    table = _conform(table, spec, target, {})
    found = list(table[spec.target].cat.categories)
    if len(found) < 2 or not set(spec.classes) <= set(found):
        expected = listing(spec.classes) or "two or more"
        raise DataError(f"its classes are {listing(found)}; expected {expected}")
    return table


def conform_download(table: pd.DataFrame, spec: Spec, remote: Remote) -> pd.DataFrame:
    """A whole public copy. Its classes may have any names: their sizes tell which is which."""
    if remote.target not in table:
        raise DataError(f"it has no column {quoted(remote.target)}")
    table = table.drop(columns=list(remote.extra_columns), errors="ignore")
    table = _conform(table, spec, remote.target, remote.codes)
    if not 0 <= spec.rows - len(table) <= remote.lacks_rows:
        raise DataError(f"it has {len(table):,} rows, not {spec.rows:,}")

    found = table[spec.target].value_counts()
    expected = pd.Series(spec.classes, dtype=int).sort_values(ascending=False)
    if len(found) != spec.n_classes:
        raise DataError(f"it has {len(found):,} classes, not {spec.n_classes}")
    largest = found.iloc[: len(expected)]
    if np.abs(largest.to_numpy() - expected.to_numpy()).sum() > remote.lacks_rows:
        raise DataError(
            f"its largest classes have {largest.tolist()} rows, not {expected.tolist()}"
        )
    ours = dict(zip(largest.index, expected.index, strict=True))
    table[spec.target] = as_categories(
        table[spec.target], lambda label: ours.get(label, f"other: {label}")
    )
    return table


def _conform(
    table: pd.DataFrame, spec: Spec, target: str, codes: Mapping[str, Mapping[str, str]]
) -> pd.DataFrame:
    theirs = [name for name in table if name != target]
    ours = list(spec.columns) or theirs
    if len(theirs) != len(ours):
        raise DataError(f"it has {len(theirs):,} columns beside the class, not {len(ours):,}")
    columns = {name: table[source] for name, source in _paired(ours, theirs).items()}
    columns = {
        name: _tidy(column, codes.get(name) or _if_complete(codes.get("*", {}), column))
        for name, column in columns.items()
    }
    for name in spec.columns:
        if name not in spec.nominal(ours):
            _refuse_stray_word(name, columns[name])
    columns[spec.target] = _levels(table[target], codes.get(spec.target, {}))
    return pd.DataFrame(columns)


def _paired(ours: list[str], theirs: list[str]) -> dict[str, str]:
    """The copy's column for each of ours: by name if it has them all, or else by position."""
    for key in (str, folded):
        by_key = {key(name): name for name in theirs}
        if sorted(by_key) == sorted(map(key, ours)):
            return {name: by_key[key(name)] for name in ours}
    pairs = dict(zip(ours, theirs, strict=True))
    for name, source in pairs.items():
        if folded(name) in by_key and folded(name) != folded(source):
            raise DataError(
                f"it has {quoted(source)} where {quoted(name)} belongs; name its columns "
                + listing(ours)
            )
    return pairs


def _if_complete(codes: Mapping[str, str], column: pd.Series) -> Mapping[str, str]:
    """`codes`, if the column has no other values."""
    complete = codes and set(_levels(column, {}).cat.categories) <= set(map(str, codes))
    return codes if complete else {}


def _tidy(column: pd.Series, codes: Mapping[str, str]) -> pd.Series:
    if codes or not pd.api.types.is_numeric_dtype(column):
        return _levels(column, codes)
    if np.isinf(column).any():
        raise DataError(f"column {quoted(column.name)} has an infinite value")
    return column.astype(np.float64)


def _refuse_stray_word(name: str, column: pd.Series) -> None:
    if is_categorical(column):
        words = column.cat.categories[[number is None for number in level_numbers(column)]]
        if 0 < len(words) < len(column.cat.categories):
            raise DataError(f"column {quoted(name)} has {quoted(words[0])} among its numbers")
        # A column of words alone is numbered alphabetically, which would garble these.
        if len(words) and re.fullmatch(r"[-+]?[0-9.]*,[0-9]+", words[0]):
            raise DataError(f"column {quoted(name)} has {quoted(words[0])}; use decimal points")


def _levels(column: pd.Series, codes: Mapping[str, str]) -> pd.Series:
    renames = {str(theirs): str(ours) for theirs, ours in codes.items()}

    def rename(label: str) -> str | None:
        number = number_in(label)
        label = label if number is None else label_of(number)
        return None if label in _MISSING else renames.get(label, label)

    return as_categories(column, rename)
