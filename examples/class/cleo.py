"""A made-up submission: one endless loop, and the rest right in plain Python."""

import numpy as np


import math

def softmax(z):
    if z.ndim == 2:
        return [softmax(row) for row in z]
    top = max(z)
    exps = [math.exp(score - top) for score in z]
    return [e / sum(exps) for e in exps]


def ridge_fit(X, y, lam):
    n, d = len(X), len(X[0])
    A, c = np.zeros((d + 1, d + 1)), np.zeros(d + 1)
    for row, target in zip(X, y):
        row = np.append(row, 1.0)
        A += np.outer(row, row) / n
        c += row * target / n
    for j in range(d):
        A[j, j] += lam
    weights = np.linalg.solve(A, c)
    return [list(weights[:d]), weights[d]]


import math
from collections import Counter

def information_gain(left, right):
    def bits(labels):
        total = 0
        for count in Counter(labels).values():
            total -= count / len(labels) * math.log(count / len(labels), 2)
        return total

    left, right = list(left), list(right)
    n = len(left) + len(right)
    return bits(left + right) - len(left) / n * bits(left) - len(right) / n * bits(right)


def q_update(Q, s, a, r, s_next, alpha, gamma):
    table = [list(row) for row in Q]
    table[s][a] += alpha * (r + gamma * max(Q[s_next]) - Q[s][a])
    return table


def conv2d(x, w, b, stride, pad):
    N, C, H, W = x.shape
    F, _, kh, kw = w.shape
    xp = np.zeros((N, C, H + 2 * pad, W + 2 * pad))
    xp[:, :, pad:pad + H, pad:pad + W] = x
    rows, cols = (xp.shape[2] - kh) // stride + 1, (xp.shape[3] - kw) // stride + 1
    out = np.zeros((N, F, rows, cols))
    for n in range(N):
        for f in range(F):
            for i in range(rows):
                for j in range(cols):
                    total = 0
                    for c in range(C):
                        total += np.vdot(xp[n, c, i * stride:i * stride + kh, j * stride:j * stride + kw], w[f, c])
                    out[n, f, i, j] = total + b[f]
    return out


def kmeans_step(X, centers):
    new = centers.copy()
    labels = [np.argmin(np.linalg.norm(centers - point, axis=1)) for point in X]
    j = 0
    while j < len(centers):
        members = X[np.equal(labels, j)]
        if len(members):
            new[j] = members.mean(axis=0)
    return new
