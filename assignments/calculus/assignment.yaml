title: Gradients, convexity and smoothness
exercises:
  numerical_gradient: 15
  bilinear_gradient: 5
  exp_bilinear_gradient: 15
  squared_residual_gradient: 10
  product_gradient: 15
  chord_gap: 5
  is_convex_quadratic: 10
  lipschitz_constant: 10
  smoothness_constant: 10
  quadratic_upper_bound: 5
