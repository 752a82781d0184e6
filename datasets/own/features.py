"""Decide each column's type. Where that is in doubt, stop and name the option that settles it."""

import pandas as pd

from ensembench.datasets.columns import as_floats, is_categorical
from ensembench.datasets.errors import DataError, listing, quoted
from ensembench.datasets.formats.table import RawTable
from ensembench.datasets.limits import MAX_LEVELS, MAX_MAGNITUDE
from ensembench.datasets.options import FileOptions
from ensembench.datasets.own.identifiers import is_identifier
from ensembench.datasets.own.labels import read_labels, without_missing
from ensembench.datasets.own.numbers import (
    Readings,
    days_since_1970,
    looks_like_date,
    looks_like_quantity,
)

# Text with more levels than this, and under two rows a level, is not a set of categories.
_FEW_LEVELS = 50
# Up to this many values such as "36 months" are categories; more are a measurement.
_FEW_QUANTITIES = 12


def read_features(
    table: RawTable, target: str, rows: pd.Index, options: FileOptions
) -> tuple[pd.DataFrame, list[str]]:
    """The typed columns of `rows`, and notes for the summary."""
    names = [name for name in table.cells if name != target and name not in options.drop]
    reader = _FeatureReader(table, names, rows, options)
    columns = {name: column for name in names if (column := reader.read(name)) is not None}
    if not columns:
        raise DataError("; ".join(["no column is left to predict from", *reader.notes]))
    dropped = [f"left out, as asked: {listing(options.drop)}"] if options.drop else []
    return pd.DataFrame(columns), dropped + reader.notes


