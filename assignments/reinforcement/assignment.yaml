title: Reinforcement learning
exercises:
  q_update: 20
  q_replay: 15
  epsilon_greedy: 15
  q_learning: 25
  fitted_q_iteration: 25
