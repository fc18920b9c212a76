"""Right answers that differ from the worked solutions, and small edits that each break one promise."""

# No answer calls another, so that each slip is judged alone.
RIGHT = """
import itertools
import numpy as np

def pairwise_distances(A, B):
    A, B = A.astype(float), B.astype(float)
    return np.sqrt(np.maximum((A * A).sum(1)[:, None] - 2 * A @ B.T + (B * B).sum(1), 0))

def knn_classify(X, y, X_query, k):
    ballots = [y[np.argsort(((X - x) ** 2).sum(1), kind="mergesort")[:k]].tolist() for x in X_query]
    return np.array([max(sorted(ballot), key=ballot.count) for ballot in ballots])

def knn_regress(X, y, X_query, k):
    return np.array([y[np.linalg.norm(X - x, axis=1).argsort(kind="stable")[:k]].mean() for x in X_query])

def value_iteration(T, R, gamma, eps):
    old = np.zeros(R.shape)
    for sweep in itertools.count():
        new = R + gamma * T.dot(old.max(1))
        if abs(new - old).max() < eps:
            break
        old = new
    return new

def kmeans_step(X, centers):
    labels = ((X[:, None] - centers) ** 2).sum(2).argmin(1)
    members = [np.flatnonzero(labels == j) for j in range(len(centers))]
    return np.array([X[rows].mean(0) if rows.size else old for rows, old in zip(members, centers)])

def polynomial_features(X, degree):
    columns = {}
    for order in range(degree + 1):
        for factors in itertools.product(range(X.shape[1]), repeat=order):
            factors = sorted(factors)
            columns[tuple(factors)] = X[:, factors].prod(1)
    return np.column_stack(list(columns.values()))

def nll_loss(g, y):
    g = np.clip(g, 1e-7, 1 - 1e-7)
    return -np.mean(y * np.log(g) + (1 - y) * np.log(1 - g))

def cross_entropy(G, Y):
    return -np.sum(Y * np.log(G + 1e-7)) / len(G)

def standardize(train, test):
    scale = np.where((train == train[0]).all(0), 1, train.std(0))
    return (train - train.mean(0)) / scale, (test - train.mean(0)) / scale

def cross_validate(fit_predict, loss, X, y, k):
    scores = []
    for fold in np.array_split(np.arange(len(y)), k):
        kept = ~np.isin(np.arange(len(y)), fold)
        scores.append(loss(fit_predict(X[kept], y[kept], X[fold]), y[fold]))
    return np.mean(scores)

def attention_weights(Q, K, causal):
    S = Q @ K.T / K.shape[1] ** 0.5
    if causal:
        S[np.triu_indices(len(S), 1)] = -1e9
    return np.exp(S - np.logaddexp.reduce(S, axis=1, keepdims=True))

def softmax(z):
    powers = np.exp(z - z.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)

def softmax_gradient(X, Y, theta, theta0):
    Z = X @ theta + theta0
    G = np.exp(Z - Z.max(1, keepdims=True))
    errors = G / G.sum(1, keepdims=True) - Y
    return X.T @ errors / len(X), errors.mean(0)

def majority_vote(predictions):
    return np.array([max(sorted(set(votes)), key=votes.count) for votes in predictions.T.tolist()])

def boosting_predict(X, y, stages, rate, X_query):
    left_over, guess = y - y.mean(), np.full(len(X_query), y.mean())
    for _ in range(stages):
        least = np.inf
        for j in range(X.shape[1]):
            values = np.unique(X[:, j])
            for cut in (values[1:] + values[:-1]) / 2:
                sides = left_over[X[:, j] < cut], left_over[X[:, j] >= cut]
                error = sum(len(side) * side.var() for side in sides)
                if error < least - 1e-9:
                    least, stump = error, (j, cut, *(rate * side.mean() for side in sides))
        j, cut, low, high = stump
        left_over = left_over - np.where(X[:, j] < cut, low, high)
        guess += np.where(X_query[:, j] < cut, low, high)
    return guess

def q_replay(Q, steps, alpha, gamma):
    Q = Q.copy()
    for s, a, r, s_next in steps:
        Q[s, a] += alpha * (r + gamma * max(Q[s_next]) - Q[s, a])
    return Q

def nearest_embeddings(E, query, k):
    return np.argsort(-E @ query / np.linalg.norm(E, axis=1), kind="stable")[:k]

def analogy(E, a, b, c):
    unit = E / np.linalg.norm(E, axis=1, keepdims=True)
    cosines = unit @ (E[b] - E[a] + E[c])
    cosines[[a, b, c]] = -np.inf
    return int(cosines.argmax())

def vc_dimension(labelings):
    found = [()]
    for point in range(labelings.shape[1]):
        tried = [(*points, point) for points in found]
        found += [s for s in tried if len(np.unique(labelings[:, s], axis=0)) == 2 ** len(s)]
    return max(map(len, found))

def gradient_descent(f, grad, theta, eta, eps, max_steps):
    heights = [f(theta)]
    while len(heights) <= max_steps and (len(heights) < 2 or abs(heights[-1] - heights[-2]) >= eps):
        theta = theta - eta * grad(theta)
        heights.append(f(theta))
    return theta, len(heights) - 1

def logistic_gradient(X, y, theta, theta0, lam):
    misses = (1 + np.tanh((X @ theta + theta0) / 2)) / 2 - y
    return misses @ X / len(y) + 2 * lam * theta, misses.mean()

def logistic_fit(X, y, lam, eta, steps):
    w, offset = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        pulls = (1 / (1 + np.exp(-X @ w - offset)) - y) / len(y)
        w, offset = w - eta * (pulls @ X + 2 * lam * w), offset - eta * pulls.sum()
    return w, offset

def numerical_gradient(f, x, h):
    nudges = h * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([f(x + nudge) - f(x - nudge) for nudge in nudges], x.shape) / (2 * h)

def smoothness_constant(X):
    return 2 * np.linalg.eigvalsh(X.T @ X)[-1]

def max_pool_backward(dout, x, k, stride):
    dx = np.zeros(x.shape)
    for n, c, i, j in np.ndindex(dout.shape):
        top, left = i * stride, j * stride
        down, across = divmod(x[n, c, top : top + k, left : left + k].argmax(), k)
        dx[n, c, top + down, left + across] += dout[n, c, i, j]
    return dx

def select_hyperparameter(fit_predict, loss, X, y, k, candidates):
    folds = np.array_split(range(len(y)), k)
    def total(c):
        return sum(loss(fit_predict(np.delete(X, f, 0), np.delete(y, f), X[f], c), y[f]) for f in folds)
    return min(candidates, key=total)

def discounted_return(rewards, gamma):
    return sum(reward * gamma**t for t, reward in enumerate(rewards))

def least_squares(X, y):
    return np.linalg.pinv(X, 1e-10) @ y

def q_update(Q, s, a, r, s_next, alpha, gamma):
    step = np.zeros(Q.shape)
    step[s, a] = r + gamma * Q[s_next].max() - Q[s, a]
    return Q + alpha * step
"""

