"""A paper's printed figures, from conf/papers."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import pandas as pd
import yaml


@dataclass(frozen=True)
class Printed:
    facts: dict[str, Any]
    """The content of the paper's YAML file."""
    table2: pd.DataFrame

    @classmethod
    def load(cls, paper: str) -> Printed:
        folder = files("ensembench.conf") / "papers"
        with (folder / f"{paper}_table2.csv").open("rb") as table2:
            return cls(yaml.safe_load((folder / f"{paper}.yaml").read_bytes()), pd.read_csv(table2))

    @property
    def datasets(self) -> list[str]:
        return list(self.table2["dataset"].unique())

    def wide(self, column: str) -> pd.DataFrame:
        """One column of Table 2 as data sets by algorithms, in the paper's order."""
        table = self.table2.pivot(index="dataset", columns="algorithm", values=column)
        return table.loc[self.datasets, self.table2["algorithm"].unique()]
