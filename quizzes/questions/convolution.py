"""Questions on the shapes and sizes of convolutional networks."""

from reference.convolution import conv_output_size, count_parameters
from softmark import question
from softmark.quiz import table

from ._network_diagrams import stack_diagram


@question
def conv_shape(q):
    n, channels = q.rng.integers(24, 65), q.rng.choice([1, 3])
    k, stride, pad = q.rng.choice([3, 5, 7]), q.rng.choice([1, 2, 2, 3]), q.rng.integers(3)
    filters, filters2 = sorted(q.rng.sample([4, 6, 8, 12, 16, 32], 2))
    pool, k2, pad2 = q.rng.choice([2, 3]), q.rng.choice([3, 5]), q.rng.integers(2)
    q.require(2 * pad < k and conv_output_size(n, k, stride, pad) >= pool * (k2 + 1))
    q.say(
        rf"An image of shape ${n} \times {n} \times {channels}$ (height, width, channels) passes through "
        "these layers. Padding is added on every side, and a window that does not fit entirely is dropped.",
        table(
            ["layer", "kind", "window", "stride", "padding"],
            [
                [1, f"convolution, {filters} filters", f"{k}×{k}", stride, pad],
                [2, "max pooling", f"{pool}×{pool}", pool, 0],
                [3, f"convolution, {filters2} filters", f"{k2}×{k2}", 1, pad2],
            ],
        ),
    )

    def ask_layer(layer, n, k, stride, pad, depth, why, depth_hint, wrong_depth):
        side, span = conv_output_size(n, k, stride, pad), n + 2 * pad - k
        sides = {
            "no_plus_one: Add 1 for the window's first position.": side - 1,
            "padded_one_side: Padding goes on both sides, so it counts twice.": (
                conv_output_size(n + pad, k, stride, 0) if pad and stride == 1 else None
            ),
            "rounded_up: Round down: a window that does not fit is dropped.": (
                side + 1 if span % stride else None
            ),
        }
        return q.ask_shape(
            f"What is the shape (height, width, channels) after layer {layer}?",
            (side, side, depth),
            work=rf"A side is $\lfloor ({n} + 2 \cdot {pad} - {k}) / {stride} \rfloor + 1 = {side}$. {why}",
            mistakes={hint: (m, m, depth) for hint, m in sides.items() if m}
            | {depth_hint: (side, side, wrong_depth)},
        )[0]

    per_filter = "Each filter makes one channel."
    multiplied = "multiplied_channels: A filter spans all the input channels and makes just one."
    kept = "kept_channels: There is one output channel for each filter."
    merged = "pooled_channels: Pooling treats each channel separately, and keeps them all."
    n = ask_layer(1, n, k, stride, pad, filters, per_filter, kept, channels)
    n = ask_layer(2, n, pool, pool, 0, filters, "Pooling keeps the channels.", merged, 1)
    ask_layer(3, n, k2, 1, pad2, filters2, per_filter, multiplied, filters * filters2)


