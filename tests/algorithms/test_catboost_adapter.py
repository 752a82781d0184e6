import numpy as np
import pandas as pd
import pytest

pytest.importorskip("catboost", reason="needs ensembench[modern]")

from ensembench.algorithms.catboost_adapter import CatBoostOnFrames


def test_levels_are_matched_by_name_and_a_gap_is_a_level_of_its_own():
    plan = pd.Categorical(np.tile(["basic", "plus", None], 30))
    X, y = pd.DataFrame({"plan": plan}), plan.isna().astype(int)
    model = CatBoostOnFrames(random_state=0).fit(X, y)
    assert model.model_.get_cat_feature_indices() == [0]
    assert np.array_equal(model.predict(X), y)
    reordered = X.assign(plan=plan.set_categories(["trial", "plus", "basic"]))
    assert np.array_equal(model.predict_proba(reordered), model.predict_proba(X))
