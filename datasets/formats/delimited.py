"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ensembench.datasets.errors import DataError
from ensembench.datasets.formats.grid import HEAD_ROWS, Row, filled_rows, names_target, read_grid
from ensembench.datasets.formats.table import RawTable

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
    table = read_grid(_rows(text, delimiter), target, "line", padded=False)
    return replace(table, point_may_group=delimiter == ";", marks_agree=True)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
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
