"""Keep checked downloads as Parquet files, which hold data and nothing that could run."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pandas as pd
import pyarrow as pa
from filelock import FileLock
from pyarrow import parquet

from ensembench.datasets.errors import DataError, DataUnavailable
from ensembench.datasets.locations import downloads_dir, is_offline

_Accepted = TypeVar("_Accepted")


def read(source: str, accept: Callable[[pd.DataFrame], _Accepted]) -> _Accepted | None:
    """What `accept` makes of the cached table, or None if that is absent, damaged or refused."""
    try:
        stored = parquet.read_table(_path(source), page_checksum_verification=True)
        table = stored.to_pandas(ignore_metadata=True)
        table.attrs = json.loads((stored.schema.metadata or {})[b"attrs"])
        return accept(table)
    except (OSError, pa.ArrowException, KeyError, ValueError):
        return None


def fetch(
    source: str, download: Callable[[], pd.DataFrame], accept: Callable[[pd.DataFrame], _Accepted]
) -> _Accepted:
    """As `read`, but download if need be. A table is kept only after `accept` has taken it."""
    if (accepted := read(source, accept)) is not None:
        return accepted
    if is_offline():
        raise DataUnavailable("it needs a download, and ENSEMBENCH_OFFLINE is set")
    path = _path(source)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            # Another process may have fetched it while this one waited for the lock.
            if (accepted := read(source, accept)) is not None:
                return accepted
            table = download()
            accepted = accept(table)
            _write(table, path)
            return accepted
    except DataUnavailable as error:
        raise DataUnavailable(f"{source}: {error}") from None
    except DataError as error:
        raise DataUnavailable(f"{source}: the download was refused, as {error}") from None
    except OSError as error:
        reason = error.strerror or type(error).__name__
        raise DataUnavailable(f"{source}: the download cannot be saved ({reason})") from None


def _path(source: str) -> Path:
    return downloads_dir() / f"{source.lower().replace(' ', '-')}.parquet"


def _write(table: pd.DataFrame, path: Path) -> None:
    stored = pa.Table.from_pandas(table, preserve_index=False)
    stored = stored.replace_schema_metadata({"attrs": json.dumps(table.attrs)})
    partial = path.with_suffix(".partial")
    try:
        parquet.write_table(stored, partial, write_page_checksum=True)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
