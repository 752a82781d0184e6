"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from ensembench.datasets.errors import DataError
from ensembench.datasets.formats.grid import (
    HEAD_ROWS,
    Row,
    filled_rows,
    header_position,
    names_target,
    read_grid,
    target_place,
)
from ensembench.datasets.formats.table import RawTable, column_names
from ensembench.datasets.limits import check_shape

# In order of preference: a comma is the likeliest of them to occur inside a cell.
_DELIMITERS = "\t;|,"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def read_delimited(text: str, target: str | None, delimiter: str | None) -> RawTable:
    if delimiter is None:
        delimiter = max(_DELIMITERS, key=lambda each: _fit(text, each, target))
    elif delimiter in ("tab", r"\t"):
        delimiter = "\t"
    elif len(delimiter) != 1 or delimiter in '"\r\n':
        raise DataError(f"--delimiter is one character or 'tab', not {delimiter!r}")
    table = _read_tidy(text, target, delimiter) or _read_any(text, target, delimiter)
    return replace(table, point_may_group=delimiter == ";", marks_agree=True)


def _read_any(text: str, target: str | None, delimiter: str) -> RawTable:
    joined: list[str] = []
    table = read_grid(_rows(text, delimiter, joined), target, "line", padded=False)
    if not joined:
        return table
    # Two stray quotes swallow the rows between them, and the result is still valid CSV.
    note = f"rows in which quotes join lines: {len(joined):,} (the first is lines {joined[0]})"
    return replace(table, notes=(*table.notes, note))


def _read_tidy(text: str, target: str | None, delimiter: str) -> RawTable | None:
    """A header and then one labelled row a line, which Arrow reads far faster. Else None."""
    # Arrow keeps a quote that follows a space, and does not mind one that is never closed.
    odd_quotes = ' "' in text or text.count('"') % 2
    if delimiter not in _DELIMITERS or odd_quotes or text.count("\r") != text.count("\r\n"):
        return None
    head = list(islice(filled_rows(_rows(text, delimiter)), HEAD_ROWS))
    if [number for number, _ in head[:2]] != [1, 2] or header_position(head, target) != 0:
        return None
    header = head[0][1]
    place = target_place(header, target)
    if place is None or not all(map(str.strip, header)):
        return None
    names, n_rows = column_names(header), text.rstrip("\r\n").count("\n")
    try:
        check_shape(n_rows, len(names))
        cells = arrow_csv.read_csv(
            pa.BufferReader(text.encode()),
            arrow_csv.ReadOptions(column_names=names, skip_rows=1, use_threads=False),
            arrow_csv.ParseOptions(delimiter=delimiter),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        ).to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"), use_threads=False)
    except (DataError, pa.ArrowInvalid):
        return None
    labels = cells[names[place]].str.strip()
    if len(cells) != n_rows or labels.isin(["", header[place].strip()]).any():
        return None
    cells.index += 2
    return RawTable(cells, "line")


def _rows(text: str, delimiter: str, joined: list[str] | None = None) -> Iterator[Row]:
    """The numbered rows. `joined` collects the spans of those that run over several lines."""
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from (line.group() for line in _LINE.finditer(text))
        ended = True

    # Strict mode would refuse a space after a closing quote, so open quotes are caught here.
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if ended:
                raise DataError(f"line {number} opens a quote that is never closed")
            if joined is not None and reader.line_num > number:
                joined.append(f"{number} to {reader.line_num}")
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"line {number} cannot be read ({error}); check its quotes") from None


def _fit(text: str, delimiter: str, target: str | None) -> tuple[bool, int]:
    """Whether `delimiter` sets the target apart, and how many top rows it splits alike."""
    head: list[list[str]] = []
    with suppress(DataError):
        for _, cells in islice(filled_rows(_rows(text, delimiter)), HEAD_ROWS):
            head.append(cells)
    split = [cells for cells in head if len(cells) > 1]
    alike = max(Counter(map(len, split)).values(), default=0)
    return any(names_target(cells, target) for cells in split), alike
