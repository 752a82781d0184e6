_target_: ensembench.algorithms.GAMEnsembleClassifier
_label_: GAMbag
n_estimators: 100
bootstrap: true
max_features: null
df: 4
