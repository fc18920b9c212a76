"""Convolution and pooling.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def conv_output_size(n, k, stride, pad):
    """Count the positions that a filter takes along one axis.

    The input has length n and gets `pad` zeros at each end. A filter of length k starts at the
    left edge and moves `stride` places at a time, for as long as it fits entirely:
        floor((n + 2 * pad - k) / stride) + 1.

    All four are integers, and k <= n + 2 * pad. Returns an integer.

    >>> int(conv_output_size(8, 3, 2, 1))
    4
    """
    raise NotImplementedError


def conv1d(x, w, bias, stride, pad):
    """Slide a filter along a signal, without flipping it (cross-correlation).

    With xp the signal after `pad` zeros are added at each end,
        out[i] = bias + (the sum over u of w[u] * xp[i * stride + u]).
    A last window that does not fit entirely is dropped.

    x is (n,), w is (k,) with k <= n + 2 * pad, and bias is a number.
    Returns an array of length (n + 2 * pad - k) // stride + 1.

    >>> conv1d(np.array([1.0, 2, 4, 8]), np.array([-1.0, 1]), 0.5, 2, 1)
    array([ 1.5,  2.5, -7.5])
    """
    raise NotImplementedError


def conv2d(x, w, b, stride, pad):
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
    raise NotImplementedError


def conv2d_backward(dout, x, w, stride, pad):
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
    raise NotImplementedError


def max_pool(x, k, stride):
    """Keep the largest value of each k by k window, separately in every image and channel.

    Window (i, j) has its top left corner at row i * stride and column j * stride. There is no
    padding, and a window that does not fit entirely is dropped. Windows may overlap or leave
    gaps, and values may be negative.

    x is (N, C, H, W). Returns (N, C, (H - k) // stride + 1, (W - k) // stride + 1).

    >>> max_pool(np.array([[[[1.0, 5, -2, -4, 9], [3, 2, -7, -1, 9]]]]), 2, 2)
    array([[[[ 5., -1.]]]])
    """
    raise NotImplementedError


def max_pool_backward(dout, x, k, stride):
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
    raise NotImplementedError


def count_parameters(size, channels, layers):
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
    raise NotImplementedError
