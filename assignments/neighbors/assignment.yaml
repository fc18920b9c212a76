title: Nearest neighbours
exercises:
  pairwise_distances: 30
  knn_classify: 40
  knn_regress: 30
