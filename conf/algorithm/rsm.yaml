_target_: ensembench.algorithms.TreeEnsembleClassifier
_label_: RSM
n_estimators: 100
bootstrap: false
max_features: sqrt
draw: tree
