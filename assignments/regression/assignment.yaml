title: Linear and ridge regression
exercises:
  linear_predict: 10
  mse_gradient: 15
  least_squares: 15
  has_unique_solution: 10
  ridge_objective: 10
  ridge_gradient: 20
  ridge_fit: 20
