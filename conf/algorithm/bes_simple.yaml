_target_: ensembench.algorithms.BaggingEnsembleSelectionClassifier
_label_: BaggingES-Simple
n_estimators: 5000
n_bags: 50
variant: simple
hillclimb_fraction: 0.3
