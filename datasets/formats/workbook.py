"""Excel's xlsx. Formulas give their saved results and are never evaluated."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from ensembench.datasets.errors import DataError, listing, quoted, unknown
from ensembench.datasets.formats.grid import HEAD_ROWS, Row, filled_rows, names_target, read_grid
from ensembench.datasets.formats.table import RawTable, folded
from ensembench.datasets.limits import check_bytes


def read_workbook(content: bytes, target: str | None, sheet_name: str | None) -> RawTable:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles and other parts not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheet = _choose_sheet(book.worksheets, target, sheet_name)
            table = read_grid(_rows(sheet), target, "row", padded=True)
    except DataError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise DataError(f"it is not a readable xlsx workbook ({error})") from None
    chosen = (f"read the sheet {quoted(sheet.title)}",) if len(book.worksheets) > 1 else ()
    return replace(table, point_may_group=True, notes=chosen + table.notes)


def _choose_sheet(sheets: list[Any], target: str | None, name: str | None) -> Any:
    if name is not None:
        for sheet in sheets:
            if folded(sheet.title) == folded(name):
                return sheet
        raise unknown("sheet", name, [sheet.title for sheet in sheets])
    heads = {sheet: list(islice(filled_rows(_rows(sheet)), HEAD_ROWS)) for sheet in sheets}
    filled = [sheet for sheet in sheets if heads[sheet]]
    naming = [
        sheet for sheet in filled if any(names_target(cells, target) for _, cells in heads[sheet])
    ]
    candidates = naming or filled or sheets[:1]
    if len(candidates) > 1:
        titles = listing(sheet.title for sheet in candidates)
        raise DataError(f"the table could be on any of the sheets {titles}; choose with --sheet")
    return candidates[0]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        yield number, [_as_text(value) for value in values]


def _as_text(value: object) -> str:
    text = "" if value is None else str(value)
    # A number cell's 1.234 is written 1.2340, which no one can take for a thousand and more.
    return text + "0" if isinstance(value, float) and re.search(r"\.\d{3}$", text) else text
