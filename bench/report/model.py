"""What a report is made of. All text here is plain: each format escapes it for itself."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from ensembench.report.plots import Plot

Shade = Literal["", "above", "below", "differs", "gap"]


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""
    """A second, quieter line."""
    bold: bool = False
    shade: Shade = ""
    data: Mapping[str, object] = field(default_factory=dict)
    """For CSV: unrounded values by column suffix. Without any, the text is written."""


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of its files."""
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """A short row's last cell spans the remaining columns."""
    prose: bool = False
    """Whether the cells are sentences, to be wrapped and set flush left."""
    key_columns: int = 1
    """How many of the first columns say what a row is."""

    @property
    def size(self) -> Literal["short", "long", "huge"]:
        """A page shows a short table, folds a long one and only links a huge one."""
        return "short" if len(self.rows) <= 30 else "long" if len(self.rows) <= 120 else "huge"


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    plot: Plot


Block = str | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


class Verdict(StrEnum):
    HOLDS = "holds"
    PARTLY = "partly holds"
    FAILS = "fails"
    UNTESTED = "cannot be tested"


@dataclass(frozen=True)
class Check:
    """One comparison that a claim rests on."""

    evidence: str
    verdict: Verdict


@dataclass(frozen=True)
class Claim:
    statement: str
    rule: str
    verdict: Verdict
    scope: str
    """Which data sets the verdict covers, or why there is no verdict."""
    checks: Sequence[Check] = ()

    @property
    def detail(self) -> str:
        """How the checks went, if they did not all go the same way."""
        verdicts = [check.verdict for check in self.checks]
        words = zip(Verdict, ("met", "partly met", "not met", "untested"), strict=True)
        counts = [f"{verdicts.count(kind)} {word}" for kind, word in words if kind in verdicts]
        return f"checks: {', '.join(counts)}" if len(counts) > 1 else ""


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    findings: Sequence[str]
    sections: Sequence[Section]
    claims: Sequence[Claim] = ()

    @property
    def tally(self) -> dict[Verdict, int]:
        verdicts = [claim.verdict for claim in self.claims]
        return {verdict: verdicts.count(verdict) for verdict in Verdict if verdict in verdicts}

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]


def number(value: float, spec: str = ".3f", bold: bool = False) -> Cell:
    return Cell(format(value, spec), bold=bold, data={"": value})


def printable(text: str) -> str:
    """With a space for each control character, which a terminal obeys and LaTeX and SVG refuse."""
    return "".join(character if character.isprintable() else " " for character in text)


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_phrase(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{p_text(p)}"
