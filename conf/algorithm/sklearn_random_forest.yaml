_target_: sklearn.ensemble.RandomForestClassifier
_label_: Random Forest (scikit-learn)
