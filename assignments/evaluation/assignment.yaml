title: Evaluating a predictor
exercises:
  mean_squared_error: 10
  zero_one_error: 10
  split_data: 15
  kfold_indices: 20
  cross_validate: 25
  select_hyperparameter: 20