# For each exercise, its slips as (right text, wrong text).
SLIPS = {
    "neighbors.pairwise_distances": [
        ("np.maximum((A * A).sum(1)[:, None] - 2", "np.add((A * A).sum(1)[:, None] - 2"),
        ("A, B = A.astype(float), B.astype(float)", "return np.linalg.norm(B - A[:, None], axis=2)"),
        ("B.astype(float)", "B.astype(A.dtype).astype(float)"),
    ],
    "neighbors.knn_classify": [(', kind="mergesort"', "")],
    "neighbors.knn_regress": [
        ('.argsort(kind="stable")', ".argsort()"),
        ('.argsort(kind="stable")', ".argpartition(k - 1)"),
    ],
    "mdp.value_iteration": [
        ("abs(new - old).max()", "abs((new - old).max())"),
        ("abs(new - old).max()", "abs(new.max(1) - old.max(1)).max()"),
        ("itertools.count()", "range(100)"),
        ("abs(new - old).max()", "(abs(new) - abs(old)).max()"),
    ],
    "clustering.kmeans_step": [("if rows.size", "if rows.any()"), ("if rows.size", "if X[rows].any()")],
    "features.polynomial_features": [("columns[tuple(factors)]", "columns[tuple(X[:, factors].prod(1))]")],
    "classification.nll_loss": [("g, 1e-7, 1 - 1e-7", "g, 1e-5, 1 - 1e-5")],
    "classification.cross_entropy": [
        ("G + 1e-7", "G + 1e-5"),
        ("G + 1e-7", "np.maximum(G, 0.01)"),
    ],
    "features.standardize": [
        ("(train == train[0]).all(0)", "train[0] == train[-1]"),
        ("(train == train[0]).all(0)", "train.std(0) < 1e-15"),
        ("(train == train[0]).all(0)", "(train == abs(train[0])).all(0)"),
    ],
    "evaluation.cross_validate": [("np.isin(np.arange(len(y)), fold)", "np.isin(y, y[fold])")],
    "attention.attention_weights": [
        ("S[np.triu_indices(len(S), 1)]", "S[np.tril(S) == 0]"),
        ("1)] = -1e9", "1)] -= 1000"),
    ],
    "classification.softmax": [
        ("z.max(-1, keepdims=True)", "z[..., :1]"),
        ("z.max(-1, keepdims=True)", "(z.max(1, keepdims=True) if z.ndim > 1 else 0)"),
    ],
    "classification.softmax_gradient": [("Z.max(1, keepdims=True)", "Z.max()")],
    "ensembles.majority_vote": [("sorted(set(votes))", "set(votes)")],
    "ensembles.boosting_predict": [
        ("for j in range(X.shape[1])", "for j in reversed(range(X.shape[1]))"),
        ("least - 1e-9", "least - 1e-6"),
    ],
    "reinforcement.q_replay": [("s_next in steps", "s_next in np.array(steps, dtype=int)")],
    "representation.nearest_embeddings": [('axis=1), kind="stable")', "axis=1))")],
    "representation.analogy": [
        ("E[b] - E[a] + E[c]", "E[b] + E[a] + E[c]"),
        ("[[a, b, c]]", "[[b, c]]"),
        ("E[b] - E[a]", "E[b] - abs(E[a])"),
        ("unit @ (", "b * unit @ ("),
    ],
    "generalization.vc_dimension": [("for points in found]", "for points in found[-1:]]")],
    "descent.gradient_descent": [("[f(theta)]", "[f(theta) ** 0.5]")],
    "classification.logistic_gradient": [("misses.mean()", "abs(misses.mean())")],
    "classification.logistic_fit": [("pulls.sum()", "abs(pulls.sum())")],
    "calculus.numerical_gradient": [
        ("f(x + nudge)", "abs(f(x + nudge))"),
        ("f(x - nudge)", "abs(f(x - nudge))"),
    ],
    "calculus.smoothness_constant": [("eigvalsh(X.T @ X)", "eigvalsh(abs(X.T @ X))")],
    "convolution.max_pool_backward": [("i * stride", "i * min(k, stride)")],
    "evaluation.select_hyperparameter": [
        ("split(range(len(y)), k)", "split(range(len(y)), k + 1)"),
        ("split(range(len(y)), k)", "split(range(len(y)), len(y))"),
        ("X[f], c), y[f])", "X[f], c)[:, None], y[f])"),
        ("np.delete(y, f)", "2 * np.delete(y, f)"),
        ("np.delete(X, f, 0), np.delete(y, f)", "np.delete(X, [*f, 0], 0), np.delete(y, [*f, 0])"),
    ],
    "mdp.discounted_return": [
        (
            "sum(reward * gamma**t for t, reward in enumerate(rewards))",
            "abs(np.polyval(rewards[::-1], gamma))",
        )
    ],
    "regression.least_squares": [("1e-10) @ y", "1e-10) @ abs(y)")],
    "reinforcement.q_update": [("Q[s_next].max()", "Q.max()"), ("Q[s_next].max()", "a * Q[s_next].max()")],
}
