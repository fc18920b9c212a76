"""The tour as students write it: right in three styles, and wrong in each known way.

None of this calls the reference or the key's mistakes. The benchmarks build their classes from it too.
"""

VECTORISED = {
    "softmax": """
def softmax(z):
    e = np.exp(z - np.max(z, axis=-1, keepdims=True))
    return e / np.sum(e, axis=-1, keepdims=True)
""",
    "ridge_fit": """
def ridge_fit(X, y, lam):
    n, d = X.shape
    x_mean, y_mean = X.mean(axis=0), y.mean()
    Xc, yc = X - x_mean, y - y_mean
    theta = np.linalg.inv(Xc.T @ Xc + n * lam * np.eye(d)) @ Xc.T @ yc
    return theta, y_mean - x_mean @ theta
""",
    "information_gain": """
def entropy(labels):
    if len(labels) == 0:
        return 0.0
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(p * np.log2(p))

def information_gain(left, right):
    both = np.concatenate([left, right])
    after = (len(left) * entropy(left) + len(right) * entropy(right)) / len(both)
    return entropy(both) - after
""",
    "q_update": """
def q_update(Q, s, a, r, s_next, alpha, gamma):
    new = Q.copy()
    target = r + gamma * np.max(Q[s_next])
    new[s, a] = (1 - alpha) * Q[s, a] + alpha * target
    return new
""",
    "conv2d": """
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
""",
    "kmeans_step": """
def kmeans_step(X, centers):
    distances = ((X[:, None, :] - centers[None, :, :]) ** 2).sum(axis=2)
    labels = distances.argmin(axis=1)
    new = centers.copy()
    for j in range(len(centers)):
        if np.any(labels == j):
            new[j] = X[labels == j].mean(axis=0)
    return new
""",
}

LOOPS = {
    "softmax": """
import math

def softmax(z):
    if z.ndim == 2:
        return [softmax(row) for row in z]
    top = max(z)
    exps = [math.exp(score - top) for score in z]
    return [e / sum(exps) for e in exps]
""",
    "ridge_fit": """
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
""",
    "information_gain": """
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
""",
    "q_update": """
def q_update(Q, s, a, r, s_next, alpha, gamma):
    table = [list(row) for row in Q]
    table[s][a] += alpha * (r + gamma * max(Q[s_next]) - Q[s][a])
    return table
""",
    "conv2d": """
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
                    total, top, side = 0, i * stride, j * stride
                    for c in range(C):
                        total += np.vdot(xp[n, c, top:top + kh, side:side + kw], w[f, c])
                    out[n, f, i, j] = total + b[f]
    return out
""",
    "kmeans_step": """
def kmeans_step(X, centers):
    members = [[] for _ in centers]
    for point in X.tolist():
        best, least = 0, float("inf")
        for j, center in enumerate(centers.tolist()):
            distance = sum((p - c) ** 2 for p, c in zip(point, center))
            if distance < least:
                best, least = j, distance
        members[best].append(point)
    return [np.mean(points, axis=0) if points else center for points, center in zip(members, centers)]
""",
}

UNUSUAL = {
    "softmax": """
softmax = lambda v: np.exp(v - np.logaddexp.reduce(v, axis=-1, keepdims=True)).astype(np.float32)
""",
    "ridge_fit": """
def ridge_fit(features: np.ndarray, targets: np.ndarray, penalty: float = 1.0):
    n, d = features.shape
    design = np.block([[features, np.ones((n, 1))], [np.sqrt(n * penalty) * np.eye(d), np.zeros((d, 1))]])
    *theta, theta0 = np.linalg.lstsq(design, np.r_[targets, np.zeros(d)], rcond=None)[0]
    return np.array(theta), np.array(theta0)
""",
    "information_gain": """
def information_gain(left, right):
    classes = np.union1d(left, right)
    joint = np.array([(side[:, None] == classes).sum(axis=0) for side in (left, right)])
    joint = joint / joint.sum()
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return (joint[joint > 0] * np.log2(joint[joint > 0] / independent[joint > 0])).sum()
""",
    "q_update": """
def q_update(Q, s, a, r, s_next, alpha, gamma):
    mask = np.zeros_like(Q)
    mask[s, a] = alpha
    return np.matrix(Q + mask * (r + gamma * Q.max(axis=1)[s_next] - Q))
""",
    "conv2d": """
from numpy.lib.stride_tricks import sliding_window_view as windows

def conv2d(x, w, b, stride=1, pad=0):
    padded = np.pad(x, [(0, 0)] * 2 + [(pad, pad)] * 2)
    patches = windows(padded, w.shape[2:], axis=(2, 3))[:, :, ::stride, ::stride]
    return np.float32((np.tensordot(patches, w, axes=([1, 4, 5], [1, 2, 3])) + b).transpose(0, 3, 1, 2))
""",
    "kmeans_step": """
def kmeans_step(X, centers):
    member = np.eye(len(centers))[np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1)]
    counts = member.sum(axis=0)[:, None]
    return np.where(counts > 0, member.T @ X / np.maximum(counts, 1), centers)
""",
}

