"""Read a file into a table of cells. What the cells mean is decided elsewhere."""

import gzip
import io
import zlib
from pathlib import Path

from ensembench.datasets.errors import DataError
from ensembench.datasets.formats.arff import read_arff
from ensembench.datasets.formats.delimited import read_delimited
from ensembench.datasets.formats.parquet import read_parquet
from ensembench.datasets.formats.table import RawTable
from ensembench.datasets.formats.workbook import read_workbook
from ensembench.datasets.limits import check_bytes
from ensembench.datasets.options import FileOptions

_FORMATS = (".arff", ".csv", ".tsv", ".txt", ".parquet", ".xlsx")
SUFFIXES = tuple(suffix + packing for suffix in _FORMATS for packing in (".gz", ""))


def read_table(path: Path, target: str | None, options: FileOptions) -> RawTable:
    """Read `path` as its suffix says. `target`, if known, helps to find the header."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _FORMATS:
        raise DataError(f"its name must end in one of {', '.join(_FORMATS)}, with or without .gz")
    content = _read_bytes(path)
    if not content or content.isspace():
        raise DataError("it is empty")
    if suffix == ".parquet":
        return read_parquet(content)
    if suffix == ".xlsx":
        return read_workbook(content, target, options.sheet)
    text = decode(content, options.encoding)
    del content
    return read_arff(text) if suffix == ".arff" else read_delimited(text, target, options.delimiter)


def decode(content: bytes, encoding: str | None = None) -> str:
    advice = "name its encoding, as in --encoding cp1252 or --encoding utf-16"
    try:
        text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise DataError(f"there is no text encoding {encoding!r}") from None
    except UnicodeError:
        raise DataError(f"it is not {encoding or 'UTF-8'} text; {advice}") from None
    if "\0" in text:
        raise DataError(f"it has NUL characters; if it is text, {advice}")
    return text


def _read_bytes(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise DataError(f"it cannot be read: {error.strerror}") from None
    return gunzip(content) if path.suffix.lower() == ".gz" else content


def gunzip(packed: bytes) -> bytes:
    chunks = []
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as stream:
            while chunk := stream.read(1 << 22):
                check_bytes(stream.tell())
                chunks.append(chunk)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"it is not a whole gzip file ({error})") from None
    return b"".join(chunks)
