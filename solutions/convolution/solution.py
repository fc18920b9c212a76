"""Worked solutions: convolution and pooling."""

import numpy as np


def conv_output_size(n, k, stride, pad):
    """Count the positions that a filter takes along one axis."""
    # The division counts the moves that fit, and the 1 is the position before any move.
    return (n + 2 * pad - k) // stride + 1


def conv1d(x, w, bias, stride, pad):
    """Slide a filter along a signal, without flipping it."""
    k = len(w)
    padded = np.pad(x, pad)
    out = np.zeros(conv_output_size(len(x), k, stride, pad))
    for i in range(len(out)):
        # np.convolve would flip the filter. Here it meets the window as it is.
        start = i * stride
        out[i] = bias + np.sum(w * padded[start : start + k])
    return out


def pad_images(x, pad):
    """Add zeros on all four sides of every image."""
    # np.pad(x, pad) would pad the batch and channel axes too.
    return np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)])


def window(i, j, height, width, stride):
    """Find the slices of rows and of columns that output (i, j) looks at."""
    top, left = i * stride, j * stride
    return slice(top, top + height), slice(left, left + width)


def conv2d(x, w, b, stride, pad):
    """Slide a bank of filters over a batch of images, without flipping them."""
    N, _, H, W = x.shape
    F, _, kh, kw = w.shape
    padded = pad_images(x, pad)
    out = np.zeros((N, F, conv_output_size(H, kh, stride, pad), conv_output_size(W, kw, stride, pad)))
    # np.ndindex stands for four nested loops, one for each axis.
    for n, f, i, j in np.ndindex(out.shape):
        rows, columns = window(i, j, kh, kw, stride)
        # A filter spans all channels, and its bias is added once, not once per channel.
        out[n, f, i, j] = b[f] + np.sum(w[f] * padded[n, :, rows, columns])
    return out


def conv2d_backward(dout, x, w, stride, pad):
    """Carry a loss's gradient back through conv2d."""
    _, _, H, W = x.shape
    F, _, kh, kw = w.shape
    padded = pad_images(x, pad)
    d_padded, dw, db = np.zeros(padded.shape), np.zeros(w.shape), np.zeros(F)
    for n, f, i, j in np.ndindex(dout.shape):
        rows, columns = window(i, j, kh, kw, stride)
        # Always +=, never =: a value that was used in several places gets a gradient from each.
        db[f] += dout[n, f, i, j]
        dw[f] += dout[n, f, i, j] * padded[n, :, rows, columns]
        d_padded[n, :, rows, columns] += dout[n, f, i, j] * w[f]
    # Cut the padding off. The slice pad:-pad would be empty when pad is 0.
    dx = d_padded[:, :, pad : pad + H, pad : pad + W]
    return dx, dw, db


def max_pool(x, k, stride):
    """Keep the largest value of each window, separately in every image and channel."""
    N, C, H, W = x.shape
    out = np.zeros((N, C, conv_output_size(H, k, stride, 0), conv_output_size(W, k, stride, 0)))
    for n, c, i, j in np.ndindex(out.shape):
        rows, columns = window(i, j, k, k, stride)
        # Unlike a filter, a pooling window sees one channel only.
        out[n, c, i, j] = np.max(x[n, c, rows, columns])
    return out


def max_pool_backward(dout, x, k, stride):
    """Carry a loss's gradient back through max_pool."""
    dx = np.zeros(x.shape)
    for n, c, i, j in np.ndindex(dout.shape):
        rows, columns = window(i, j, k, k, stride)
        # argmax reads row by row and reports the first maximum, and divmod turns that into a row and
        # a column. A mask of the pixels that equal the maximum would pay every pixel in a tie.
        u, v = divmod(np.argmax(x[n, c, rows, columns]), k)
        # Windows may overlap, so one pixel can win more than once.
        dx[n, c, rows.start + u, columns.start + v] += dout[n, c, i, j]
    return dx


def count_parameters(size, channels, layers):
    """Count the weights and biases of a network, following the image's shape through it."""
    total = 0
    for kind, *settings in layers:
        if kind == "conv":
            filters, k, stride, pad = settings
            # A filter is shared by all positions, so the image's size does not enter the count.
            total += filters * (channels * k * k + 1)
            size, channels = conv_output_size(size, k, stride, pad), filters
        elif kind == "pool":
            # Pooling has no parameters, but it changes how many values a dense layer receives.
            k, stride = settings
            size = conv_output_size(size, k, stride, 0)
        else:
            (units,) = settings
            total += units * (channels * size * size + 1)
            # To the next dense layer, these units are a 1 by 1 image with a channel each.
            size, channels = 1, units
    return total
