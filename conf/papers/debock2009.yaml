# What the paper prints. Table 2 is in debock2009_table2.csv.
title: Ensemble classification based on generalized additive models
authors: De Bock, Coussement and Van den Poel (2009)
digits: 4

table1:
  credit: {rows: 690, nominal: 9, numeric: 6, dummy_columns: 38}
  german: {rows: 1000, nominal: 13, numeric: 7, dummy_columns: 59}
  heart: {rows: 270, nominal: 0, numeric: 13, dummy_columns: 20}
  hepatitis: {rows: 155, nominal: 13, numeric: 6, dummy_columns: 19}
  colic: {rows: 368, nominal: 16, numeric: 7, dummy_columns: 133}
  ionosphere: {rows: 351, nominal: 0, numeric: 34, dummy_columns: 34}
  mammo: {rows: 961, nominal: 2, numeric: 3, dummy_columns: 12}
  pima: {rows: 768, nominal: 0, numeric: 8, dummy_columns: 8}
  sonar: {rows: 208, nominal: 0, numeric: 60, dummy_columns: 60}
  spectf: {rows: 267, nominal: 0, numeric: 44, dummy_columns: 44}
  vote: {rows: 435, nominal: 16, numeric: 0, dummy_columns: 16}
  wisconsin: {rows: 699, nominal: 0, numeric: 9, dummy_columns: 9}

# Control's mean rank minus the other's. * is p < 0.10 and ** is p < 0.05.
table3:
  gambag: {gamrsm: 1.42**, gamens: 1.08**}
  gamrsm: {gambag: -1.42**, gamens: "-0.33"}
  gamens: {gambag: -1.08**, gamrsm: "0.33"}
table4:
  gambag: {gam: -1.92*, rsm: "-0.25", bagging: "-0.58", random_forest: "1.33", rotation_forest: "0.92"}
  gamrsm: {gam: -3.50**, rsm: -2.25**, bagging: -2.50**, random_forest: "-0.75", rotation_forest: "-1.00"}
  gamens: {gam: -3.33**, rsm: -2.08**, bagging: -2.25**, random_forest: "-0.50", rotation_forest: "-0.83"}
