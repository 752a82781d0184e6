# Stratified k-fold cross-validation.
kind: kfold
repeats: 1
folds: 10
