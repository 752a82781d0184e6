"""Decides what goes on the page of a results folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ensembench.papers.page import follows_paper, paper_page
from ensembench.report.model import Page, Section, counted
from ensembench.report.provenance import provenance
from ensembench.report.run import Run
from ensembench.report.scores import score_table
from ensembench.report.standings import groups, standings
from ensembench.report.sweeps import sweep_charts, sweep_table
from ensembench.results import Results, holds_results, study_folders
from ensembench.stats.ranks import Ranking


def read_runs(folder: Path) -> list[Run]:
    """The folder's own run, if it has one, and the studies of the same paper inside it."""
    inside = [Run(Results.read(path)) for path in study_folders(folder)]
    studies = [run for run in inside if follows_paper(run) and run.axes]
    main = studies.pop(0) if studies and not holds_results(folder) else Run(Results.read(folder))
    if not follows_paper(main):
        return [main]
    return [main, *(run for run in studies if run.manifest["paper"] == main.manifest["paper"])]


def build_page(runs: Sequence[Run]) -> Page:
    page = paper_page(runs) if follows_paper(runs[0]) else _plain_page(runs[0])
    return replace(page, sections=[*page.sections, provenance(runs)])


def _plain_page(run: Run) -> Page:
    scores = [*sweep_charts(run), sweep_table(run, "scores")] if run.axes else [score_table(run)]
    subtitle = (
        f"{counted(len(run.algorithms), 'algorithm')} on "
        f"{counted(len(run.available), 'data set')}, by {run.metric.label}"
    )
    scopes = {f"{title}: ": names for title, names in groups(run).items()} or {"": run.available}
    findings = [lead + text for lead, names in scopes.items() for text in _leader(run, names)]
    sections = [Section("Scores", scores), *standings(run)]
    return Page(run.manifest["title"], subtitle, findings, sections)


def _leader(run: Run, datasets: Sequence[str]) -> list[str]:
    ranking = Ranking.of(run.cells.mean.loc[list(datasets)], run.metric.higher_is_better)
    if ranking.n_competitors < 2 or ranking.n_sets == 0:
        return []
    ranks = ranking.mean_ranks
    best = ranks.index[ranks == ranks.min()]
    who = f"{run.label(best[0])} has" if len(best) == 1 else f"{len(best)} competitors share"
    if ranking.n_sets == 1:
        dataset = ranking.merit.index[0]
        score = run.cells.mean.at[dataset, best[0]]
        return [f"{who} the best {run.metric.label} on {run.set_label(dataset)}, {score:.3f}."]
    return [
        f"{who} the best mean rank, {ranks.min():.2f} among {len(ranks)} "
        f"on {ranking.n_sets} data sets."
    ]
