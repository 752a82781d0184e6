# Stratified random splits into 66% for training and 34% for testing.
kind: holdout
repeats: 5
test_fraction: 0.34
