_target_: sklearn.linear_model.LogisticRegression
_label_: Logistic regression
max_iter: 1000
