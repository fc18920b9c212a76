title: Introduction to Machine Learning
timezone: America/New_York
assignments:
  - tour
  - evaluation
  - calculus
  - regression
  - descent
  - mdp
  - reinforcement
  - trees
  - ensembles
  - neighbors
  - clustering
  - generalization
