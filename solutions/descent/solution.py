"""Gradient descent: worked solutions."""

import numpy as np


def gradient_descent(f, grad, theta, eta, eps, max_steps):
    """Step against the gradient until f hardly changes, and return (theta, steps)."""
    steps = 0
    while steps < max_steps:
        # This makes a new array. theta -= ... would change the caller's.
        new = theta - eta * grad(theta)
        # Without abs, a step that makes f much worse would pass for convergence.
        change = abs(f(new) - f(theta))
        # Keep and count the step before deciding whether it was the last.
        theta = new
        steps += 1
        if change < eps:
            break
    return theta, steps


def sgd(grad_i, theta, etas, order):
    """Take one step for each sample in order, and return the last theta."""
    for t in range(len(order)):
        # The step size goes with the time t, and the gradient with the sample order[t].
        theta = theta - etas[t] * grad_i(theta, order[t])
    return theta


def momentum_step(theta, grad, velocity, eta, gamma):
    """One step with momentum, as the new (theta, velocity)."""
    velocity = gamma * velocity + eta * grad
    # Move by the new velocity. It already holds eta, so do not multiply by eta again.
    theta = theta - velocity
    return theta, velocity


def adagrad_step(theta, grad, total, eta, eps):
    """One step of Adagrad, as the new (theta, total)."""
    # Update the total first, or the very first step would divide by eps alone.
    total = total + grad**2
    # eps, outside the root, prevents 0 / 0 in an entry that has never had a gradient.
    theta = theta - eta * grad / (np.sqrt(total) + eps)
    return theta, total


def adam_step(theta, grad, m, v, t, eta, beta1, beta2, eps):
    """Step number t of Adam, as the new (theta, m, v)."""
    m = beta1 * m + (1 - beta1) * grad
    v = beta2 * v + (1 - beta2) * grad**2
    # The averages start at 0, so after t steps their weights add up to only 1 - beta^t.
    m_hat = m / (1 - beta1**t)
    v_hat = v / (1 - beta2**t)
    theta = theta - eta * m_hat / (np.sqrt(v_hat) + eps)
    # Return the uncorrected averages, or the next step would correct them a second time.
    return theta, m, v
