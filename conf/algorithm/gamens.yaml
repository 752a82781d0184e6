_target_: ensembench.algorithms.GAMEnsembleClassifier
_label_: GAMens
n_estimators: 100
bootstrap: true
max_features: sqrt
df: 4
