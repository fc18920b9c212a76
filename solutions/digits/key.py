from functools import partial

import numpy as np

from assignments.digits import digits_helpers as helpers
from softmark import Exercise


def patches(images, k):
    _, height, width = images.shape
    corners = np.ndindex(height - k + 1, width - k + 1)
    return np.stack([images[:, i : i + k, j : j + k].reshape(-1, k * k) for i, j in corners], axis=1)


def _responses(weights, images):
    filters = weights["filters"]
    return patches(images, filters.shape[1]) @ filters.reshape(len(filters), -1).T + weights["biases"]


def class_scores(weights, images):
    return _responses(weights, images).max(axis=1).clip(0) @ weights["W"] + weights["b"]


def _gradients(weights, images, labels, relu=True, pooled=True):
    z, scores = _responses(weights, images), class_scores(weights, images)
    top, odds = z.max(axis=1), np.exp(scores - scores.max(axis=1, keepdims=True))
    ds = (odds / odds.sum(axis=1, keepdims=True) - np.eye(scores.shape[1])[labels]) / len(labels)
    dh = ds @ weights["W"].T * (top > 0 if relu else 1)
    dz = dh[:, None] * (z == top[:, None] if pooled else np.ones_like(z))
    filters = np.einsum("npf,npk->fk", dz, patches(images, weights["filters"].shape[1]))
    return {
        "filters": filters.reshape(weights["filters"].shape),
        "biases": dh.sum(axis=0),
        "W": top.clip(0).T @ ds,
        "b": ds.sum(axis=0),
    }


def network_gradients(weights, images, labels):
    return _gradients(weights, images, labels)


def _train(weights, run_epoch, validation_loss, patience, max_epochs, improves=np.less, resets=True):
    best, losses, waited = weights, [], 0
    while len(losses) < max_epochs and waited < patience:
        weights = run_epoch(weights)
        loss = validation_loss(weights)
        if improves(loss, min(losses, default=np.inf)):
            best, waited = weights, 0 if resets else waited
        else:
            waited += 1
        losses.append(loss)
    return best, losses


def stop_early(weights, run_epoch, validation_loss, patience, max_epochs):
    return _train(weights, run_epoch, validation_loss, patience, max_epochs)


windows = Exercise(patches)


@windows.cases("square images")
def square(rng, size):
    return rng.normal(size=(size, size + 2, size + 2)), 2 + size // 3


@windows.cases("images that are not square")
def oblong(rng, size):
    return rng.normal(size=(2, size + 1, size + 3)), 1 + size // 2


@windows.mistake("The windows run down each column first. They should run along each row first.")
def down_first(images, k):
    n, height, _ = images.shape
    return patches(images, k).reshape(n, height - k + 1, -1, k * k).swapaxes(1, 2).reshape(n, -1, k * k)


@windows.mistake("The last row and column of windows are missing. A side of H has H - k + 1 places.")
def one_short(images, k):
    return patches(images[:, :-1, :-1], k)


forward = Exercise(class_scores, uses=[windows], atol=1e-6)


@forward.cases("a small network")
def network(rng, size):
    count, k, classes = size + 1, 2 + size // 3, size + 2
    shapes = {"filters": (count, k, k), "biases": count, "W": (count, classes), "b": classes}
    weights = {name: rng.normal(0, 0.5, shape) for name, shape in shapes.items()}
    return weights, rng.normal(size=(size + 1, size + 2, size + 2))


@forward.cases("a filter that matches nowhere")
def silent_filter(rng, size):
    weights, images = network(rng, size)
    weights["biases"][0] -= 20
    return weights, images


@forward.mistake("A filter whose best response is negative should give 0. Apply ReLU.")
def no_relu(weights, images):
    return _responses(weights, images).max(axis=1) @ weights["W"] + weights["b"]


@forward.mistake("Add each filter's bias to its responses.")
def no_biases(weights, images):
    return class_scores(weights | {"biases": 0}, images)


@forward.mistake("This averages over the places. Take the largest response.")
def mean_pooling(weights, images):
    return _responses(weights, images).clip(0).mean(axis=1) @ weights["W"] + weights["b"]


backward = Exercise(network_gradients, uses=[windows, forward], atol=1e-6)
backward.allows(lambda images: abs(images) <= 10)  # pixels, so a softmax need not guard against overflow


def _labelled(rng, weights, images):
    return weights, images, rng.integers(len(weights["b"]), size=len(images))


@backward.cases("a small network")
def batch(rng, size):
    return _labelled(rng, *network(rng, size))


@backward.cases("a filter that matches nowhere")
def silent_batch(rng, size):
    return _labelled(rng, *silent_filter(rng, size))


@backward.mistake("The loss is a mean over the images, so divide by n.")
def summed(weights, images, labels):
    return {name: len(images) * part for name, part in _gradients(weights, images, labels).items()}


@backward.mistake("ReLU passes no gradient where its output is 0. Multiply by (h > 0).")
def through_relu(weights, images, labels):
    return _gradients(weights, images, labels, relu=False)


@backward.mistake("Every patch adds to a filter's gradient here. Only the winning patch should.")
def every_patch(weights, images, labels):
    return _gradients(weights, images, labels, pooled=False)


stopping = Exercise(stop_early)


def _run(rng, steps, patience, max_epochs=None):
    """A loss that moves by `steps`, and then falls steeply, to reward whoever goes on too long."""
    curve = rng.integers(50, 90) + np.cumsum([*steps, *[-9] * 4])
    loss = partial(helpers.loss_on, (curve / 8).tolist())
    return {"epoch": 0}, helpers.count_epoch, loss, patience, max_epochs or len(curve)


@stopping.cases("a loss that falls and then rises")
def valley(rng, size):
    return _run(rng, [-2] * (size + 1) + [1] * size, size)


@stopping.cases("a loss that recovers in time")
def bumpy(rng, size):
    return _run(rng, [0, *[1] * size, -size - 1, 3, *[-1] * min(size, 2), *[1] * size], size + 1)


@stopping.cases("a loss that equals its best")
def level(rng, size):
    return _run(rng, [-2] * size + [0] * (size + 1), size + 1)


@stopping.cases("running out of epochs")
def cut_short(rng, size):
    return _run(rng, [-2] * size + [1] * (size % 2), 3, size + size % 2)


@stopping.mistake("These are the last epoch's weights. Return those from the best epoch.")
def last_weights(weights, run_epoch, validation_loss, patience, max_epochs):
    _, losses = stop_early(weights, run_epoch, validation_loss, patience, max_epochs)
    return {"epoch": len(losses)}, losses


@stopping.mistake("It waits one epoch too long. Stop as soon as `patience` epochs have not improved.")
def too_patient(weights, run_epoch, validation_loss, patience, max_epochs):
    return stop_early(weights, run_epoch, validation_loss, patience + 1, max_epochs)


@stopping.mistake("Only epochs in a row count. Set the count back to 0 when the loss improves.")
def never_resets(weights, run_epoch, validation_loss, patience, max_epochs):
    return _train(weights, run_epoch, validation_loss, patience, max_epochs, resets=False)


@stopping.mistake("A loss that only equals the best is no improvement. Compare with <.")
def ties_improve(weights, run_epoch, validation_loss, patience, max_epochs):
    return _train(weights, run_epoch, validation_loss, patience, max_epochs, improves=np.less_equal)
