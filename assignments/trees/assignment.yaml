title: Decision trees
exercises:
  entropy: 10
  split_entropy: 10
  information_gain: 10
  best_split: 20
  best_regression_split: 15
  DecisionTree: 35
