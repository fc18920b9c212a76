title: Ensembles
exercises:
  majority_vote: 15
  bagging_predict: 30
  random_forest_predict: 25
  boosting_predict: 30
