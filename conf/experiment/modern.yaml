title: A mixed library against today's defaults
dataset: [german, hepatitis, pima, sonar, wisconsin, ionosphere, adult, magic, chess,
          credit, heart, colic_clean, mammo, spectf, vote, connect4, covtype, kdd09, poker]
algorithm: [bes_mixed, gamens, rotation_forest, bes_oob, sklearn_random_forest,
            hist_gradient_boosting, logistic_regression, lightgbm, catboost, ebm]
protocol: holdout
control: bes_mixed
overrides: [protocol.repeats=1]  # EBM takes over an hour of CPU for each
groups:
  Design sets: [german, hepatitis, pima, sonar, wisconsin, ionosphere, adult, magic, chess]
  Untouched sets: [credit, heart, colic_clean, mammo, spectf, vote, connect4, covtype, kdd09, poker]
