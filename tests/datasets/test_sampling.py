from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ensembench.datasets.columns import as_categories
from ensembench.datasets.sampling import sample_rows


def random_table(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(30, 300))
    return pd.DataFrame(
        {
            "number": random.choice([0.0, -0.0, 1.5, np.nan, 7], rows),
            "level": as_categories(pd.Series(random.choice([*"aaaaaaaabbbbcde", None], rows))),
            "class": as_categories(pd.Series(random.integers(2, size=rows))),
        }
    )


def as_multiset(table):
    return Counter(table.assign(number=table["number"] + 0.0).to_csv(index=False).splitlines())


@pytest.mark.parametrize("seed", range(20))
def test_a_sample_ignores_row_order_and_is_its_own_sample(seed):
    table = random_table(seed)
    sample = sample_rows(table, 25)
    assert len(sample) == 25
    assert sample_rows(table.sample(frac=1, random_state=seed), 25).equals(sample)
    assert sample_rows(sample[::-1], 25).equals(sample)
    assert as_multiset(sample) <= as_multiset(table)


def test_a_sample_is_uniform_and_shuffled():
    drawn = sample_rows(pd.DataFrame({"position": np.arange(100_000.0)}), 5000)["position"]
    assert drawn.is_unique
    assert stats.kstest(drawn / 100_000, "uniform").pvalue > 0.001
    assert stats.spearmanr(drawn, drawn.index).pvalue > 0.001


def test_equal_rows_are_drawn_one_by_one():
    sample = sample_rows(pd.DataFrame({"value": np.repeat([0.0, 1.0], [6000, 4000])}), 1000)
    assert stats.binomtest(int(sample["value"].sum()), 1000, 0.4).pvalue > 0.001