STYLES = {"vectorised": VECTORISED, "loops": LOOPS, "unusual": UNUSUAL}

_SHIFT = "z - np.max(z, axis=-1, keepdims=True)"
_COUNTS = "np.unique(labels, return_counts=True)[1]"
_WEIGHTED = "(len(left) * entropy(left) + len(right) * entropy(right)) / len(both)"
_MOVE = "        if np.any(labels == j):\n            new[j] = X[labels == j].mean(axis=0)"

# (exercise, known mistake): the style to start from, then pairs of right and wrong text.
SLIPS = {
    ("softmax", "no_shift"): (VECTORISED, _SHIFT, "z"),
    ("softmax", "one_shift_for_all_rows"): (VECTORISED, _SHIFT, "z - np.max(z)"),
    ("softmax", "clipped"): (VECTORISED, _SHIFT, "np.clip(z, -700, 700)"),
    ("softmax", "whole_matrix_sum"): (VECTORISED, ", axis=-1, keepdims=True", ""),
    ("softmax", "down_columns"): (VECTORISED, "axis=-1", "axis=0"),
    ("softmax", "row_sums_lose_axis"): (VECTORISED, "e, axis=-1, keepdims=True", "e, axis=-1"),
    ("softmax", "no_keepdims"): (VECTORISED, ", keepdims=True", ""),
    ("softmax", "no_exponential"): (VECTORISED, f"np.exp({_SHIFT})", "np.array(z)"),
    ("ridge_fit", "lam_without_n"): (VECTORISED, "n * lam", "lam"),
    ("ridge_fit", "offset_penalised"): (LOOPS, "for j in range(d)", "for j in range(d + 1)"),
    ("ridge_fit", "offset_not_recovered"): (VECTORISED, "y_mean - x_mean @ theta", "y_mean"),
    ("ridge_fit", "not_centred"): (VECTORISED, "X - x_mean, y - y_mean", "X, y"),
    ("ridge_fit", "lam_times_features"): (VECTORISED, "n * lam", "d * lam"),
    ("information_gain", "gain_in_nats"): (LOOPS, "len(labels), 2)", "len(labels))"),
    ("information_gain", "unweighted_sides"): (VECTORISED, _WEIGHTED, "(entropy(left) + entropy(right)) / 2"),
    ("information_gain", "sides_subtracted_in_full"): (
        VECTORISED,
        _WEIGHTED,
        "entropy(left) + entropy(right)",
    ),
    ("information_gain", "remaining_entropy"): (VECTORISED, "entropy(both) - after", "after"),
    ("information_gain", "reversed_sign"): (LOOPS, "total -=", "total +="),
    ("information_gain", "log_of_zero"): (
        VECTORISED,
        *(_COUNTS, "np.array([np.sum(labels == c) for c in classes])"),
        *("entropy(labels)", "entropy(labels, classes)"),
        *("entropy(left)", "entropy(left, set(both))"),
        *("entropy(right)", "entropy(right, set(both))", "entropy(both)", "entropy(both, set(both))"),
    ),
    ("information_gain", "labels_as_positions"): (
        VECTORISED,
        *(_COUNTS, "np.bincount(labels)", "p * np.log2(p)", "p[p > 0] * np.log2(p[p > 0])"),
    ),
    ("information_gain", "assumes_two_classes"): (
        VECTORISED,
        *(_COUNTS, "np.array([np.sum(labels == 1), np.sum(labels != 1)])"),
        *("p * np.log2(p)", "p[p > 0] * np.log2(p[p > 0])"),
    ),
    ("q_update", "swapped_alpha"): (
        VECTORISED,
        "(1 - alpha) * Q[s, a] + alpha",
        "alpha * Q[s, a] + (1 - alpha)",
    ),
    ("q_update", "same_action"): (LOOPS, "max(Q[s_next])", "Q[s_next][a]"),
    ("q_update", "old_value_kept_in_full"): (LOOPS, " - Q[s][a]", ""),
    ("q_update", "old_value_forgotten"): (VECTORISED, "(1 - alpha) * Q[s, a] + ", ""),
    ("q_update", "no_discount"): (LOOPS, "gamma * max", "max"),
    ("q_update", "current_state"): (UNUSUAL, "[s_next]", "[s]"),
    ("q_update", "argmax_for_max"): (VECTORISED, "np.max", "np.argmax"),
    ("q_update", "entry_only"): (VECTORISED, "return new", "return new[s, a]"),
    ("conv2d", "flipped_kernel"): (LOOPS, "w[f, c]", "np.flip(w[f, c])"),
    ("conv2d", "window_ignores_stride"): (VECTORISED, "u::stride, v::stride", "u:, v:"),
    ("conv2d", "bias_per_channel"): (LOOPS, "total + b[f]", "total", "w[f, c])", "w[f, c]) + b[f]"),
    ("conv2d", "bias_inside_sum"): (
        VECTORISED,
        " + b[:, None, None]",
        "",
        "u, v])",
        "u, v]) + C * b[:, None, None]",
    ),
    ("conv2d", "no_bias"): (VECTORISED, " + b[:, None, None]", ""),
    ("conv2d", "first_channel_only"): (LOOPS, "in range(C)", "in [0]"),
    ("conv2d", "last_channel_only"): (LOOPS, "total +=", "total ="),
    ("conv2d", "pads_one_side"): (VECTORISED, "(pad, pad)", "(0, pad)"),
    ("conv2d", "returns_inside_loop"): (LOOPS, "    return out", "        return out"),
    ("conv2d", "image_in_the_corner"): (LOOPS, "pad:pad + H, pad:pad + W", ":H, :W"),
    ("conv2d", "reshaped_for_transposed"): (
        UNUSUAL,
        ".transpose(0, 3, 1, 2)",
        ".reshape(len(x), len(w), *patches.shape[2:4])",
    ),
    ("kmeans_step", "empty_becomes_nan"): (VECTORISED, _MOVE, "        new[j] = X[labels == j].mean(axis=0)"),
    ("kmeans_step", "empty_goes_to_origin"): (VECTORISED, "centers.copy()", "np.zeros_like(centers)"),
    ("kmeans_step", "empty_is_dropped"): (
        LOOPS,
        *(
            " if points else center for points, center in zip(members, centers)",
            " for points in members if points",
        ),
    ),
    ("kmeans_step", "mean_without_axis"): (VECTORISED, "mean(axis=0)", "mean()"),
    ("kmeans_step", "moves_first_center_only"): (VECTORISED, "    return new", "        return new"),
    ("kmeans_step", "manhattan_step"): (LOOPS, "(p - c) ** 2", "abs(p - c)"),
    ("kmeans_step", "tie_to_last_center"): (LOOPS, "distance < least", "distance <= least"),
    ("kmeans_step", "repeated_index"): (
        VECTORISED,
        "    new = ",
        "    sums = np.zeros(centers.shape)\n    sums[labels] += X\n    new = ",
        "X[labels == j].mean(axis=0)",
        "sums[j] / np.sum(labels == j)",
    ),
    ("kmeans_step", "index_zero_is_false"): (
        VECTORISED,
        "np.any(labels == j)",
        "np.any(np.where(labels == j))",
    ),
}


def slip(exercise, mistake):
    style, *edits = SLIPS[exercise, mistake]
    code = style[exercise]
    for right, wrong in zip(edits[::2], edits[1::2]):
        assert right in code, right
        code = code.replace(right, wrong)
    return code


def tour(style=VECTORISED, **replacements):
    """A whole submission in one style, with some exercises replaced."""
    return "import numpy as np\n\n" + "\n".join((style | replacements).values())
