title: Feature maps
exercises:
  polynomial_features: 35
  standardize: 30
  one_hot: 15
  separating_features: 20
