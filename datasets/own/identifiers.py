"""Recognise a column that only names the rows. In a file sorted by class, it leaks the class."""

import re

import pandas as pd

# In a shorter column, all values may differ by chance.
_MIN_ROWS = 20
# An id stays one when a few rows were entered twice.
_DISTINCT_SHARE = 0.9
_ID_WORDS = {"id", "key", "uuid", "guid", "index", "idx", "row", "rowid", "unnamed", "#", "nr"}
# Such as customerid, but not paid, acid or maxbid.
_RUN_TOGETHER = re.compile("[a-z]{2,}[^abou]id")
# Where pandas and R save their row numbers, which start again in each part of a joined table.
_SAVED_INDEX = re.compile(r"unnamed 1|Unnamed: 0|__index_level_0__")


def is_identifier(name: str, values: pd.Series, rows_left_out: int) -> bool:
    """Whether they are text that never repeats, a row count, or whole numbers named as ids."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)] or [""]
    is_id = "id" in (words[0], words[-1]) or bool(_RUN_TOGETHER.fullmatch(words[-1]))
    named = is_id or bool({words[0], words[-1]} & _ID_WORDS)
    named |= len(words) > 1 and words[-1] in ("no", "number")
    if len(values) < (2 if named else _MIN_ROWS):
        return False
    if not pd.api.types.is_numeric_dtype(values):
        return values.is_unique
    if not (values.round() == values).all():
        return False
    if _SAVED_INDEX.fullmatch(name):
        return True
    if is_id:
        return values.nunique() >= _DISTINCT_SHARE * len(values)
    counts_rows = values.max() - values.min() < len(values) + rows_left_out
    return bool(named or counts_rows) and values.is_unique
