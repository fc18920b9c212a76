# Mutants that keep full marks because they are still right answers: topic, definition, changed line, reason.
# The reasons are model-labelled. Any survivor that is not listed here counts against the kill rate.
calculus:
  numerical_gradient:
    "gradient = np.ones(x.shape)": &overwritten Every entry is assigned before it is read.
  bilinear_gradient:
    "gradient = np.ones((m, n))": *overwritten
  exp_bilinear_gradient:
    "gradient = np.ones((m, n))": *overwritten
regression:
  has_unique_solution:
    "return bool(np.linalg.matrix_rank(X) >= d)": The rank never exceeds d.
  ridge_fit:
    "yc = y + y_mean": The columns of Xc sum to 0, so adding a constant to y leaves Xc^T y alone.
classification:
  nll_loss:
    "likelihoods = np.where(y >= 1, g, 1 - g)": &binary The entries are 0 or 1.
  cross_entropy:
    "likelihoods = G[Y >= 1]": *binary
features:
  standardize:
    "constant = np.max(train, axis=0) <= np.min(train, axis=0)": A maximum is never below the minimum.
networks:
  activate:
    "if kind <= 'identity':": &alphabet No other allowed name that reaches this test sorts on that side.
    "if kind <= 'relu':": *alphabet
    "if kind <= 'sigmoid':": *alphabet
    "if kind >= 'tanh':": *alphabet
  activation_slope:
    "if kind <= 'identity':": *alphabet
    "if kind <= 'relu':": *alphabet
    "if kind <= 'sigmoid':": *alphabet
  mlp_gradients:
    "if loss >= 'squared':": *alphabet
  train_classifier:
    "hidden, steps, eta = (17, 800, 0.8)": &free The design is the student's choice, and this one reaches 90% too.
    "hidden, steps, eta = (15, 800, 0.8)": *free
    "hidden, steps, eta = (16, 801, 0.8)": *free
    "hidden, steps, eta = (16, 799, 0.8)": *free
    "hidden, steps, eta = (16, 800, 1.8)": *free
    "rng = np.random.default_rng(1)": *free
    "weights = [rng.normal(size=(2, hidden)), rng.normal(size=(hidden, 1)) * np.sqrt(hidden)]": *free
    "weights = [rng.normal(size=(2, hidden)), rng.normal(size=(hidden, 1)) // np.sqrt(hidden)]": *free
    "biases = [np.ones(hidden), np.zeros(1)]": *free
    "biases = [np.zeros(hidden), np.ones(1)]": *free
convolution:
  conv1d:
    "out = np.ones(conv_output_size(len(x), k, stride, pad))": *overwritten
  conv2d:
    "out = np.ones((N, F, conv_output_size(H, kh, stride, pad), conv_output_size(W, kw, stride, pad)))": *overwritten
  max_pool:
    "out = np.ones((N, C, conv_output_size(H, k, stride, 0), conv_output_size(W, k, stride, 0)))": *overwritten
  count_parameters:
    "if kind <= 'conv':": *alphabet
    "elif kind >= 'pool':": *alphabet
representation:
  cosine_similarity:
    "cosines = np.ones((len(A), len(B)))": *overwritten
  nearest_embeddings:
    "similarities = cosine_similarity(np.array([query]), E)[-1]": There is one row, so the last is the first.
mdp:
  policy_values_finite:
    "V_new = np.ones(n_states)": *overwritten
  policy_values:
    "P = np.ones((n_states, n_states))": *overwritten
    "r = np.ones(n_states)": *overwritten
  sweep:
    "Q_new = np.ones((n_states, n_actions))": *overwritten
reinforcement:
  fitted_q_iteration:
    "targets = np.ones(n)": *overwritten
trees:
  lowest_scoring_split:
    "right = values > threshold": &midpoint A threshold is a midpoint, so no training value equals it.
    "right = values <= threshold": &symmetric This swaps the two sides, and the score treats them alike.
    "tied = [split for split in scores if scores[split] - best < 1e-09]": &knife-edge
      It differs only at a gap of exactly 1e-9, where rounding makes right answers disagree too.
  DecisionTree:
    "self.is_leaf = len(y) <= self.max_leaf_size or len(set(y)) <= 1 or len(np.unique(X, axis=0)) == 1": &nonempty
      A node always holds a sample, so the count is never 0.
    "self.is_leaf = len(y) <= self.max_leaf_size or len(set(y)) == 1 or len(np.unique(X, axis=0)) <= 1": *nonempty
    "self.is_leaf = len(y) <= self.max_leaf_size or len(set(y)) == 0 or len(np.unique(X, axis=0)) == 1": &pure
      Splitting a node of equal targets gives leaves that all predict that target.
    "self.value = commonest(y) if self.task <= 'classify' else np.mean(y)": *alphabet
    "find_split = best_split if self.task <= 'classify' else best_regression_split": *alphabet
    "right = X[:, self.feature] > self.threshold": *midpoint
ensembles:
  best_regression_split:
    "right = values > threshold": *midpoint
    "right = values <= threshold": *symmetric
    "tied = [split for split in scores if scores[split] - best < 1e-09]": *knife-edge
  tree_predict:
    "if len(y) <= max_leaf_size or len(set(y)) <= 1 or len(np.unique(X, axis=0)) == 1:": *nonempty
    "if len(y) <= max_leaf_size or len(set(y)) == 1 or len(np.unique(X, axis=0)) <= 1:": *nonempty
    "if len(y) <= max_leaf_size or len(set(y)) == 0 or len(np.unique(X, axis=0)) == 1:": *pure
    "right = X[:, feature] > threshold": *midpoint
    "predictions = np.ones(len(X_query))": *overwritten
  boosting_predict:
    "right = X[:, feature] > threshold": *midpoint
neighbors:
  pairwise_distances:
    "D = np.ones((len(A), len(B)))": *overwritten
generalization:
  shatters:
    "return count_dichotomies(labelings) >= 2 ** n_points": There are never more than 2^n labelings.
  vc_dimension:
    "for size in range(0, n_points + 1):": The empty set can only give the 0 that the search starts from.
    "for size in range(1, n_points + 2):": No set has more columns than there are.
