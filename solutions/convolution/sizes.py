"""The part of the key that covers counting outputs and parameters."""

from reference import convolution
from softmark import Exercise

output_size = Exercise(convolution.conv_output_size)


@output_size.cases("stride 1, no padding")
def plain(rng, size):
    return 6 * size + int(rng.integers(3)), int(rng.integers(2, 5)), 1, 0


@output_size.cases("padding")
def with_padding(rng, size):
    return int(rng.integers(5, 30)), size + 2, 1, size


@output_size.cases("strides, with and without a remainder", count=6)
def with_stride(rng, size):
    k, stride, pad = int(rng.integers(3, 6)), 2 + size // 3, size // 2 % 2
    remainder = stride - 1 if size % 2 else 0  # the largest, so that rounding to the nearest goes up
    return k - 2 * pad + stride * int(rng.integers(2, 7)) + remainder, k, stride, pad


@output_size.mistake("You counted the filter's moves. It also has a position before the first move.")
def no_plus_one(n, k, stride, pad):
    return (n + 2 * pad - k) // stride


@output_size.mistake("The padding goes on both ends.")
def pads_one_end(n, k, stride, pad):
    return (n + pad - k) // stride + 1


@output_size.mistake("You rounded up, which counts a last window that hangs over the edge.")
def rounds_up(n, k, stride, pad):
    return -((k - n - 2 * pad) // stride) + 1


@output_size.mistake("A count of positions is a whole number. Drop the window that does not fit.")
def not_rounded(n, k, stride, pad):
    return (n + 2 * pad - k) / stride + 1


parameters = Exercise(convolution.count_parameters, uses=[output_size])


def between(rng, low, high):
    return int(rng.integers(low, high + 1))


@parameters.cases("convolutions only")
def convolutions(rng, size):
    layers = [("conv", 3 * size + depth + between(rng, 0, 2), 3, 1, 0) for depth in range(size)]
    return between(rng, 12, 20), between(rng, 2, 3), layers


@parameters.cases("dense layers only", count=3)
def dense_layers(rng, size):
    return between(rng, 3, 8), size, [("dense", between(rng, 2, 9)) for _ in range(size)]


@parameters.cases("whole networks", count=6)
def whole_networks(rng, size):
    first = ("conv", between(rng, 4, 8), 2 + size % 4, 1 + size % 2, size % 3)
    channels = between(rng, 9, 12)
    second = [("conv", channels, 3, 1, 1)] if size > 2 else []
    dense = [("dense", between(rng, 2, 10)) for _ in range(1 + size // 4)]
    pooling = ("pool", *[(2, 2), (2, 2), (2, 1), (3, 2), (3, 3), (2, 3)][size - 1])
    side = 2 * between(
        rng, 10, 16
    )  # even, so that the pooling at size 2 and the filter at 3 leave a remainder
    return side, between(rng, 1, 3), [first, pooling, *second, *dense]


@parameters.mistake("You counted the weights alone. Each filter and each dense unit has a bias too.")
def no_biases(size, channels, layers):
    bias_count = sum(layer[1] for layer in layers if layer[0] != "pool")
    return convolution.count_parameters(size, channels, layers) - bias_count


@parameters.mistake("A filter has a k by k slice of weights for every channel that comes in.")
def filters_lack_depth(size, channels, layers):
    total = convolution.count_parameters(size, channels, layers)
    for _, filters, k, _, _ in (layer for layer in layers if layer[0] == "conv"):
        total, channels = total - filters * k * k * (channels - 1), filters
    return total


@parameters.mistake("Pooling has no parameters, but it does shrink the image that later layers see.")
def pooling_skipped(size, channels, layers):
    return convolution.count_parameters(size, channels, [layer for layer in layers if layer[0] != "pool"])


def split_at_dense(layers):
    """(the conv and pool layers, each dense layer's number of units)"""
    return [layer for layer in layers if layer[0] != "dense"], [
        layer[1] for layer in layers if layer[0] == "dense"
    ]


def flat_inputs(size, channels, layers):
    """(pixels, channels) of the image that the first dense layer is given."""
    for kind, *numbers in split_at_dense(layers)[0]:
        channels, *window = numbers if kind == "conv" else (channels, *numbers, 0)
        size = convolution.conv_output_size(size, *window)
    return size**2, channels


def with_dense_inputs(inputs, size, channels, layers):
    """The count if the dense layers had these numbers of inputs."""
    front, units = split_at_dense(layers)
    return convolution.count_parameters(size, channels, front) + sum(
        u * (n + 1) for u, n in zip(units, inputs)
    )


@parameters.mistake(
    "After a dense layer you still count the image's pixels. All that comes out is one value per unit."
)
def size_kept_after_dense(size, channels, layers):
    pixels, depth = flat_inputs(size, channels, layers)
    return with_dense_inputs(
        [pixels * n for n in (depth, *split_at_dense(layers)[1])], size, channels, layers
    )


@parameters.mistake(
    "Each of your dense layers reads the image. A later one reads the units of the one before it."
)
def every_dense_reads_the_image(size, channels, layers):
    pixels, depth = flat_inputs(size, channels, layers)
    return with_dense_inputs([pixels * depth] * len(layers), size, channels, layers)


@parameters.mistake(
    "Your first dense layer sees a single channel. It has a weight for every pixel of every channel."
)
def dense_sees_one_channel(size, channels, layers):
    pixels, _ = flat_inputs(size, channels, layers)
    return with_dense_inputs([pixels, *split_at_dense(layers)[1]], size, channels, layers)


@parameters.mistake(
    "Your number of channels never changes. After a convolution there is one for each filter."
)
def channels_never_change(size, channels, layers):
    front, units = split_at_dense(layers)
    pixels, _ = flat_inputs(size, channels, layers)
    filters = sum(convolution.count_parameters(size, channels, [layer]) for layer in front)
    return filters + convolution.count_parameters(1, pixels * channels, [("dense", n) for n in units])
