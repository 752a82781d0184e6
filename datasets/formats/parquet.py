"""Apache Parquet."""

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from ensembench.datasets.errors import DataError
from ensembench.datasets.formats.table import RawTable, column_names
from ensembench.datasets.limits import check_shape


def read_parquet(content: bytes) -> RawTable:
    try:
        file = parquet.ParquetFile(pa.BufferReader(content))
        check_shape(file.metadata.num_rows, len(file.schema_arrow))
        table = file.read()
        table.validate(full=True)
        columns = zip(column_names(table.column_names), table.columns, strict=True)
        cells = pd.DataFrame({name: _as_series(column) for name, column in columns})
    except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
        raise DataError(f"it is not a readable Parquet file ({error})") from None
    cells.index += 1
    return RawTable(cells)


def _as_series(column: pa.ChunkedArray) -> pd.Series:
    """Numbers and categories keep their type. The rest is text, as a CSV file would have it."""
    kind = column.type
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False).to_pandas()
    if pa.types.is_integer(kind) or pa.types.is_dictionary(kind):
        return column.to_pandas()
    values = column.to_pylist()
    return pd.Series([None if value is None else str(value) for value in values], dtype="string")
