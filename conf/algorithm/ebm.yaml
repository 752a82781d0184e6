_target_: interpret.glassbox.ExplainableBoostingClassifier
_label_: EBM
_input_: frame
n_jobs: 1
