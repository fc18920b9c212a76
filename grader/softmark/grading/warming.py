"""Work that the warm parent does once, so that no worker repeats its imports, caches and specialised code.

A worker must copy every page that it writes to, and a first call writes to many more than a later one.
"""

import marshal
from collections.abc import Iterator

import numpy as np

from ..loaders.findings import Brief
from ..loaders.reading import read
from ..loaders.source import Source
from .cases import Case

# What first courses call most, and the usual forms of a result.
_SAMPLE = """
import collections, copy, functools, itertools, math, typing
import numpy as np

REDUCTIONS = np.sum, np.max, np.min, np.mean, np.std, np.argmax, np.argmin, np.any, np.all, np.linalg.norm
OTHERS = (np.unique, np.sort, np.argsort, np.cumsum, np.exp, np.log, np.log2, np.sqrt, np.abs, np.tanh,
          np.sign, np.zeros_like, np.ones_like, np.array, np.copy, np.transpose, np.vstack, np.hstack)

def arithmetic(a, b):
    return a + b, a - b, a * b, a / b, a ** 2, -a, a > b, a < b, a == b, np.maximum(a, b)

def sample(x, y, k):
    n, d = x.shape
    for f in REDUCTIONS:
        f(x), f(y), f(x, axis=-1, keepdims=True)
    for f in OTHERS:
        f(y)
    for b in (y, y[0], 2, 0.5):
        arithmetic(x, b), arithmetic(y, b), arithmetic(y[0], b)
    x.mean(axis=0), x.sum(axis=1), x.max(), x.argmin(axis=1), (x > 0).sum(), x[y > 0], y.astype(np.float32)
    np.unique(y, return_counts=True), np.pad(x, ((0, 0), (1, 1))), np.einsum("ij,j->i", x, y)
    np.concatenate([y, y]), np.append(y, 1), np.outer(y, y), np.where(x > 0, x, 0), np.clip(x, 0, 1)
    np.stack([y, y]), np.column_stack([x, np.ones(n)]), np.tensordot(x, x, 1), np.dot(x, y)
    np.linalg.inv(x), np.linalg.lstsq(x, y, rcond=None), collections.Counter(y)
    theta = np.linalg.solve(x.T @ x + np.eye(d), y)
    return [theta, sum(v * v for v in y) / n, (theta, theta[0]), [list(row) for row in x]][k]
"""
_ROUNDS = 3  # Python specialises code only after about eight calls


def sample_requests() -> Iterator[tuple[bytes, bytes]]:
    """A worker's setup and a run for it, as a session would send them."""
    source = Source("sample.py", [_SAMPLE], {}, False, ["sample"])
    brief = Brief("sample", {"sample": (["x", "y", "k"], [], [])}, ["numpy"], [])
    setup = marshal.dumps((read(source, brief).compiled, ["numpy"], {}, [], True, []))
    calls = [Case("", (np.eye(2) + 1, np.ones(2, (float, int)[k % 2]), k), b"").call for k in range(4)]
    for detailed in (True, False) * _ROUNDS:
        yield setup, marshal.dumps(([("sample", None, [calls[:2], calls[2:]])], detailed))
    for _ in range(8):  # the loader runs only once in each worker
        yield setup, marshal.dumps(([("sample", None, [[], []])], False))
