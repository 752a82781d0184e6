_target_: ensembench.algorithms.catboost_adapter.CatBoostOnFrames
_label_: CatBoost
_input_: frame