@question
def conv_parameter_count(q):
    n, channels, k = q.rng.choice([12, 16, 20, 24, 28, 32]), q.rng.choice([2, 3, 4]), q.rng.choice([3, 5])
    filters, pad, classes = q.rng.choice([5, 6, 8, 10, 16]), q.rng.choice([0, k // 2]), q.rng.integers(3, 11)
    layers = [("conv", filters, k, 1, pad), ("pool", 2, 2), ("dense", classes)]
    side = conv_output_size(n, k, 1, pad)
    pooled = conv_output_size(side, 2, 2, 0)
    q.say(
        "In this network every filter and every dense unit has one bias. The convolution has stride 1, and "
        "its padding is added on every side. The dense layer is connected to every value that pooling gives.",
        stack_diagram(
            [
                f"image\n{n}×{n}\n{channels} channels",
                f"convolution\n{filters} filters\n{k}×{k}, pad {pad}",
                "max pooling\n2×2\nstride 2",
                f"dense\n{classes} units",
            ]
        ),
    )
    no_biases = "no_biases: Count the biases as well as the weights."
    convolution = count_parameters(n, channels, layers[:1])
    q.ask_count(
        "How many parameters does the convolution have?",
        convolution,
        work=rf"Each filter spans all the channels and has a bias: ${filters} \cdot ({k} \cdot {k} \cdot "
        rf"{channels} + 1) = {convolution}$.",
        mistakes={
            no_biases: convolution - filters,
            "ignored_channels: A filter has weights for every input channel.": filters * (k * k + 1),
            "bias_per_channel: A filter has just one bias.": filters * channels * (k * k + 1),
        },
    )
    values = q.ask_count(
        "How many values go into the dense layer?",
        filters * pooled**2,
        work=rf"A side is ${n} + 2 \cdot {pad} - {k} + 1 = {side}$ after the convolution and {pooled} after "
        rf"pooling. With the channels, ${pooled} \cdot {pooled} \cdot {filters} = {filters * pooled**2}$.",
        mistakes={
            "ignored_channels: Each filter makes a channel, and pooling keeps them all.": pooled**2,
            "no_pooling: Pooling shrinks the image first.": filters * side**2,
            "halved_once: Pooling shrinks both the height and the width.": filters * side * pooled,
        },
    )
    dense = count_parameters(1, values, layers[2:])
    q.ask_count(
        "How many parameters does the dense layer have?",
        dense,
        work=rf"Each unit has a weight for each value, and a bias: ${classes} \cdot ({values} + 1) = "
        f"{dense}$.",
        mistakes={
            no_biases: dense - classes,
            "one_bias: Each unit has a bias of its own.": dense - classes + 1,
        },
    )


@question
def padding_and_stride(q):
    n, k, stride = q.rng.integers(20, 65), q.rng.choice([3, 5, 7, 9, 11]), q.rng.integers(2, 6)
    pad = q.rng.integers(k // 2)
    side = conv_output_size(n, k, stride, pad)
    sides = {s: conv_output_size(n, k, s, pad) for s in (stride - 1, stride + 1)}
    q.require(side not in sides.values())
    q.say(
        rf"A filter of size ${k} \times {k}$ slides over an image of ${n} \times {n}$ pixels. "
        "A padding of $p$ adds $p$ zeros on every side, and a window that does not fit entirely is dropped."
    )
    q.ask_count(
        "With stride 1, what padding makes the output as large as the image?",
        k // 2,
        work=f"${n} + 2p - {k} + 1 = {n}$ gives $p = {k // 2}$.",
        mistakes={
            "padded_one_side: Padding goes on both sides, so it counts twice.": k - 1,
            "no_plus_one: Add 1 for the window's first position.": k // 2 + 1,
        },
    )
    padded = f"padding {pad}" if pad else "no padding"
    q.ask_count(
        rf"With {padded} instead, what stride gives an output of ${side} \times {side}$?",
        stride,
        work=rf"A side is $\lfloor ({n} + 2 \cdot {pad} - {k}) / s \rfloor + 1$. That is {sides[stride - 1]} "
        f"for $s = {stride - 1}$, {side} for $s = {stride}$ and {sides[stride + 1]} for $s = {stride + 1}$.",
        mistakes={"no_plus_one: Add 1 for the window's first position.": (n + 2 * pad - k) // side},
    )


@question(difficulty="easy")
def weight_sharing(q):
    n, k, filters = q.rng.integers(8, 33), q.rng.integers(2, 6), q.rng.integers(2, 9)
    side = conv_output_size(n, k, 1, 0)
    q.say(
        rf"A layer applies {filters} filters of size ${k} \times {k}$ to an image of ${n} \times {n}$ pixels "
        "with one channel. It has stride 1, no padding and no biases."
    )
    outputs = q.ask_count(
        "How many values does it put out?",
        filters * side**2,
        work=rf"Each filter has ${n} - {k} + 1 = {side}$ positions each way: ${filters} \cdot {side}^2 = "
        f"{filters * side**2}$.",
        mistakes={
            "no_plus_one: Add 1 for the window's first position.": filters * (side - 1) ** 2,
            "ignored_channels: Each filter makes a channel of its own.": side**2,
        },
    )
    q.ask_count(
        "How many weights does it learn?",
        filters * k * k,
        work=rf"A filter uses the same weights at every position: ${filters} \cdot {k}^2 = "
        f"{filters * k * k}$.",
        mistakes={"unshared: A filter uses the same weights wherever it is placed.": outputs * k * k},
    )
    q.ask_count(
        "How many weights would a fully connected layer need, for the same input and as many outputs?",
        outputs * n * n,
        work=rf"One for each pair of a pixel and an output: ${n}^2 \cdot {outputs} = {outputs * n * n}$.",
        mistakes={"only_local: A fully connected unit sees every pixel.": outputs * k * k},
    )
