"""The paper's Table 2 with its marks and counts, and each method's gap to the control."""

from dataclasses import replace

import pandas as pd

from ensembench.papers.reproduction import NO_VERDICT, Reproduction
from ensembench.papers.sun2011.duels import ADABOOST, ADABOOST_WEKA, CONTROL, duels, tally
from ensembench.report.model import Cell, Table
from ensembench.report.scores import NO_SCORE, dataset_rows

GAP_TOLERANCE = 0.002
_MARKS = {"win": "°", "loss": "*"}


def table2(ours: Reproduction) -> Table:
    printed = ours.aligned("against_bes_oob")
    marks = {}
    for column in ours.columns:
        outcomes = _outcomes(ours, column, ours.run.test_fraction)
        for dataset, paper in printed[column].items():
            marks[str(dataset), column] = (
                _MARKS.get(outcomes.get(str(dataset), ""), ""),
                _MARKS.get(paper, ""),
            )
    table = ours.table2(
        marks,
        " * BaggingES-OOB is significantly better, ° significantly worse (corrected resampled "
        "t-test, 0.05). The last rows count each column's wins, ties and losses against it, with "
        "the paper's on the same sets underneath.",
    )
    counts = [
        [Cell(title), *(_record(ours, column, fraction) for column in ours.columns)]
        for title, fraction in [("win/tie/loss", ours.run.test_fraction), ("plain t-test", 0.0)]
    ]
    return replace(table, rows=[*table.rows, *counts])


def gap_table(ours: Reproduction) -> Table:
    rivals = [column for column in ours.columns if column != CONTROL]
    our_gaps = ours.cells.mean.sub(ours.cells.mean[CONTROL], axis=0)
    paper_gaps = ours.paper.sub(ours.paper[CONTROL], axis=0)

    def cell(gap: float, paper: float) -> Cell:
        if pd.isna(gap):
            return NO_SCORE
        if pd.isna(paper):
            return Cell(f"{gap:+.3f}", data={"": gap})
        agrees = abs(gap - paper) <= max(GAP_TOLERANCE, abs(paper) / 2)
        verdict = ("agrees" if agrees else "differs") if ours.is_judged else ""
        return Cell(
            f"{gap:+.3f}",
            note=f"{paper:+.3f}" + (" ≠" if verdict == "differs" else ""),
            shade="differs" if verdict == "differs" else "",
            data={"": gap, "paper": paper, "verdict": verdict},
        )

    verdicts = (
        "Table 2's tolerance is wider than most of these gaps, so this is the sharper comparison. "
        f"A gap agrees if it is within {GAP_TOLERANCE} of the paper's, or within half of the "
        "paper's if that is more. Gaps marked ≠ do not."
    )
    return Table(
        "gaps",
        "Each method's AUC minus BaggingES-OOB's",
        f"The paper's gap is under each of ours. {verdicts if ours.is_judged else NO_VERDICT}",
        ["Data set", *map(ours.label, rivals)],
        dataset_rows(
            ours.run,
            lambda name: [cell(our_gaps.at[name, r], paper_gaps.at[name, r]) for r in rivals],
        ),
    )


def agreement(ours: Reproduction) -> str:
    if ADABOOST not in ours.columns:
        return f"{ours.agreement()} cells of Table 2 agree with the paper."
    return (
        f"{ours.agreement(without=ADABOOST)} cells of Table 2 agree with the paper when AdaBoost "
        f"is scored as Weka scores it, and {ours.agreement(without=ADABOOST_WEKA)} when it is "
        "scored correctly."
    )


def _outcomes(ours: Reproduction, column: str, test_fraction: float) -> dict[str, str]:
    if column == CONTROL:
        return {}
    return {name: duel.outcome for name, duel in duels(ours.cells, column, test_fraction).items()}


def _record(ours: Reproduction, column: str, test_fraction: float) -> Cell:
    outcomes = _outcomes(ours, column, test_fraction)
    if not outcomes:
        return Cell("", data={"": None})
    printed = ours.aligned("against_bes_oob").loc[list(outcomes), column]
    # Brackets, as in the paper; they also keep a spreadsheet from reading a date.
    text, paper = ("({}/{}/{})".format(*tally(found)) for found in (outcomes.values(), printed))
    note = paper if printed.notna().all() else ""
    return Cell(text, note=note, data={"": text, "paper": note})
