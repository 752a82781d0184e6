"""Every comparison that is made, with its target."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

HELD_OUT = "held-out/"  # starts the name of a row whose table played no part in tuning
ON_RANDOM_TREES = ("voting", "adaboost_m1")
WITH_NOMINAL_COLUMNS = ("nominal", "adult", "chess", "covtype")


@dataclass(frozen=True)
class Job:
    """One implementation of one method on one table."""

    method: str
    data: str
    members: int
    engine: str = "ensembench"
    variant: str = ""  # "one row", "sweep", "steps", "1 thread" or "2 threads"
    criterion: str = "gini"
    nominal: str = "dummies"
    fusion: str = "mean"


@dataclass(frozen=True)
class Case:
    """The ratio is `other`'s time over `ours`'s."""

    group: str
    ours: Job
    other: Job
    target: float
    is_ceiling: bool = False
    max_mib: float = float("inf")

    @property
    def name(self) -> str:
        job = self.other
        return f"{self.group}/{job.method}/{job.data}/{job.members}/{job.engine}"


@dataclass(frozen=True)
class Target:
    """How many times faster we mean to be than the fastest of some peers."""

    group: str
    label: str
    peers: tuple[str, ...]
    ratio: float
    on_large: bool | None = None  # only on `large`, only on the others, or on all

    def covers(self, data: str) -> bool:
        return self.on_large in (None, data == "large")


TARGETS = (
    Target("forests", "forests, up to 10,000 rows", ("scikit-learn",), 10, on_large=False),
    Target("forests", "forests, up to 10,000 rows", ("Weka",), 3, on_large=False),
    Target("forests", "forests, 200,000 rows", ("scikit-learn", "Weka"), 4, on_large=True),
    Target("forests", "forests", ("R", "LightGBM", "intelex"), 2),
    Target("gams", "GAM and its ensembles", ("R",), 10),
    Target("gams", "GAM and its ensembles", ("pygam",), 30),
    Target("rotation", "Rotation Forest", ("aeon",), 10),
    Target("boosting", "AdaBoost.M1", ("scikit-learn", "Weka"), 3),
    Target("selection", "selection, per candidate", ("AutoGluon",), 500),
    Target("one-row", "predicting one row", ("scikit-learn",), 10),
)

# Group -> method -> table -> members: the most of 100, 20, 10 and 4 at which the slowest peer
# takes under about 4 seconds a run. Never fewer than 4, nor more than 20 on 10,000 rows.
Members = dict[str, dict[str, dict[str, int]]]
TUNED_ON: Members = {
    "forests": {
        "random_forest": {
            "small": 100,
            "medium": 20,
            "large": 4,
            "wide": 20,
            "nominal": 20,
            "tied": 20,
        },
        "bagging": {"small": 100, "medium": 10, "large": 4},
        "voting": {"small": 100, "medium": 20, "large": 4, "magic": 20},
    },
    "gams": {
        "gam": {"small": 1, "medium": 1, "large": 1},
        "gamens": {"small": 100, "medium": 10, "wide": 4, "nominal": 20, "tied": 20},
        "gambag": {"pima": 20},
        "gamrsm": {"pima": 100},
    },
    "rotation": {"rotation_forest": {"small": 100, "medium": 10, "wide": 4}},
    "boosting": {"adaboost_m1": {"small": 100, "medium": 20, "adult": 100, "chess": 100}},
    "selection": {"es": {"100 trees": 100, "1000 trees": 1000}},
    "one-row": {"random_forest": {"small": 100, "tied": 100}},
}
NOT_TUNED_ON: Members = {
    "forests": {
        "random_forest": {"covtype": 20, "hastie": 20},
        "bagging": {"cancer": 100, "digits": 100},
        "voting": {"covtype": 100},
    },
    "gams": {"gam": {"covtype": 1}, "gamens": {"cancer": 20, "digits": 20}},
    "rotation": {"rotation_forest": {"cancer": 100, "covtype": 20}},
    "boosting": {"adaboost_m1": {"digits": 100, "hastie": 20}},
    "selection": {"es": {"100 covtype trees": 100, "1000 hastie trees": 1000}},
    "one-row": {"random_forest": {"cancer": 100, "digits": 100}},
}

# Name -> arguments, and the limit in seconds.
COMMANDS = {
    "command/help": ("--help", 1.0),
    "command/list": ("list", 1.0),
    "command/run": ("run dataset=pima algorithm=gamens --fresh", 5.0),
}


def all_cases() -> Iterator[Case]:
    yield from _against_peers(TUNED_ON)
    # The fastest peer again, with enough members that preparation no longer counts.
    fuller = {"random_forest": {"medium": 100}, "voting": {"medium": 100}}
    yield from _against_peers({"forests": fuller}, only="intelex")
    yield from _against_peers({"forests": {"random_forest": {"large": 10}}}, only="intelex")
    with_branches = {"voting": {"adult": 100, "chess": 100}}
    yield from _against_peers({"forests": with_branches}, only="Weka")
    # The very same steps on both sides. Early steps are our dearest.
    yield from _against_peers({"selection": {"es": {"1000 trees": 10}}}, variant="steps")
    yield from _against_ourselves()
    for case in _against_peers(NOT_TUNED_ON):
        yield replace(case, group=HELD_OUT + case.group)


def _against_peers(members: Members, only: str = "", variant: str = "") -> Iterator[Case]:
    for group, methods in members.items():
        kind = "one row" if group == "one-row" else variant
        jobs = [
            Job(method, data, count, variant=kind)
            for method, tables in methods.items()
            for data, count in tables.items()
        ]
        for job, target in product(jobs, TARGETS):
            for peer in target.peers:
                if target.group == group and target.covers(job.data) and only in ("", peer):
                    yield Case(group, *_pair(job, peer), target.ratio)


def _pair(job: Job, peer: str) -> tuple[Job, Job]:
    """Our job and the peer's. Where the peer has no choice of a setting, we take its setting."""
    if job.method == "es" and job.variant != "steps":
        # AutoGluon's members are its steps, each of which costs the same: 5,000 candidates in all.
        return job, replace(job, engine=peer, members=5000 // job.members)
    if peer == "Weka" or (peer == "scikit-learn" and job.method in ON_RANDOM_TREES):
        job = replace(job, criterion="entropy")
    if peer == "Weka" and job.method in ON_RANDOM_TREES and job.data in WITH_NOMINAL_COLUMNS:
        job = replace(job, nominal="branches")
    if peer == "R" and job.method == "voting":
        job = replace(job, fusion="vote")
    return job, replace(job, engine=peer)


def _against_ourselves() -> Iterator[Case]:
    job = Job("gamens", "pima", 100)
    yield Case("gams", job, replace(job, engine="member=pygam"), 20)
    for method, members in product(("random_forest", "gamens"), (20, 100)):
        job = Job(method, "large", members)
        two, one = (replace(job, variant=threads) for threads in ("2 threads", "1 thread"))
        yield Case("threads", two, one, 1.7)
    for method, members in {"gamens": 50, "random_forest": 50, "bes_oob": 100}.items():
        few, many = (Job(method, data, members) for data in ("10,000 x 50", "100,000 x 50"))
        yield Case("scaling", few, many, 15, is_ceiling=True, max_mib=2048)
    for method in ("gamens", "random_forest", "rotation_forest"):
        job = Job(method, "pima", 100)
        yield Case("sweep", job, replace(job, variant="sweep"), 1.5, is_ceiling=True)
