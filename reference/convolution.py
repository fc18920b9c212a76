"""Convolution and max pooling, forward and backward. Images are (N, C, H, W)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .arrays import Floats


def conv_output_size(n: int, k: int, stride: int, pad: int) -> int:
    """Count the positions that a filter takes along one axis.

    The input has length n and gets `pad` zeros at each end. A filter of length k starts at the
    left edge and moves `stride` places at a time, for as long as it fits entirely:
        floor((n + 2 * pad - k) / stride) + 1.

    All four are integers, and k <= n + 2 * pad. Returns an integer.

    >>> int(conv_output_size(8, 3, 2, 1))
    4
    """
    return (n + 2 * pad - k) // stride + 1


def conv1d(x: Floats, w: Floats, bias: float, stride: int, pad: int) -> Floats:
    """Slide a filter along a signal, without flipping it (cross-correlation).

    With xp the signal after `pad` zeros are added at each end,
        out[i] = bias + (the sum over u of w[u] * xp[i * stride + u]).
    A last window that does not fit entirely is dropped.

    x is (n,), w is (k,) with k <= n + 2 * pad, and bias is a number.
    Returns an array of length (n + 2 * pad - k) // stride + 1.

    >>> conv1d(np.array([1.0, 2, 4, 8]), np.array([-1.0, 1]), 0.5, 2, 1)
    array([ 1.5,  2.5, -7.5])
    """
    return sliding_window_view(np.pad(x, pad), len(w))[::stride] @ w + bias


def conv2d(x: Floats, w: Floats, b: Floats, stride: int, pad: int) -> Floats:
    """Slide a bank of filters over a batch of images, without flipping them (cross-correlation).

    With xp the images after `pad` rows and columns of zeros are added on all four sides,
        out[n, f, i, j] = b[f] + (the sum over c, u, v of
                                  w[f, c, u, v] * xp[n, c, i * stride + u, j * stride + v]).
    A window that does not fit entirely is dropped. Images and filters need not be square.

    x is (N, C, H, W): N images of C channels. w is (F, C, kh, kw): F filters. b is (F,).
    Returns (N, F, H_out, W_out), where H_out = (H + 2 * pad - kh) // stride + 1 and
    W_out = (W + 2 * pad - kw) // stride + 1.

    >>> x = np.array([[[[1.0, 2, 3], [4, 5, 6]]]])
    >>> conv2d(x, np.array([[[[1.0, 0], [0, 2]]]]), np.array([0.5]), 1, 0)
    array([[[[11.5, 14.5]]]])
    """
    windows = _windows(_padded(x, pad), w.shape[2], w.shape[3], stride)
    return np.einsum("ncijuv,fcuv->nfij", windows, w) + b[:, None, None]


def conv2d_backward(
    dout: Floats, x: Floats, w: Floats, stride: int, pad: int
) -> tuple[Floats, Floats, Floats]:
    """Carry a loss's gradient back through conv2d(x, w, b, stride, pad).

    Each output out[n, f, i, j] is b[f] plus the products of filter f with one window of the
    padded image n. So dout[n, f, i, j] adds itself to db[f], itself times that window to dw[f],
    and itself times the filter to that window's part of dx. Contributions are summed, never
    averaged. The padding is no part of x, and a pixel that no window covers has gradient 0.

    dout is (N, F, H_out, W_out), the gradient in the output. x is (N, C, H, W) and w is
    (F, C, kh, kw). Returns (dx, dw, db), of shapes (N, C, H, W), (F, C, kh, kw) and (F,).

    >>> x, w = np.array([[[[1.0, 2, 3]]]]), np.array([[[[4.0, 5]]]])
    >>> conv2d_backward(np.array([[[[1.0, 2]]]]), x, w, 1, 0)
    (array([[[[ 4., 13., 10.]]]]), array([[[[5., 8.]]]]), array([3.]))
    """
    padded = _padded(x, pad)
    dw = np.einsum("nfij,ncijuv->fcuv", dout, _windows(padded, w.shape[2], w.shape[3], stride))
    d_padded = _sum_windows(np.einsum("nfij,fcuv->ncijuv", dout, w), padded.shape, stride)
    dx = d_padded[:, :, pad : pad + x.shape[2], pad : pad + x.shape[3]]
    return dx, dw, dout.sum(axis=(0, 2, 3))


def max_pool(x: Floats, k: int, stride: int) -> Floats:
    """Keep the largest value of each k by k window, separately in every image and channel.

    Window (i, j) has its top left corner at row i * stride and column j * stride. There is no
    padding, and a window that does not fit entirely is dropped. Windows may overlap or leave
    gaps, and values may be negative.

    x is (N, C, H, W). Returns (N, C, (H - k) // stride + 1, (W - k) // stride + 1).

    >>> max_pool(np.array([[[[1.0, 5, -2, -4, 9], [3, 2, -7, -1, 9]]]]), 2, 2)
    array([[[[ 5., -1.]]]])
    """
    return _windows(x, k, k, stride).max(axis=(4, 5))


def max_pool_backward(dout: Floats, x: Floats, k: int, stride: int) -> Floats:
    """Carry a loss's gradient back through max_pool(x, k, stride).

    Each window hands its entry of dout to the one pixel that held its maximum. In a tie that
    is the first such pixel, reading the window row by row. A pixel that wins several windows
    gets the sum of their entries, and a pixel that wins none gets 0.

    dout is (N, C, H_out, W_out), the gradient in the output, and x is (N, C, H, W).
    Returns dx, of the shape of x.

    >>> max_pool_backward(np.array([[[[2.0, 3]]]]), np.array([[[[1.0, 7, 0], [7, 4, 5]]]]), 2, 1)
    array([[[[0., 5., 0.],
             [0., 0., 0.]]]])
    """
    windows = _windows(x, k, k, stride)
    winners = windows.reshape(*dout.shape, k * k).argmax(axis=-1)
    d_windows = dout[..., None] * (winners[..., None] == np.arange(k * k))
    return _sum_windows(d_windows.reshape(windows.shape), x.shape, stride)


def count_parameters(size: int, channels: int, layers: Sequence[tuple[Any, ...]]) -> int:
    """Count the weights and biases of a network whose input is a size by size image.

    `channels` is the input's number of channels. `layers` is a list of tuples, first to last:
        ("conv", filters, k, stride, pad)  k by k filters that span all incoming channels, with
                                           one bias each; every filter makes one channel
        ("pool", k, stride)                max pooling with no padding and no parameters
        ("dense", units)                   each unit has a bias, and a weight for every value
                                           that comes in; only dense layers come after it
    A conv or pool layer turns a side of n into (n + 2 * pad - k) // stride + 1.
    Returns an integer.

    >>> int(count_parameters(8, 3, [("conv", 4, 3, 1, 1), ("pool", 2, 2), ("dense", 10)]))
    762
    """
    total = 0
    for layer in layers:
        match layer:
            case ("conv", filters, k, stride, pad):
                total += filters * (channels * k * k + 1)
                size, channels = conv_output_size(size, k, stride, pad), filters
            case ("pool", k, stride):
                size = conv_output_size(size, k, stride, 0)
            case ("dense", units):
                total += units * (channels * size * size + 1)
                size, channels = 1, units
            case _:
                raise ValueError(f"{layer!r} is not a conv, pool or dense layer")
    return total


def _padded(x: Floats, pad: int) -> Floats:
    return np.pad(x, ((0, 0), (0, 0), (pad, pad), (pad, pad)))


def _windows(x: Floats, kh: int, kw: int, stride: int) -> Floats:
    """View (N, C, H, W) images as their (N, C, H_out, W_out, kh, kw) windows."""
    every_window: Any = sliding_window_view(x, (1, 1, kh, kw))
    return every_window[:, :, ::stride, ::stride, 0, 0]


def _sum_windows(windows: Floats, shape: tuple[int, ...], stride: int) -> Floats:
    """Add each window into the place in an image of zeros that `_windows` would take it from."""
    images = np.zeros(shape)
    rows, columns, kh, kw = windows.shape[2:]
    for u, v in np.ndindex(kh, kw):
        images[:, :, u : u + rows * stride : stride, v : v + columns * stride : stride] += windows[..., u, v]
    return images
