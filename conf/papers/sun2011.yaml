# What the paper prints. Table 2 is in sun2011_table2.csv.
title: Bagging ensemble selection
authors: Sun and Pfahringer (2011)
digits: 3

# `original_*` is the set as released; `rows` and `minority_percent` are the binary sample.
table1:
  adult: {original_rows: 48842, original_columns: 14, original_classes: 2, rows: 10000, minority_percent: 23}
  chess: {original_rows: 28056, original_columns: 6, original_classes: 18, rows: 8747, minority_percent: 48}
  connect4: {original_rows: 67557, original_columns: 42, original_classes: 3, rows: 10000, minority_percent: 26}
  covtype: {original_rows: 581012, original_columns: 54, original_classes: 7, rows: 10000, minority_percent: 43}
  kdd09: {original_rows: 50000, original_columns: 190, original_classes: 2, rows: 10000, minority_percent: 8}
  localization: {original_rows: 164860, original_columns: 8, original_classes: 11, rows: 10000, minority_percent: 37}
  magic: {original_rows: 19020, original_columns: 11, original_classes: 2, rows: 10000, minority_percent: 35}
  miniboone: {original_rows: 130065, original_columns: 50, original_classes: 2, rows: 10000, minority_percent: 28}
  poker: {original_rows: 1025010, original_columns: 11, original_classes: 10, rows: 10000, minority_percent: 45}
  ucsd: {original_rows: 130475, original_columns: 334, original_classes: 2, rows: 10000, minority_percent: 9}
