"""Turns a job into a data file and the `key=value` arguments that every driver reads."""

import math
from pathlib import Path

import numpy as np
from cases import Job
from tables import split

from ensembench.algorithms import GAMEnsembleClassifier
from ensembench.algorithms.sampling import draw_subspaces, spawn_seeds
from ensembench.algorithms.table import dummy_widths

SEED = 0
ON_RANDOM_TREES = ("voting", "adaboost_m1")
WITH_BOOTSTRAP = ("random_forest", "bagging", "gamens", "gambag")
WITH_ALL_COLUMNS = ("bagging", "gam", "gambag")


def prepare(job: Job, folder: Path) -> list[str]:
    """The data file holds rows of doubles, each ending in its class."""
    table = split(job.data)
    on_random_trees = job.method in ON_RANDOM_TREES
    if not (job.engine == "ensembench" or (job.engine == "Weka" and on_random_trees)):
        table = table.dummy_coded()
    np.column_stack([table.values, table.y]).tofile(folder / "data")
    n_columns = int(dummy_widths(np.array(table.levels)).sum())
    n_drawn = n_columns if job.method in WITH_ALL_COLUMNS else math.isqrt(n_columns)
    settings = {
        "engine": job.engine,
        "method": job.method,
        "variant": job.variant,
        "members": job.members,
        "seed": SEED,
        "data": folder / "data",
        "scores": folder / "scores",
        "n_train": table.n_train,
        "levels": ",".join(map(str, table.levels)),
        "bootstrap": int(job.method in WITH_BOOTSTRAP),
        "n_drawn": 5 if on_random_trees else n_drawn,
        "criterion": "entropy" if on_random_trees else "gini",
        "min_split": min(100, table.n_train // 20) if on_random_trees else 2,
        "subspaces": _subspaces(job, n_columns, n_drawn) if job.method.startswith("gam") else "",
    }
    return [f"{key}={value}" for key, value in settings.items()]


def _subspaces(job: Job, n_columns: int, n_drawn: int) -> str:
    """The columns that our GAMs draw. With few members, other draws would swamp any AUC gap."""
    seeds = spawn_seeds(GAMEnsembleClassifier(random_state=SEED)._draw_seed(), job.members)
    return ";".join(",".join(map(str, one)) for one in draw_subspaces(seeds, n_columns, n_drawn))
