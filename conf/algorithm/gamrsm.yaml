_target_: ensembench.algorithms.GAMEnsembleClassifier
_label_: GAMrsm
n_estimators: 100
bootstrap: false
max_features: sqrt
df: 4
