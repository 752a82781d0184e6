# Stratified 2-fold cross-validation, five times over.
kind: kfold
repeats: 5
folds: 2
