title: Neural networks and backpropagation
exercises:
  activate: 8
  activation_slope: 8
  dense_forward: 5
  dense_backward: 12
  mlp_forward: 10
  mlp_gradients: 25
  layer_gradient_norms: 5
  xor_network: 12
  train_classifier: 15
limits:
  seconds: 8  # train_classifier is trained twice in each of its three tests
