title: Generalization
exercises:
  hoeffding_bound: 10
  generalization_gap: 10
  sample_size: 15
  count_dichotomies: 15
  shatters: 15
  vc_dimension: 25
  regularized_error: 10
