"""Hidden cases and known mistakes for convolution and pooling."""

import numpy as np

from reference import convolution
from softmark import Exercise

from .sizes import output_size, parameters  # noqa: F401 (both belong to this key)


def biases(rng, count=None):
    return rng.uniform(0.5, 2, count) * rng.choice([-1, 1], count)


def padded(x, before, after):
    return np.pad(x, ((0, 0), (0, 0), (before, after), (before, after)))


conv1d = Exercise(convolution.conv1d, uses=[output_size], atol=1e-6)


def signal(rng, n, k):
    return rng.normal(0, 2, n), rng.normal(0, 2, k), float(biases(rng))


@conv1d.cases("stride 1, no padding")
def plain_signal(rng, size):
    return *signal(rng, 2 * size + 1, size + 1), 1, 0


@conv1d.cases("padding", count=3)
def padded_signal(rng, size):
    return *signal(rng, size + 1, 2 * size), 1, size


@conv1d.cases("strides")
def strided_signal(rng, size):
    return *signal(rng, 2 * size + 3, 2 + size // 2), 2 + size // 3, (size - 1) % 2


@conv1d.mistake("You flipped the filter, as `np.convolve` does. Here it slides along as it is.")
def flipped_filter(x, w, bias, stride, pad):
    return convolution.conv1d(x, w[::-1], bias, stride, pad)


@conv1d.mistake("Your output has the right length, but its windows start one apart whatever the stride.")
def start_ignores_stride(x, w, bias, stride, pad):
    return convolution.conv1d(x, w, bias, 1, pad)[: convolution.conv_output_size(len(x), len(w), stride, pad)]


@conv1d.mistake("You added the bias to every product. It is added once to each output.")
def bias_per_weight(x, w, bias, stride, pad):
    return convolution.conv1d(x, w, bias * len(w), stride, pad)


@conv1d.mistake("Your output is one short: the last window that fits is missing.")
def last_window_missing(x, w, bias, stride, pad):
    return convolution.conv1d(x, w, bias, stride, pad)[:-1]


conv2d = Exercise(convolution.conv2d, uses=[output_size], atol=1e-6)


def layer(rng, images, filters, stride, pad):
    """Draw conv2d's arguments for images of shape (N, C, H, W) and filters of (F, kh, kw)."""
    count, kh, kw = filters
    w = rng.normal(0, 1, (count, images[1], kh, kw))
    return rng.normal(0, 2, images), w, biases(rng, count), stride, pad


@conv2d.cases("one channel, stride 1", count=2)
def one_channel(rng, size):
    images = [(1, 1, 2, 3), (1, 1, 4, 3), (1, 1, 3, 3), (1, 1, 3, 5)][size - 1]
    return layer(rng, images, [(1, 2, 2), (1, 3, 2), (1, 2, 2), (1, 2, 3)][size - 1], 1, 0)


@conv2d.cases("several images, channels and filters", count=2)
def many_channels(rng, size):
    images = [(1, 2, 2, 2), (2, 4, 2, 2), (3, 2, 3, 2)][size - 1]
    return layer(rng, images, [(1, 1, 2), (3, 2, 1), (4, 2, 2)][size - 1], 1, 0)


@conv2d.cases("stride and padding")
def stride_and_padding(rng, size):
    images = [(1, 1, 2, 4), (1, 1, 2, 3), (2, 2, 4, 3), (1, 1, 3, 6)][size - 1]
    filters = [(1, 2, 2), (1, 3, 2), (1, 3, 2), (2, 3, 3)][size - 1]
    return layer(rng, images, filters, *[(2, 0), (1, 1), (2, 1), (3, 2)][size - 1])


@conv2d.mistake("You flipped the filters. In cross-correlation they lie on the image as they are.")
def flipped_kernel(x, w, b, stride, pad):
    return convolution.conv2d(x, w[:, :, ::-1, ::-1], b, stride, pad)


@conv2d.mistake("Your output has the right shape, but its windows start one pixel apart whatever the stride.")
def window_ignores_stride(x, w, b, stride, pad):
    rows, columns = convolution.conv2d(x, w, b, stride, pad).shape[2:]
    return convolution.conv2d(x, w, b, 1, pad)[:, :, :rows, :columns]


@conv2d.mistake("You added the bias once per input channel. It is added once to each output.")
def bias_per_channel(x, w, b, stride, pad):
    return convolution.conv2d(x, w, b * x.shape[1], stride, pad)


@conv2d.mistake("The bias is inside the window's sum, so it counts once per weight. Add it after summing.")
def bias_inside_sum(x, w, b, stride, pad):
    return convolution.conv2d(x, w, b * w[0].size, stride, pad)


@conv2d.mistake("Each filter's bias is missing from its outputs.")
def no_bias(x, w, b, stride, pad):
    return convolution.conv2d(x, w, 0 * b, stride, pad)


@conv2d.mistake("Only the first input channel reaches your output. A filter sums over all of them.")
def first_channel_only(x, w, b, stride, pad):
    return convolution.conv2d(x[:, :1], w[:, :1], b, stride, pad)


@conv2d.mistake("Each input channel overwrites the one before. A filter sums over all of them.")
def last_channel_only(x, w, b, stride, pad):
    return convolution.conv2d(x[:, -1:], w[:, -1:], b, stride, pad)


@conv2d.mistake("You padded only the bottom and the right. The zeros go on all four sides.")
def pads_one_side(x, w, b, stride, pad):
    return convolution.conv2d(padded(x, 0, pad), w, b, stride, 0)


@conv2d.mistake("Only the first image's output is filled in. Is your `return` inside the loop?")
def returns_inside_loop(x, w, b, stride, pad):
    out = convolution.conv2d(x, w, b, stride, pad)
    out[1:] = 0
    return out


@conv2d.mistake("Your image sits in the top left corner of its padding. It belongs in the middle.")
def image_in_the_corner(x, w, b, stride, pad):
    return convolution.conv2d(padded(x, 0, 2 * pad), w, b, stride, 0)


@conv2d.mistake(
    "With several filters, your numbers are right but in the wrong places. A reshape does not reorder axes."
)
def reshaped_for_transposed(x, w, b, stride, pad):
    out = convolution.conv2d(x, w, b, stride, pad)
    return out.transpose(0, 2, 3, 1).reshape(out.shape)


backward = Exercise(convolution.conv2d_backward, uses=[output_size], atol=1e-6)


def with_gradient(rng, x, w, b, stride, pad):
    return rng.normal(0.5, 1, convolution.conv2d(x, w, b, stride, pad).shape), x, w, stride, pad


@backward.cases("one channel, stride 1")
def one_channel_back(rng, size):
    return with_gradient(rng, *one_channel(rng, size))


@backward.cases("several images, channels and filters", count=3)
def many_channels_back(rng, size):
    return with_gradient(rng, *many_channels(rng, size))


@backward.cases("stride and padding")
def stride_and_padding_back(rng, size):
    return with_gradient(rng, *stride_and_padding(rng, size))


@backward.cases("pixels that no window covers", count=2)
def uncovered(rng, size):
    return with_gradient(rng, *layer(rng, (1, size, 3 * size, 4 + size), (1, 2, 2), size + 1, 0))


@backward.mistake("Going back, your windows start one pixel apart. They must be those of the forward pass.")
def backward_ignores_stride(dout, x, w, stride, pad):
    rows, columns = convolution.conv2d(x, w, np.zeros(len(w)), 1, pad).shape[2:]
    at_corner = np.pad(dout, ((0, 0), (0, 0), (0, rows - dout.shape[2]), (0, columns - dout.shape[3])))
    return convolution.conv2d_backward(at_corner, x, w, 1, pad)


@backward.mistake("Your `dx` still has the padding around it. It must have the shape of `x`.")
def padding_kept(dout, x, w, stride, pad):
    return convolution.conv2d_backward(dout, padded(x, pad, pad), w, stride, 0)


@backward.mistake("With no padding your `dx` is empty: a slice that ends at `-0` ends at the start.")
def crops_to_nothing(dout, x, w, stride, pad):
    dx, dw, db = padding_kept(dout, x, w, stride, pad)
    return dx[:, :, pad:-pad, pad:-pad], dw, db


@backward.mistake("Your `dx` stops where the last window does. Pixels beyond it still have a gradient, of 0.")
def uncovered_pixels_missing(dout, x, w, stride, pad):
    dx, dw, db = convolution.conv2d_backward(dout, x, w, stride, pad)
    rows, columns = (np.array(dout.shape[2:]) - 1) * stride + w.shape[2:] - pad
    return dx[:, :, :rows, :columns], dw, db


@backward.mistake(
    "You averaged over the images. Any mean is already in `dout`, so contributions just add up."
)
def averaged_over_images(dout, x, w, stride, pad):
    dx, dw, db = convolution.conv2d_backward(dout, x, w, stride, pad)
    return dx, dw / len(x), db / len(x)


@backward.mistake("You cut `dx` from the corner of the padded gradient. The image lies in the middle of it.")
def cropped_from_the_corner(dout, x, w, stride, pad):
    dx, dw, db = padding_kept(dout, x, w, stride, pad)
    return dx[:, :, : x.shape[2], : x.shape[3]], dw, db


@backward.mistake(
    "Your `dx` uses the filters flipped. Each pixel gets the weight that it met in the forward pass."
)
def flipped_going_back(dout, x, w, stride, pad):
    return convolution.conv2d_backward(dout, x, w[:, :, ::-1, ::-1], stride, pad)


@backward.mistake("In `dx`, each window overwrites what was there. A pixel's contributions should add up.")
def dx_overwritten(dout, x, w, stride, pad):
    dx, (kh, kw) = padded(np.zeros(x.shape), pad, pad), w.shape[2:]
    for i, j in np.ndindex(dout.shape[2:]):
        window = np.s_[:, :, i * stride : i * stride + kh, j * stride : j * stride + kw]
        dx[window] = dout[:, -1, i, j, None, None, None] * w[-1]
    _, dw, db = convolution.conv2d_backward(dout, x, w, stride, pad)
    return dx[:, :, pad : pad + x.shape[2], pad : pad + x.shape[3]], dw, db


@backward.mistake("Your `db` counts each output once per input channel. The bias was added only once.")
def db_per_channel(dout, x, w, stride, pad):
    dx, dw, db = convolution.conv2d_backward(dout, x, w, stride, pad)
    return dx, dw, db * x.shape[1]


pool = Exercise(convolution.max_pool, uses=[output_size])


def distinct_pixels(rng, *shape):
    """Draw positive images in which no two pixels are close."""
    return (rng.permutation(np.prod(shape)).reshape(shape) + 1) / 2


@pool.cases("windows that tile the image")
def tiling(rng, size):
    k = 2 + size // 4
    return (
        distinct_pixels(rng, 1 + size // 3, 1 + size // 2, k * (1 + size // 2), k * (2 + size % 3 // 2)),
        k,
        k,
    )


@pool.cases("overlaps, gaps and leftover pixels")
def not_tiling(rng, size):
    k, stride = [(2, 1), (3, 2), (2, 3), (2, 2)][size - 1]
    return distinct_pixels(rng, 1, min(size, 2), [2, 4, 6, 7][size - 1], size + 3), k, stride


@pool.cases("negative values", count=3)
def negative(rng, size):
    x, k, stride = tiling(rng, size)
    return -x, k, stride


@pool.mistake("A window of negative values gives you 0. What does your running maximum start from?")
def maximum_starts_at_zero(x, k, stride):
    return np.maximum(convolution.max_pool(x, k, stride), 0)


@pool.mistake("Your windows move by their own width. They should move by `stride`, which may differ.")
def stride_is_window(x, k, stride):
    return convolution.max_pool(x, k, k)


@pool.mistake("Your reshape groups pixels that follow each other in memory, not those of a square window.")
def reshape_groups_wrong_axes(x, k, stride):
    N, C, H, W = x.shape
    return x.reshape(N, C, H // k, W // k, k, k).max(axis=(4, 5))


@pool.mistake("Your maximum runs across the channels too. Each channel is pooled alone.")
def across_channels(x, k, stride):
    return convolution.max_pool(x, k, stride).max(axis=1, keepdims=True).repeat(x.shape[1], axis=1)


def pooled_by(window, x, k, stride):
    """Pool into the right shape, with `window(i)` as the slice of the i-th window along either axis."""
    out = convolution.max_pool(x, k, stride)
    for i, j in np.ndindex(out.shape[2:]):
        out[:, :, i, j] = x[:, :, window(i), window(j)].max(axis=(2, 3))
    return out


@pool.mistake("Your windows are as wide as the stride. Their width is `k`, which may differ.")
def window_is_stride(x, k, stride):
    return pooled_by(lambda i: slice(i * stride, (i + 1) * stride), x, k, stride)


@pool.mistake("Your output has the right shape, but its windows start one pixel apart whatever the stride.")
def pool_ignores_stride(x, k, stride):
    return pooled_by(lambda i: slice(i, i + k), x, k, stride)


unpool = Exercise(convolution.max_pool_backward, uses=[output_size, pool], atol=1e-6)


def with_pool_gradient(rng, x, k, stride):
    return biases(rng, convolution.max_pool(x, k, stride).shape), x, k, stride


@unpool.cases("windows that tile the image")
def tiling_back(rng, size):
    return with_pool_gradient(rng, *tiling(rng, size))


@unpool.cases("overlaps, gaps and leftover pixels")
def not_tiling_back(rng, size):
    x, k, stride = not_tiling(rng, size)
    x[0, 0, 1, 2] = x.max() + 1  # wins two windows wherever they overlap
    if stride > k:
        x[0, 0, stride + k - 1, 0] = x.max() + 1  # out of reach of a window that moves down by k
    return with_pool_gradient(rng, x - x.size // 3, k, stride)


@unpool.cases("tied maxima", count=3)
def tied(rng, size):
    x = rng.integers(-4, -1, (1, size, 2 * size, 4)).astype(float)
    x[0, 0, 0, 1] = x[0, 0, 1, 0] = -1  # reading by rows and by columns disagree on this pair
    return with_pool_gradient(rng, x, 2, 2)


def pooling_windows(dout, k, stride):
    """Yield each entry of dout with the index of its window."""
    for (n, c, i, j), slope in np.ndenumerate(dout):
        yield slope, np.s_[n, c, i * stride : i * stride + k, j * stride : j * stride + k]


@unpool.mistake("In a tie, every maximum gets your whole gradient. Only the first one should get it.")
def every_tied_maximum(dout, x, k, stride):
    dx = np.zeros(x.shape)
    for slope, window in pooling_windows(dout, k, stride):
        dx[window] += slope * (x[window] == x[window].max())
    return dx


@unpool.mistake("A pixel that wins two windows keeps only the later gradient. They should add up.")
def overwrites(dout, x, k, stride):
    dx = np.zeros(x.shape)
    for slope, window in pooling_windows(dout, k, stride):
        dx[window].flat[x[window].argmax()] = slope
    return dx


@unpool.mistake("In a tie you pick the last maximum of the window. It should be the first.")
def last_tied_maximum(dout, x, k, stride):
    return convolution.max_pool_backward(dout, x + 1e-9 * np.arange(x.size).reshape(x.shape), k, stride)


@unpool.mistake(
    "You shared the gradient over the window, as for an average. Only the maximum moves the output."
)
def spread_evenly(dout, x, k, stride):
    dx = np.zeros(x.shape)
    for slope, window in pooling_windows(dout, k, stride):
        dx[window] += slope / k**2
    return dx


@unpool.mistake("In a tie you share the gradient among the maxima. The first one should get all of it.")
def shared_among_ties(dout, x, k, stride):
    dx = np.zeros(x.shape)
    for slope, window in pooling_windows(dout, k, stride):
        maxima = x[window] == x[window].max()
        dx[window] += slope * maxima / maxima.sum()
    return dx


@unpool.mistake(
    "Every gradient lands in the first window. A position within a window is not one in the image."
)
def corner_left_out(dout, x, k, stride):
    dx = np.zeros(x.shape)
    for slope, window in pooling_windows(dout, k, stride):
        dx[window[:2]][divmod(x[window].argmax(), k)] += slope
    return dx


@unpool.mistake("You find the right pixels, but `dout` never reaches them. Each gets its window's gradient.")
def dout_ignored(dout, x, k, stride):
    return convolution.max_pool_backward(np.ones(dout.shape), x, k, stride)
