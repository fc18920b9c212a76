title: Introduction to Machine Learning
timezone: America/New_York
assignments:
  - tour
