"""Weka's ARFF, dense or sparse."""

import re

import arff
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from ensembench.datasets.errors import DataError
from ensembench.datasets.formats.table import RawTable, column_names
from ensembench.datasets.limits import check_shape

_DATA_MARK = re.compile(r"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_TYPE = re.compile(
    r"""^([ \t]*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)(date|integer)\b.*""",
    re.IGNORECASE | re.MULTILINE,
)
# liac-arff has no date type, and cuts the decimals off an "integer", which Weka does not.
_READ_AS = {"date": "string", "integer": "numeric"}

# A name, and either a type's name or a list of levels.
_Attribute = tuple[str, str | list[str]]


def read_arff(text: str) -> RawTable:
    mark = _DATA_MARK.search(text)
    if mark is None:
        raise DataError("it is not ARFF: it has no @data line")
    header = _TYPE.sub(lambda match: match[1] + _READ_AS[match[2].lower()], text[: mark.start()])
    header += "@data\n"
    body = text[mark.end() :]
    try:
        attributes = arff.loads(header)["attributes"]
        check_shape(body.count("\n"), len(attributes))
        if body.strip() and not any(special in body for special in "'\"{% \t"):
            cells = _read_plain(body, attributes)
        else:
            cells = _read_any(header + body, attributes)
    except DataError:
        raise
    except (arff.ArffException, ValueError, IndexError) as error:
        raise DataError(f"it is not valid ARFF: {_reason(error)}") from None
    cells.columns = column_names([name for name, _ in attributes])
    cells.index += 1
    return RawTable(cells, unit="data row")


def _reason(error: Exception) -> str:
    try:
        return str(error)[:200]
    except (TypeError, ValueError):
        # liac-arff builds its messages with %, and fails if the offending value has one.
        return type(error).__name__


def _read_any(text: str, attributes: list[_Attribute]) -> pd.DataFrame:
    cells = pd.DataFrame(arff.loads(text)["data"], columns=range(len(attributes)), dtype=object)
    for position, (_, kind) in enumerate(attributes):
        dtype = "category" if isinstance(kind, list) else "string" if kind == "STRING" else float
        cells[position] = cells[position].astype(dtype)
    return cells


def _read_plain(body: str, attributes: list[_Attribute]) -> pd.DataFrame:
    """Rows without quotes, comments or spaces are plain CSV, which Arrow reads far faster."""
    levels = pa.dictionary(pa.int32(), pa.string())
    types = {
        name: levels
        if isinstance(kind, list)
        else pa.string()
        if kind == "STRING"
        else pa.float64()
        for name, kind in attributes
    }
    cells = csv.read_csv(
        pa.BufferReader(body.encode()),
        csv.ReadOptions(column_names=list(types), use_threads=False, block_size=1 << 23),
        convert_options=csv.ConvertOptions(
            column_types=types, null_values=["?", ""], strings_can_be_null=True
        ),
    ).to_pandas(use_threads=False, split_blocks=True, self_destruct=True)
    for name, kind in attributes:
        if isinstance(kind, list) and (strays := set(cells[name].cat.categories) - set(kind)):
            raise ValueError(f"{min(strays)!r} is not a declared value of {name!r}")
    return cells
