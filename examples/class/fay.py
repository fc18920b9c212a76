"""A made-up submission: slips that no key lists."""

import numpy as np


def softmax(z):
    e = np.exp(z - np.max(z, axis=-1, keepdims=True))
    p = e / np.sum(e, axis=-1, keepdims=True)


def ridge_fit(X, y, lam):
    n, d = X.shape
    x_mean, y_mean = X.mean(axis=1), y.mean()
    Xc, yc = X - x_mean, y - y_mean
    theta = np.linalg.inv(Xc.T @ Xc + n * lam * np.eye(d)) @ Xc.T @ yc
    return theta, y_mean - x_mean @ theta


def entropy(labels):
    if len(labels) == 0:
        return 0.0
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(p * np.log10(p))

def information_gain(left, right):
    both = np.concatenate([left, right])
    after = (len(left) * entropy(left) + len(right) * entropy(right)) / len(both)
    return entropy(both) - after


def q_update(Q, s, a, r, s_next, alpha, gamma):
    new = Q
    target = r + gamma * np.max(Q[s_next])
    new[s, a] = (1 - alpha) * Q[s, a] + alpha * target
    return new


def conv2d(x, w, b, stride, pad):
    xp = np.pad(x, ((0, 0), (0, 0), (pad, pad), (pad, pad)))
    F, C, kh, kw = w.shape
    rows, cols = (xp.shape[2] - kh) // stride + 1, (xp.shape[3] - kw) // stride + 1
    out = np.zeros((len(x), F, rows, cols))
    for u in range(kh):
        for v in range(kw):
            patch = xp[:, :, u::stride, v::stride][:, :, :rows, :cols]
            out += np.einsum("ncij,fc->nfij", patch, w[:, :, u, v])
    return out + b[:, None, None]


def k_means_step(X, centers):
    distances = ((X[:, None, :] - centers[None, :, :]) ** 2).sum(axis=2)
    labels = distances.argmin(axis=1)
    new = centers.copy()
    for j in range(len(centers)):
        if np.any(labels == j):
            new[j] = X[labels == j].mean(axis=0)
    return new
