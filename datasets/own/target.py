"""Read the column to predict, and refuse one that cannot be classified."""

import pandas as pd

from ensembench.datasets.columns import is_categorical, label_of, number_in
from ensembench.datasets.errors import DataError, listing, quoted, unknown
from ensembench.datasets.formats.table import RawTable
from ensembench.datasets.limits import MAX_CLASSES
from ensembench.datasets.options import FileOptions
from ensembench.datasets.own.labels import label_key, read_labels, without_missing

# With more distinct numbers than this, a target is taken to be a quantity.
_MAX_NUMBERED_CLASSES = 20


def read_target(table: RawTable, name: str, options: FileOptions) -> tuple[pd.Series, list[str]]:
    """The labels of the rows that have one, under the table's index, and notes for the summary."""
    column = table.cells[name]
    values, _ = without_missing(column, options)
    if values.empty:
        raise DataError(f"the target {quoted(name)} has no values")
    if not is_categorical(column) and name not in options.categorical:
        _refuse_quantity(values)
    y, notes = read_labels(values, is_categorical(column) or name in options.keep_case)
    _check_classes(y, table.unit)
    if unlabelled := column.index.difference(y.index).tolist():
        notes.append(
            f"rows with no target, left out: {len(unlabelled):,} "
            f"(the first is {table.unit} {unlabelled[0]})"
        )
    return (y if options.positive is None else _with_positive(y, options.positive)), notes


def _refuse_quantity(values: pd.Series) -> None:
    distinct = values.drop_duplicates()
    labels = [label_of(value) for value in distinct.head(1000).tolist()]
    numbers = {number_in(label.replace(",", ".")) for label in labels}
    found = [number for number in numbers if number is not None]
    fractions = len(found) > 2 and not all(number.is_integer() for number in found)
    if fractions or len(found) > _MAX_NUMBERED_CLASSES:
        raise DataError(
            f"the target {quoted(values.name)} looks continuous, with {len(distinct):,} values "
            f"such as {listing(labels[:3])}, and only classes can be predicted; if these are "
            "classes, name it with --categorical"
        )


def _check_classes(y: pd.Series, unit: str) -> None:
    counts = y.value_counts()
    target = f"the target {quoted(y.name)}"
    if len(counts) == 1:
        raise DataError(f"{target} has one class only, {quoted(counts.index[0])}; two are needed")
    if len(counts) > MAX_CLASSES:
        raise DataError(f"{target} has {len(counts):,} classes; the limit is {MAX_CLASSES}")
    if counts.iloc[-1] == 1:
        label = counts.index[-1]
        raise DataError(
            f"class {quoted(label)} of {target} has one row ({unit} {y.eq(label).idxmax()}), too "
            f"few to split; correct it, or leave it out with --missing {quoted(label)}"
        )


def _with_positive(y: pd.Series, positive: str) -> pd.Series:
    classes = list(y.cat.categories)
    if len(classes) != 2:
        raise DataError(f"--positive needs two classes, and the target has {listing(classes)}")
    alike = [label for label in classes if label_key(label) == label_key(positive)]
    if not alike:
        raise unknown("class", positive, classes)
    chosen = positive if positive in classes else alike[0]
    return y.cat.reorder_categories(sorted(classes, key=lambda label: label == chosen))
