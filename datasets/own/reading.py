"""Read the user's own file, or any OpenML set, as a Dataset."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ensembench.datasets.dataset import Dataset, Provenance, Shape
from ensembench.datasets.downloads import cache, openml
from ensembench.datasets.errors import DataError, listing, quoted, unknown
from ensembench.datasets.formats import read_table
from ensembench.datasets.formats.table import RawTable, folded
from ensembench.datasets.options import FileOptions
from ensembench.datasets.own.features import read_features
from ensembench.datasets.own.target import read_target
from ensembench.datasets.spec import check_whole_number


def read_file(path: str | os.PathLike[str], target: str | None, **options: Any) -> Dataset:
    """Read a CSV, TSV, Parquet, xlsx or ARFF file, gzipped or not, to predict the column `target`.

    The options are the fields of `FileOptions`, such as `drop`, `categorical` and `positive`.
    Where the file could be read in two ways, a DataError names the option that settles it.
    """
    path = Path(path).expanduser()
    name = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    target = None if target is None else str(target)
    try:
        settings = FileOptions.of(options)
        table = read_table(path, target, settings)
        return interpret(name, f"file {path.name}", table, target, settings)
    except DataError as error:
        raise DataError(f"{path.name or path}: {error}") from None


def read_openml(data_id: Any, target: str | None = None, **options: Any) -> Dataset:
    """Any OpenML classification set, whole, less the columns that OpenML says to ignore."""
    if data_id is None:
        raise DataError("dataset=openml needs the set's number, as in dataset.id=31")
    check_whole_number("dataset.id", data_id, least=1)
    settings = FileOptions.of(options)
    source = f"OpenML {data_id}"
    cells = cache.fetch(source, partial(openml.download, data_id), accept=lambda table: table)
    about, cells.attrs = cells.attrs, {}
    target = about["target"] if target is None else str(target)
    kept = {target, *settings.keep}
    ignored = [name for name in about["ignored"] if name in cells and name not in kept]
    notes = (f"left out, as OpenML advises: {listing(ignored)}",) if ignored else ()
    table = RawTable(cells.set_axis(range(1, len(cells) + 1)), notes=notes)
    settings = replace(settings, drop=(*settings.drop, *ignored))
    try:
        dataset = interpret(about["name"], source, table, target, settings)
    except DataError as error:
        raise DataError(f"{source}: {error}") from None
    credited = replace(dataset.provenance, credit=about["credit"], licence=about["licence"])
    return replace(dataset, provenance=credited)


def interpret(
    name: str, source: str, table: RawTable, target: str | None, options: FileOptions
) -> Dataset:
    """Type and check the cells of a table of which nothing is known in advance."""
    columns = list(table.cells)
    if target is None:
        raise DataError(f"name the column to predict with --target: {listing(columns, 40)}")
    target = _find_column(target, columns)
    named: dict[str, Any] = {
        option: tuple(_find_column(each, columns) for each in getattr(options, option))
        for option in ("drop", "categorical", "keep", "keep_case")
    }
    options = replace(options, **named)
    if target in options.drop:
        raise DataError(f"the target {quoted(target)} cannot be dropped")
    if table.cells.empty:
        raise DataError("it has a header but no rows")

    y, target_notes = read_target(table, target, options)
    X, feature_notes = read_features(table, target, y.index, options)
    original = Shape(len(table.cells), len(columns) - 1, len(y.cat.categories))
    return Dataset(
        name,
        X.reset_index(drop=True),
        pd.Series(y.array, name=target),
        Provenance(name, source, original),
        (*table.notes, *target_notes, *feature_notes),
    )


def _find_column(name: str, columns: list[str]) -> str:
    if name in columns:
        return name
    alike = [column for column in columns if folded(column) == folded(name)]
    if len(alike) > 1:
        raise DataError(f"{quoted(name)} could be any of the columns {listing(alike)}")
    if not alike:
        raise unknown("column", name, columns)
    return alike[0]
