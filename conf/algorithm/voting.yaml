_target_: ensembench.algorithms.TreeEnsembleClassifier
_label_: Voting
n_estimators: 5000
bootstrap: false
max_features: 5
criterion: entropy
nominal: branches
min_samples_split: auto
