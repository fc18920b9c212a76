title: Linear and logistic classification
exercises:
  linear_classify: 5
  signed_distance: 5
  sigmoid: 5
  softmax: 10
  nll_loss: 10
  cross_entropy: 10
  logistic_gradient: 20
  logistic_fit: 15
  softmax_gradient: 15
  multi_label_predict: 5
