"""Keeps the rows in results.csv, and writes the tables of docs/speed.md from that file."""

import csv
import os
import platform
import re
from collections.abc import Callable
from pathlib import Path
from statistics import median

from cases import HELD_OUT, TARGETS, Target
from verdicts import Row

RESULTS = Path(__file__).parent / "results.csv"
PAGE = Path(__file__).parents[1] / "docs/speed.md"
START, END = "<!-- results: written by make perf -->", "<!-- end of results -->"
FIGURES = ("fit", "predict", "mib", "auc", "runs", "version")
FIELDS = [
    *("name", "method", "data", "members", "peer", "ratio", "seconds", "target", "verdict"),
    *(f"{side}_{figure}" for figure in FIGURES for side in ("ours", "other")),
    *("auc_noise", "date", "machine"),
]

Stored = dict[str, str]
Columns = dict[str, Callable[[Stored], str]]


def record(row: Row, names: list[str]) -> None:
    """Put the row in place of the stored one. `names` gives the rows to keep, and their order."""
    stored = {one["name"]: one for one in _read()}
    stored[row["name"]] = {
        key: f"{value:.5g}" if isinstance(value, float) else value for key, value in row.items()
    }
    with RESULTS.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, FIELDS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(stored[name] for name in names if name in stored)
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(START)
    after = rest.partition(END)[2]
    PAGE.write_text(f"{before}{START}\n\n{_render(_read())}\n\n{END}{after}", encoding="utf-8")


def describe_machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = models[0] if models else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def _read() -> list[Stored]:
    if not RESULTS.exists():
        return []
    return list(csv.DictReader(RESULTS.read_text(encoding="utf-8").splitlines()))


def _render(rows: list[Stored]) -> str:
    def distinct(*keys: str) -> str:
        return "; ".join(sorted({row[key] for row in rows for key in keys} - {""}, key=str.lower))

    parts = [
        f"{_count_met(rows)} rows meet their target. "
        f"Measured on {distinct('date')}: {distinct('machine')}.",
        _summary(rows),
        f"Versions: {distinct('ours_version', 'other_version')}.",
    ]
    parts += _sections(rows, "", "###")
    if held_out := _sections(rows, HELD_OUT, "####"):
        parts += ["### Held-out tables", "Nothing was tuned on these.", *held_out]
    return "\n\n".join(parts)


def _summary(rows: list[Stored]) -> str:
    figures = ("rows met", "lowest ratio", "median ratio")
    header = ["ours", "peers", "target", *figures, *(f"held out: {one}" for one in figures)]
    lines = [
        [target.label, ", ".join(target.peers), f"≥ {target.ratio:g}"]
        + [cell for prefix in ("", HELD_OUT) for cell in _tally(rows, prefix, target)]
        for target in TARGETS
    ]
    return _table(header, lines)


def _tally(rows: list[Stored], prefix: str, target: Target) -> list[str]:
    """The rows met, and the lowest and median of the ratios to each job's fastest peer."""
    rows = _in_group(rows, prefix + target.group)
    rows = [row for row in rows if row["peer"] in target.peers and target.covers(row["data"])]
    by_job: dict[str, list[float]] = {}
    for row in rows:
        if row["ratio"]:
            by_job.setdefault(row["name"].rpartition("/")[0], []).append(float(row["ratio"]))
    ratios = [min(one) for one in by_job.values()]
    figures = [_three_digits(pick(ratios)) if ratios else "-" for pick in (min, median)]
    return [_count_met(rows) if rows else "-", *figures]


def _count_met(rows: list[Stored]) -> str:
    return f"{sum(row['verdict'] == 'met' for row in rows)} of {len(rows)}"


def _in_group(rows: list[Stored], group: str) -> list[Stored]:
    return [row for row in rows if row["name"].startswith(f"{group}/")]


def _sections(rows: list[Stored], prefix: str, heading: str) -> list[str]:
    parts = []
    for group, (title, columns) in SECTIONS.items():
        if members := _in_group(rows, prefix + group):
            lines = [[cell(row) for cell in columns.values()] for row in members]
            parts += [f"{heading} {title}", _table(list(columns), lines)]
    return parts


def _table(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def _text(*keys: str) -> Columns:
    return {key: lambda row, key=key: row[key] for key in keys}  # type: ignore[misc]


def _pair(figure: str, show: Callable[[float], str]) -> Callable[[Stored], str]:
    keys = (f"ours_{figure}", f"other_{figure}")
    return lambda row: " / ".join(show(float(row[key])) if row[key] else "-" for key in keys)


def _three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _time(figure: str, unit: str = "ms") -> Columns:
    scale = {"ms": 1e3, "µs": 1e6}[unit]
    return {f"{figure}, {unit}": _pair(figure, lambda seconds: _three_digits(scale * seconds))}


def _outcome(figure: str) -> Columns:
    return {
        figure: lambda row: _three_digits(float(row[figure])) if row[figure] else "-",
        **_text("target"),
        "verdict": lambda row: re.sub("^missed", "**missed**", row["verdict"]),
    }


JOB = _text("method", "data", "members")
PEER = JOB | _text("peer")
TIMES = _time("fit") | _time("predict")
REST = {"peak MiB": _pair("mib", "{:,.0f}".format), "AUC": _pair("auc", "{:.3f}".format)}
REST |= _outcome("ratio")
SECTIONS: dict[str, tuple[str, Columns]] = {
    "forests": ("Random Forest, Bagging and Voting (ours / peer)", PEER | TIMES | REST),
    "gams": ("GAM and its ensembles (ours / peer)", PEER | TIMES | REST),
    "rotation": ("Rotation Forest (ours / peer)", PEER | TIMES | REST),
    "boosting": ("AdaBoost.M1 (ours / peer)", PEER | TIMES | REST),
    "selection": (
        "Selection on AUC, per candidate (ours / peer)",
        _text("data")
        | {"steps": lambda row: row["members"]}
        | _text("peer")
        | _time("fit", "µs")
        | REST,
    ),
    "one-row": ("Predicting one row (ours / peer)", PEER | _time("predict", "µs") | REST),
    "threads": ("A large fit, wall clock (`n_jobs=2` / `n_jobs=1`)", JOB | TIMES | REST),
    "scaling": (
        "Ten times the rows, in 2 GiB (10,000 x 50 / 100,000 x 50)",
        _text("method", "members") | TIMES | REST,
    ),
    "sweep": ("A size sweep (size 100 / sizes 1 to 100)", JOB | TIMES | REST),
    "command": (
        "The command line, wall clock",
        {"command": lambda row: row["method"]} | _outcome("seconds"),
    ),
}
