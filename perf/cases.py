"""Every comparison that is made, with its target."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product


@dataclass(frozen=True)
class Job:
    """One implementation of one method on one table."""

    method: str
    data: str
    members: int
    engine: str = "ensembench"
    variant: str = ""  # "one row", "sweep", "steps", "1 thread" or "2 threads"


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


# Method -> table -> members. The numbers keep the slowest peer to seconds.
FORESTS = {
    "random_forest": {
        "small": 100,
        "medium": 20,
        "large": 2,
        "wide": 20,
        "nominal": 10,
        "tied": 20,
    },
    "bagging": {"small": 100, "medium": 5, "large": 1},
    "voting": {"small": 100, "medium": 20, "large": 2, "magic": 30},
}
GAMS = {
    "gam": {"small": 1, "medium": 1, "large": 1},
    "gamens": {"small": 25, "medium": 10, "wide": 3, "nominal": 5, "tied": 5},
    "gambag": {"pima": 5},
    "gamrsm": {"pima": 25},
}
ROTATIONS = {"rotation_forest": {"small": 50, "medium": 5, "wide": 3}}
BOOSTS = {"adaboost_m1": {"small": 100, "medium": 20, "adult": 100, "chess": 100}}

# Name -> arguments, and the limit in seconds.
COMMANDS = {
    "command/help": ("--help", 1.0),
    "command/list": ("list", 1.0),
    "command/run": ("run dataset=pima algorithm=gamens --fresh", 5.0),
}


def all_cases() -> Iterator[Case]:
    for job in _jobs(FORESTS):
        general = {"scikit-learn": 10, "Weka": 3}
        if job.data == "large":
            general = dict.fromkeys(general, 4)
        yield from _against("forests", job, general | {"R": 2, "LightGBM": 2, "intelex": 2})
    # The fastest peer again, with enough members that preparation no longer counts.
    for job in _jobs({"random_forest": {"medium": 100, "large": 10}, "voting": {"medium": 100}}):
        yield from _against("forests", job, {"intelex": 2})
    for job in _jobs(GAMS):
        yield from _against("gams", job, {"R": 10, "pygam": 30})
    yield from _against("gams", Job("gamens", "pima", 25), {"member=pygam": 20})
    for job in _jobs(ROTATIONS):
        yield from _against("rotation", job, {"aeon": 10})
    for job in _jobs(BOOSTS):
        yield from _against("boosting", job, {"scikit-learn": 3, "Weka": 3})
    for data in ("adult", "chess"):
        yield from _against("forests", Job("voting", data, 100), {"Weka": 3})
    for size in (100, 1000):
        # AutoGluon's members are its steps, each of which costs the same: 5,000 candidates in all.
        job = Job("es", f"{size} trees", size)
        yield Case("selection", job, replace(job, members=5000 // size, engine="AutoGluon"), 500)
    # The very same job on both sides. Early steps are our dearest.
    job = Job("es", "1000 trees", 10, variant="steps")
    yield from _against("selection", job, {"AutoGluon": 500})
    for data in ("small", "tied"):
        job = Job("random_forest", data, 100, variant="one row")
        yield from _against("one-row", job, {"scikit-learn": 10})
    yield from _against_ourselves()


def _against_ourselves() -> Iterator[Case]:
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


def _jobs(members: dict[str, dict[str, int]]) -> Iterator[Job]:
    for method, tables in members.items():
        for data, count in tables.items():
            yield Job(method, data, count)


def _against(group: str, job: Job, targets: dict[str, float]) -> Iterator[Case]:
    for engine, target in targets.items():
        yield Case(group, job, replace(job, engine=engine), target)
