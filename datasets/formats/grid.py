"""Find the table in rows of text, as a CSV file or a worksheet gives them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pandas as pd

from ensembench.datasets.columns import number_in
from ensembench.datasets.errors import DataError, quoted
from ensembench.datasets.formats.table import RawTable, column_names, folded
from ensembench.datasets.limits import check_shape

# A line or row number, and the cells.
Row = tuple[int, list[str]]

HEAD_ROWS = 50
_BATCH_CELLS = 500_000


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def target_place(cells: list[str], target: str | None) -> int | None:
    names = list(map(folded, cells))
    return names.index(folded(target)) if target and folded(target) in names else None


def names_target(cells: list[str], target: str | None) -> bool:
    return target_place(cells, target) is not None


def read_grid(rows: Iterable[Row], target: str | None, unit: str, padded: bool) -> RawTable:
    """The table under the header. If `padded`, a short row ends in empty cells, as on a sheet."""
    rows = filled_rows(rows)
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise DataError("it is empty")
    start = header_position(head, target)
    header_number, header = head[start]
    body = _Body(header, unit, padded)
    cells = body.read(chain(head[start + 1 :], rows))
    if cells.empty:
        raise DataError("it has a header but no rows")

    used = [n for n, name in enumerate(header) if name.strip() or cells[n].str.strip().ne("").any()]
    cells = cells[used].set_axis(column_names([header[n] for n in used]), axis="columns")
    notes = [f"skipped the text above the header, which is {unit} {header_number}"] if start else []
    notes += body.notes
    return RawTable(cells, unit, notes=tuple(notes))


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def header_position(head: list[Row], target: str | None) -> int:
    """The first row that names the target, or else the first that is as wide as the table.

    A title may name the target too ("Target:,churn"), but is narrow or has it in another column.
    So may a row of data, if a class bears the target's name, but that comes below the header.
    """
    widths = [_filled(cells) for _, cells in head]
    places = {
        n: place
        for n, (_, cells) in enumerate(head)
        if (place := target_place(cells, target)) is not None
    }
    if places:
        widest = max(places, key=widths.__getitem__)
        alike = (n for n in places if places[n] == places[widest])
        return next(n for n in alike if 2 * widths[n] > widths[widest])
    usual = Counter(widths[len(widths) // 2 :]).most_common(1)[0][0]
    position = next(n for n, width in enumerate(widths) if width >= min(usual, max(2, usual - 1)))
    cells = head[position][1]
    if target is None and sum(number_in(cell) is not None for cell in cells) > len(cells) / 2:
        raise DataError("its first row must name the columns")
    return position


class _Body:
    """Collects the rows below a header, in batches: Python's strings take ten times the room."""

    def __init__(self, header: list[str], unit: str, padded: bool) -> None:
        self.header, self.unit, self.padded = header, unit, padded
        self.named = max(n for n, name in enumerate(header, start=1) if name.strip())
        self.notes: list[str] = []

    def read(self, rows: Iterator[Row]) -> pd.DataFrame:
        width = len(self.header)
        rows = self._fitted(rows)
        batches: list[pd.DataFrame] = []
        count = 0
        while batch := list(islice(rows, max(1, _BATCH_CELLS // width))):
            count += len(batch)
            check_shape(count, width)
            numbers, cells = zip(*batch, strict=True)
            batches.append(pd.DataFrame(list(cells), index=list(numbers), dtype="string[pyarrow]"))
        return pd.concat(batches) if batches else pd.DataFrame()

    def _fitted(self, rows: Iterator[Row]) -> Iterator[Row]:
        width = len(self.header)
        footer: Row | None = None
        for number, cells in rows:
            if cells == self.header:
                self.notes.append(f"skipped {self.unit} {number}, which repeats the header")
            elif len(cells) == 1 < self.named and not self.padded:
                footer = footer or (number, cells)
            elif footer:
                raise self._misfit(*footer)
            elif len(cells) == width:
                yield number, cells
            elif _filled(cells[width:]) or (len(cells) < self.named and not self.padded):
                raise self._misfit(number, cells)
            else:
                yield number, (cells + [""] * width)[:width]
        if footer:
            self.notes.append(
                f"skipped the text below the table, from {self.unit} {footer[0]}: "
                + quoted(footer[1][0])
            )

    def _misfit(self, number: int, cells: list[str]) -> DataError:
        advice = "name every column" if self.padded else "check its quotes, or give --delimiter"
        return DataError(
            f"{self.unit} {number} has {len(cells)} cells where the header has "
            f"{len(self.header)}; {advice}"
        )
