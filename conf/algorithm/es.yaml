_target_: ensembench.algorithms.EnsembleSelectionClassifier
_label_: ES
n_estimators: 5000
hillclimb_fraction: 0.3
replacement: false
sorted_start: false
n_groups: 1
