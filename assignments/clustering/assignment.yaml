title: Clustering with k-means
exercises:
  assign_clusters: 20
  kmeans_objective: 20
  kmeans_step: 30
  kmeans: 30
