_target_: ensembench.algorithms.BaggingEnsembleSelectionClassifier
_label_: BaggingES-Mixed
library: mixed
n_estimators: 640
n_bags: 20
