title: Introduction to Machine Learning
timezone: America/New_York
assignments:
  - tour
  - evaluation
  - calculus
  - regression
  - descent
  - generalization
