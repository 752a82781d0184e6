_target_: lightgbm.LGBMClassifier
_label_: LightGBM
_input_: frame
n_jobs: 1
verbose: -1