class _FeatureReader:
    def __init__(
        self, table: RawTable, names: list[str], rows: pd.Index, options: FileOptions
    ) -> None:
        self.table, self.rows, self.options = table, rows, options
        self.values: dict[str, pd.Series] = {}
        self.readings: dict[str, Readings] = {}
        missing: set[str] = set()
        for name in names:
            values, spellings = without_missing(table.cells[name].loc[rows], options)
            self.values[name] = values
            missing |= spellings
            declared = is_categorical(table.cells[name]) or name in options.categorical
            if not declared and not pd.api.types.is_numeric_dtype(values):
                readings = Readings.of(values)
                if _is_mostly(readings.is_number, values):
                    self.readings[name] = readings
        # One column's 2,5 tells how to read another's 1,250.
        self.marks_shown = set().union(*(each.marks_shown for each in self.readings.values()))
        self.notes = [f"read as missing: {listing(sorted(missing))}"] if missing else []

    def read(self, name: str) -> pd.Series | None:
        """The column as floats or categories, or None if it is left out."""
        values = self.values[name]
        if values.empty:
            self.notes.append(f"left out {quoted(name)}: it has no values")
            return None
        if name in self.options.categorical:
            return self._categories(values, vouched=True)
        declared = is_categorical(self.table.cells[name])
        is_text = not declared and not pd.api.types.is_numeric_dtype(values)
        if name in self.readings:
            values = self._numbers(values, self.readings[name])
        elif is_text and _is_mostly(looks_like_date(values), values):
            return self._floats(self._dates(values))
        elif is_text and name not in self.options.keep and values.nunique() > _FEW_QUANTITIES:
            self._refuse_quantities(values)
        if name not in self.options.keep and self._names_rows(name, values):
            self.notes.append(
                f"left out {quoted(name)}: it looks like a row identifier (--keep keeps it)"
            )
            return None
        if pd.api.types.is_numeric_dtype(values):
            return self._floats(values)
        return self._categories(values, vouched=name in self.options.keep)

    def _names_rows(self, name: str, values: pd.Series) -> bool:
        unlabelled = len(self.table.cells) - len(self.rows)
        return 2 * len(values) > len(self.rows) and is_identifier(name, values, unlabelled)

    def _floats(self, values: pd.Series) -> pd.Series:
        floats = pd.Series(as_floats(values.to_numpy()), values.index, name=values.name)
        self._refuse(
            floats.abs() > MAX_MAGNITUDE,
            "which is infinite or too large",
            "correct it, or treat it as missing with --missing={value}",
        )
        return floats.reindex(self.rows)

    def _categories(self, values: pd.Series, vouched: bool) -> pd.Series:
        name = values.name
        declared = is_categorical(self.table.cells[name])
        labels, notes = read_labels(values, declared or name in self.options.keep_case)
        levels = len(labels.cat.categories)
        problem = f"column {quoted(name)} has {levels:,} different values in {len(values):,} rows"
        if levels > MAX_LEVELS:
            raise DataError(
                f"{problem}, past the limit of {MAX_LEVELS:,} levels; leave it out with "
                f"--drop {quoted(name)}"
            )
        if not (vouched or declared) and levels > max(_FEW_LEVELS, len(values) / 2):
            raise DataError(
                f"{problem}, too many levels to learn from; leave it out with "
                f"--drop {quoted(name)}, or insist with --categorical {quoted(name)}"
            )
        self.notes += notes
        return labels.reindex(self.rows)

    def _numbers(self, text: pd.Series, readings: Readings) -> pd.Series:
        self._refuse(
            ~readings.is_number,
            "among its numbers",
            "correct it, or give --missing={value}, --categorical {name} or --drop {name}",
        )
        mark = self._decimal_mark(readings)
        numbers = readings.by_mark[mark]
        self._refuse(
            numbers.isna(),
            f"where the decimal mark is {mark!r}",
            "write its numbers in one way",
        )
        units = readings.units
        if len(units) > 1 or (units == ("%",) and not text.str.endswith("%").all()):
            self._refuse(
                ~text.str.contains(units[0], regex=False),
                f"among numbers in {units[0]}",
                "write its numbers in one unit",
            )
        if units:
            self.notes.append(f"read {quoted(text.name)} as numbers, without the sign {units[0]}")
        grouped = text[readings.is_ambiguous]
        if len(grouped := grouped[~grouped.str.contains(mark, regex=False)]):
            self.notes.append(
                f"in {quoted(text.name)}, read {quoted(grouped.iloc[0])} as "
                f"{numbers[grouped.index[0]]:.0f} (--decimal names the decimal mark)"
            )
        if mark == "," and (note := "read numbers with a decimal comma") not in self.notes:
            self.notes.append(note)
        return numbers

    def _decimal_mark(self, readings: Readings) -> str:
        doubtful = readings.is_ambiguous
        if doubtful.any() and self.options.decimal:
            return self.options.decimal
        shown = max(".,", key=lambda mark: readings.needs(mark).sum())
        # A sheet's number cells always show a point, whatever mark was typed in its text cells.
        if not doubtful.any() or shown == "," or (self.table.marks_agree and readings.marks_shown):
            return shown
        if self.table.marks_agree and len(self.marks_shown) == 1:
            return next(iter(self.marks_shown))
        text = self.values[doubtful.name]
        if not self.table.point_may_group:
            doubtful = doubtful & text.str.contains(",", regex=False)
        self._refuse(
            doubtful,
            "which could have decimals or thousands",
            "say which with --decimal . or --decimal ,",
        )
        return "."

    def _refuse_quantities(self, text: pd.Series) -> None:
        quantities = looks_like_quantity(text)
        if quantities.mean() > 0.5:
            self._refuse(
                quantities & ~Readings.of(text).is_number,
                "which is more than a number",
                "leave only the numbers, or give --categorical {name} or --drop {name}",
            )

    def _dates(self, text: pd.Series) -> pd.Series:
        days = days_since_1970(text)
        self._refuse(
            days.isna(),
            "in a column of dates",
            "write dates as 2024-12-31, or give --drop {name} or --categorical {name}",
        )
        self.notes.append(f"read the dates in {quoted(text.name)} as days since 1970")
        return days

    def _refuse(self, wrong: pd.Series, problem: str, remedy: str) -> None:
        """Stop at the first cell that `wrong` marks. The mask bears its column's name."""
        if wrong.any():
            row, name = wrong.idxmax(), quoted(wrong.name)
            value = quoted(self.values[wrong.name].loc[row])
            raise DataError(
                f"{self.table.unit} {row}: column {name} has {value}, {problem}; "
                + remedy.format(value=value, name=name)
            )


def _is_mostly(matches: pd.Series, values: pd.Series) -> bool:
    """Whether half of the cells match, or most of the different values."""
    if not matches.any():
        return False
    return bool(matches.mean() >= 0.5 or 2 * values[matches].nunique() > values.nunique())
