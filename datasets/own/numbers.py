"""Numbers and dates as people write them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

_UNITS = "[$€£¥₹%]"
_SPACES = "[ \u00a0\u202f]"
_OTHER_MARK = {".": ",", ",": "."}
_ISO_DATE = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*\.?"
_ANY_DATE = (
    r"(?:(?:\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})|\d{4}[-/.]\d\d?[-/.]\d\d?)"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[T ,].*)?"
)


@dataclass(frozen=True)
class Readings:
    """A text column as numbers under each decimal mark, with NaN where a cell is no number."""

    by_mark: dict[str, pd.Series]
    units: tuple[str, ...] = ()
    """The currency and percent signs that occur."""

    @classmethod
    def of(cls, text: pd.Series) -> "Readings":
        try:
            return cls._of_plain(text)
        except pa.ArrowInvalid:
            return cls._of_any(text)

    @classmethod
    def _of_plain(cls, text: pd.Series) -> "Readings":
        """Numbers as programs write them need no patterns, but for those shaped like 1.234."""
        point = _as_floats(text)
        place = text.str.find(".").to_numpy(int)
        may_group = (place > 0) & (text.str.len().to_numpy(int) - place == len(".234"))
        comma = point.where(place < 0)
        comma[may_group] = _parse(text[may_group], ",").to_numpy()
        return cls({".": point, ",": comma})

    @classmethod
    def _of_any(cls, text: pd.Series) -> "Readings":
        dressed = ~text.str.fullmatch(r"-?[0-9.,]+")
        units = sorted(set(re.findall(_UNITS, text[dressed].str.cat())))
        if dressed.any():
            text = text.mask(dressed, _bare(text[dressed]))
        return cls({mark: _parse(text, mark) for mark in _OTHER_MARK}, tuple(units))

    @property
    def is_number(self) -> pd.Series:
        return self.by_mark["."].notna() | self.by_mark[","].notna()

    @property
    def is_ambiguous(self) -> pd.Series:
        """Cells such as 1,234, which are one number under each mark."""
        point, comma = self.by_mark["."], self.by_mark[","]
        return point.notna() & comma.notna() & (point != comma)

    def needs(self, mark: str) -> pd.Series:
        """Cells that are a number under `mark` alone."""
        return self.by_mark[mark].notna() & self.by_mark[_OTHER_MARK[mark]].isna()

    @property
    def marks_shown(self) -> set[str]:
        return {mark for mark in _OTHER_MARK if self.needs(mark).any()}


def _bare(text: pd.Series) -> pd.Series:
    """Without a currency or percent sign, and with a plain minus for (5) and 5-."""
    if text.str.contains("[\uff10-\uff19]").any():  # full-width digits
        text = text.str.normalize("NFKC")
    for pattern, replacement in (
        ("\u2212", "-"),
        (r"^\((.*)\)$", r"-\1"),
        (r"^(.+)-$", r"-\1"),
        (rf"^([-+]?){_UNITS}{_SPACES}?", r"\1"),
        (rf"{_SPACES}?{_UNITS}$", ""),
    ):
        text = text.str.replace(pattern, replacement, regex=True)
    return text


def _parse(text: pd.Series, mark: str) -> pd.Series:
    group = f"[{_OTHER_MARK[mark]}'\u2019 \u00a0\u202f]"
    decimals = f"(?:[{mark}][0-9]*)?"
    grouped = rf"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+{decimals}"
    ungrouped = rf"(?:[0-9]+{decimals}|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    plain = text[text.str.fullmatch(rf"[-+]?(?:{grouped}|{ungrouped}|(?i:inf|infinity))")]
    plain = plain.str.replace(group, "", regex=True).str.replace(",", ".", regex=False)
    return _as_floats(plain).reindex(text.index)


def _as_floats(text: pd.Series) -> pd.Series:
    floats = pa.array(text).cast(pa.float64())
    return pd.Series(np.asarray(floats), text.index, name=text.name)


def looks_like_quantity(text: pd.Series) -> pd.Series:
    """Cells such as "12 kg", "<5" or "USD 3.50": a number, and a unit or a bound."""
    number = r"[-+]?[0-9][0-9.,]*"
    return text.str.fullmatch(rf"(?:[<>~]=? ?|[A-Z]{{3}} )?{number} ?[^0-9]{{0,8}}")


def looks_like_date(text: pd.Series) -> pd.Series:
    return text.str.fullmatch(_ANY_DATE)


def days_since_1970(text: pd.Series) -> pd.Series:
    """ISO dates and times as numbers, with NaN for any other cell: 01/02/2024 is ambiguous."""
    iso = text[text.str.fullmatch(_ISO_DATE)]
    moments = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce")
    days = (moments - pd.Timestamp(0, unit="s", tz="UTC")) / pd.Timedelta(days=1)
    return days.astype(np.float64).reindex(text.index)
