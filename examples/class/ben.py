"""A made-up submission: three subtle mistakes."""

import numpy as np


def softmax(z):
    e = np.exp(z)
    return e / np.sum(e, axis=-1, keepdims=True)


def ridge_fit(X, y, lam):
    n, d = X.shape
    x_mean, y_mean = X.mean(axis=0), y.mean()
    Xc, yc = X - x_mean, y - y_mean
    theta = np.linalg.inv(Xc.T @ Xc + lam * np.eye(d)) @ Xc.T @ yc
    return theta, y_mean - x_mean @ theta


def entropy(labels):
    if len(labels) == 0:
        return 0.0
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(p * np.log2(p))

def information_gain(left, right):
    both = np.concatenate([left, right])
    after = (len(left) * entropy(left) + len(right) * entropy(right)) / len(both)
    return entropy(both) - after


def q_update(Q, s, a, r, s_next, alpha, gamma):
    new = Q.copy()
    target = r + gamma * np.max(Q[s_next])
    new[s, a] = (1 - alpha) * Q[s, a] + alpha * target
    return new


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
                        total += np.vdot(xp[n, c, i * stride:i * stride + kh, j * stride:j * stride + kw], w[f, c]) + b[f]
                    out[n, f, i, j] = total
    return out


def kmeans_step(X, centers):
    distances = ((X[:, None, :] - centers[None, :, :]) ** 2).sum(axis=2)
    labels = distances.argmin(axis=1)
    new = centers.copy()
    for j in range(len(centers)):
        if np.any(labels == j):
            new[j] = X[labels == j].mean(axis=0)
    return new
