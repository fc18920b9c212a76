"""Questions on convolution and pooling."""

from reference.convolution import conv_output_size
from softmark import question
from softmark.quiz import table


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
