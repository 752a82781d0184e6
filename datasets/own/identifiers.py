"""Recognise a column that only names the rows. In a file sorted by class, it leaks the class."""

import re

import pandas as pd

# In a shorter column, all values may differ by chance.
_MIN_ROWS = 20
_ID_WORDS = {"id", "key", "uuid", "guid", "index", "idx", "row", "rowid", "unnamed", "#", "nr"}


def is_identifier(name: str, values: pd.Series, rows_left_out: int) -> bool:
    """Whether no value repeats, and they are text, a row count, or whole numbers named as ids."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)
    named = bool(words) and bool({words[0].lower(), words[-1].lower()} & _ID_WORDS)
    named |= len(words) > 1 and words[-1].lower() in ("no", "number")
    if len(values) < (2 if named else _MIN_ROWS) or not values.is_unique:
        return False
    if not pd.api.types.is_numeric_dtype(values):
        return True
    counts_rows = values.max() - values.min() < len(values) + rows_left_out
    return bool((values % 1 == 0).all() and (named or counts_rows))
