"""Choose and order rows by their content, so that the source's row order cannot matter."""

import numpy as np
import pandas as pd

from ensembench.datasets.columns import as_categories, as_numbers, is_categorical


def sample_rows(table: pd.DataFrame, max_rows: int | None) -> pd.DataFrame:
    """At most `max_rows` rows, drawn uniformly without replacement, in a pseudo-random order.

    The order is computed from the sample alone, so sampling a sample changes nothing.
    """
    if max_rows is not None and len(table) > max_rows:
        hashes = _row_hashes(table)
        # Equal rows are numbered, so that each is drawn on its own and not all or none.
        repeat = pd.Series(hashes).groupby(hashes, sort=False).cumcount().to_numpy(np.uint64)
        table = table.iloc[np.argpartition(_mix(hashes + repeat), max_rows)[:max_rows]]
    table = pd.DataFrame(
        {
            name: as_categories(each) if is_categorical(each) else each
            for name, each in table.items()
        }
    )
    return table.iloc[np.argsort(_row_hashes(table), kind="stable")].reset_index(drop=True)


def _row_hashes(table: pd.DataFrame) -> np.ndarray:
    """One uint64 per row. A code hashes alike as a number and as a level."""
    hashes = np.zeros(len(table), dtype=np.uint64)
    for _, column in table.items():
        hashes = _mix(hashes ^ as_numbers(column).view(np.uint64))
    return hashes


def _mix(state: np.ndarray) -> np.ndarray:
    """One step of SplitMix64, written out so that no library's release can change a sample."""
    state = state + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state ^= state >> np.uint64(shift)
        state *= np.uint64(factor)
    state ^= state >> np.uint64(31)
    return state
