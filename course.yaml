title: Introduction to Machine Learning
timezone: America/New_York
assignments:
  - tour
  - evaluation
  - calculus
  - regression
  - descent
  - classification
  - features
  - networks
  - convolution
  - representation
  - attention
  - mdp
  - reinforcement
  - trees
  - ensembles
  - neighbors
  - clustering
  - generalization
