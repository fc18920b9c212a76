"""Gradient descent.

Replace each `raise NotImplementedError` with your code. Keep the names and the order of the
parameters. You may add functions of your own, and import numpy and the standard library.
"""

import numpy as np


def gradient_descent(f, grad, theta, eta, eps, max_steps):
    """Step against the gradient until f hardly changes.

    One step is new = theta - eta * grad(theta). Stop after the first step for which
    |f(new) - f(theta)| < eps, strictly, or after max_steps steps, whichever comes first. The last
    step is kept and counted. If eta is too large a step may raise f; carry on by the same rule.

    theta is (d,) and must not change. f(theta) is a number and grad(theta) is (d,). eta > 0,
    eps >= 0 and max_steps >= 1. Returns (theta, steps): the last point, of shape (d,), and the
    number of steps taken, an integer.

    >>> gradient_descent(lambda x: x @ x, lambda x: 2 * x, np.array([4.0]), 0.25, 1.0, 100)
    (array([0.5]), 3)
    """
    raise NotImplementedError


def sgd(grad_i, theta, etas, order):
    """Stochastic gradient descent, with the random choices already made.

    For t = 0, 1, ..., T-1 in turn:

        theta <- theta - etas[t] * grad_i(theta, order[t])

    grad_i(theta, i) is the gradient of the loss of sample i, of shape (d,). theta is (d,) and
    must not change. etas is (T,), with T >= 1. order is (T,) sample indices; it may repeat some
    samples and skip others. Returns the last theta, of shape (d,).

    >>> def grad_i(theta, i):
    ...     return theta - [2.0, 8.0][i]
    >>> sgd(grad_i, np.array([0.0]), np.array([0.5, 0.25]), np.array([1, 0]))
    array([3.5])
    """
    raise NotImplementedError


def momentum_step(theta, grad, velocity, eta, gamma):
    """One step of gradient descent with momentum.

        velocity <- gamma * velocity + eta * grad
        theta    <- theta - velocity

    theta, grad and velocity are arrays of one shape, any shape, and must not change. eta > 0
    and 0 <= gamma < 1. Returns the new (theta, velocity).

    >>> momentum_step(np.array([5.0]), np.array([2.0]), np.array([4.0]), 0.25, 0.75)
    (array([1.5]), array([3.5]))
    """
    raise NotImplementedError


def adagrad_step(theta, grad, total, eta, eps):
    """One step of Adagrad, which gives each entry of theta its own step size.

        total <- total + grad^2
        theta <- theta - eta * grad / (sqrt(total) + eps)

    Everything acts entry by entry, and eps > 0 is outside the root. theta, grad and total >= 0
    are arrays of one shape, any shape, and must not change. Entries of grad and total may be 0.
    Returns the new (theta, total).

    >>> theta, total = adagrad_step(np.array([1.0]), np.array([3.0]), np.array([16.0]), 0.5, 1.0)
    >>> theta.round(3), total
    (array([0.75]), array([25.]))
    """
    raise NotImplementedError


def adam_step(theta, grad, m, v, t, eta, beta1, beta2, eps):
    """Step number t of Adam. The first step has t = 1.

        m     <- beta1 * m + (1 - beta1) * grad
        v     <- beta2 * v + (1 - beta2) * grad^2
        m_hat  = m / (1 - beta1^t)
        v_hat  = v / (1 - beta2^t)
        theta <- theta - eta * m_hat / (sqrt(v_hat) + eps)

    Everything acts entry by entry, and eps > 0 is outside the root. theta, grad, m and v >= 0
    are arrays of one shape, any shape, and must not change. Entries of grad, m and v may be 0.
    Both betas are in [0, 1). Returns the new (theta, m, v), not m_hat and v_hat.

    >>> theta, grad, zero = np.array([1.0]), np.array([4.0]), np.zeros(1)
    >>> theta, m, v = adam_step(theta, grad, zero, zero, 1, 0.1, 0.9, 0.999, 1e-8)
    >>> theta.round(3), m.round(3), v.round(3)
    (array([0.9]), array([0.4]), array([0.016]))
    """
    raise NotImplementedError
