"""Text cells as missing values and as labels."""

import unicodedata

import pandas as pd

from ensembench.datasets.columns import as_categories, is_categorical, label_of, number_in
from ensembench.datasets.errors import listing, quoted
from ensembench.datasets.formats.table import folded
from ensembench.datasets.options import FileOptions

MISSING_SPELLINGS = ("?", "NA", "N/A", "#N/A", "<NA>", "NaN", "NULL")


def without_missing(column: pd.Series, options: FileOptions) -> tuple[pd.Series, set[str]]:
    """The cells that hold a value, and the spellings that were taken to mean "missing".

    Numbers and declared categories have their own mark for that, so only `--missing` applies.
    """
    column = column.dropna()
    spellings = {spelling.strip().lower() for spelling in options.missing}
    numbers = [number for number in map(number_in, spellings) if number is not None]
    if pd.api.types.is_numeric_dtype(column):
        absent = column.isin(numbers)
        return column[~absent], set(map(label_of, column[absent].unique().tolist()))
    if not is_categorical(column):
        real = {spelling.strip().lower() for spelling in options.not_missing}
        spellings |= {spelling.lower() for spelling in MISSING_SPELLINGS} - real
    text = column.astype("string[pyarrow]").str.strip()
    absent = text.str.lower().isin([*spellings, ""])
    if numbers:  # -999 also stands for -999.0
        absent |= pd.to_numeric(text.str.replace(r",0+$", "", regex=True), errors="coerce").isin(
            numbers
        )
    return text[~absent], set(text[absent].unique()) - {""}


def read_labels(values: pd.Series, keep_case: bool) -> tuple[pd.Series, list[str]]:
    """Categories in which the spellings of one label are merged under the commonest."""
    labels = as_categories(values)
    spellings: dict[str, list[str]] = {}
    counts = labels.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    for label in counts.index:
        spellings.setdefault(label_key(label, keep_case), []).append(label)
    commonest = {label: _tidy(group[0]) for group in spellings.values() for label in group}
    merged = [group for group in spellings.values() if len(group) > 1]
    notes = [
        f"in {quoted(values.name)}, spellings such as {listing(group, 4)} are one label "
        "(--keep-case tells letter cases apart)"
        for group in merged[:1]
    ]
    return as_categories(labels, commonest.get), notes


def label_key(label: str, keep_case: bool = False) -> str:
    """What the spellings of one label share."""
    return _tidy(label) if keep_case else folded(unicodedata.normalize("NFKC", _tidy(label)))


def _tidy(label: str) -> str:
    label = unicodedata.normalize("NFC", " ".join(label.split()))
    # A whole number may have been saved as 1.0 or 1,00. Three zeros could be a thousand.
    whole, mark, zeros = label.replace(",", ".").partition(".")
    return whole if mark and zeros in ("0", "00") and whole.lstrip("-").isdigit() else label
