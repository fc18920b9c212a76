title: Gradient descent
exercises:
  gradient_descent: 30
  sgd: 20
  momentum_step: 15
  adagrad_step: 15
  adam_step: 20
