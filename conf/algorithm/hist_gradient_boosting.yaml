_target_: sklearn.ensemble.HistGradientBoostingClassifier
_label_: HistGradientBoosting
_input_: frame
