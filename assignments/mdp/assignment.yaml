title: Markov decision processes
exercises:
  discounted_return: 10
  policy_values_finite: 20
  policy_values: 20
  optimal_q: 20
  greedy_policy: 10
  value_iteration: 20
