_target_: ensembench.algorithms.LinearStackingClassifier
_label_: Stacking
n_estimators: 5000
