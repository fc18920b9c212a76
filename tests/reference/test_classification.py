import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad
from autograd.scipy.special import logsumexp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier

from reference import classification


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def data(rng):
    X = rng.normal(0.5, 1, (40, 3))
    return X, (X @ [1, -2, 0.5] + rng.normal(size=40) > 0).astype(int)


def logistic_objective(theta, theta0, X, y, lam):
    z = anp.dot(X, theta) + theta0
    return anp.mean(anp.logaddexp(0, z) - y * z) + lam * anp.sum(theta**2)


def test_linear_classify_on_the_example_in_the_mit_6390_notes():
    labels = classification.linear_classify(np.array([[3, 2], [4, -1]]), np.array([-1, 1.5]), 3)
    assert labels.tolist() == [1, 0]


def test_linear_classify_matches_scikit_learn(data):
    model = LogisticRegression().fit(*data)
    labels = classification.linear_classify(data[0], model.coef_[0], model.intercept_[0])
    assert_array_equal(labels, model.predict(data[0]))


def test_signed_distance_is_the_length_of_the_shortest_move_onto_the_separator(rng):
    X, theta, theta0 = rng.normal(size=(6, 3)), rng.normal(size=3), 0.7
    moves = np.linalg.lstsq(theta[None], -(X @ theta + theta0)[None], rcond=None)[0]
    expected = np.linalg.norm(moves, axis=0) * -np.sign(theta @ moves)
    assert_allclose(classification.signed_distance(X, theta, theta0), expected)


@pytest.mark.parametrize("scale", [1, 30, 1000])
def test_sigmoid_and_softmax_match_scipy_and_never_overflow(rng, scale):
    z = rng.uniform(-scale, scale, (5, 4))
    with np.errstate(over="raise", invalid="raise"):
        assert_allclose(classification.sigmoid(z), special.expit(z), atol=1e-300)
        assert_allclose(classification.softmax(z), special.softmax(z, axis=1))
        assert_allclose(classification.softmax(z[0]), special.softmax(z[0]))


def test_nll_loss_on_the_example_in_the_scikit_learn_manual():
    loss = classification.nll_loss(np.array([0.9, 0.1, 0.2, 0.65]), np.array([1, 0, 0, 1]))
    assert loss == pytest.approx(0.21616, abs=5e-6)


def test_losses_match_scikit_learn_with_certain_guesses(rng):
    g, y = np.array([0.3, 1, 0, 0.8]), np.array([1, 1, 0, 0])
    assert classification.nll_loss(g, y) == pytest.approx(log_loss(y, g))
    G, labels = np.vstack([rng.dirichlet(np.ones(3), 4), [0, 0.4, 0.6]]), [0, 1, 2, 0, 1]
    assert classification.cross_entropy(G, np.eye(3)[labels]) == pytest.approx(log_loss(labels, G))


def test_logistic_gradient_matches_autograd(rng, data):
    theta = rng.normal(size=3)
    d_theta, d_theta0 = classification.logistic_gradient(*data, theta, 0.4, 0.3)
    expected = grad(logistic_objective, (0, 1))(theta, 0.4, *data, 0.3)
    assert_allclose([*d_theta, d_theta0], np.append(*expected))


def test_logistic_fit_converges_to_scikit_learn(data):
    lam = 0.05
    model = LogisticRegression(C=1 / (2 * lam * len(data[1])), tol=1e-10).fit(*data)
    theta, theta0 = classification.logistic_fit(*data, lam, 1.0, 500)
    assert_allclose([*theta, theta0], [*model.coef_[0], *model.intercept_], atol=1e-6)


def test_logistic_fit_takes_its_first_step_from_zero(data):
    slopes = grad(logistic_objective, (0, 1))(np.zeros(3), 0.0, *data, 0.3)
    assert_allclose(np.append(*classification.logistic_fit(*data, 0.3, 0.2, 1)), -0.2 * np.append(*slopes))


def test_softmax_gradient_matches_autograd(rng):
    X, Y = rng.normal(size=(5, 2)), np.eye(3)[[0, 2, 1, 2, 2]]

    def objective(theta, theta0):
        Z = anp.dot(X, theta) + theta0
        return anp.mean(logsumexp(Z, axis=1) - anp.sum(Y * Z, axis=1))

    point = rng.normal(size=(2, 3)), rng.normal(size=3)
    for got, expected in zip(classification.softmax_gradient(X, Y, *point), grad(objective, (0, 1))(*point)):
        assert_allclose(got, expected)


def test_multi_label_predict_matches_scikit_learn(rng, data):
    X = data[0]
    model = OneVsRestClassifier(LogisticRegression()).fit(X, X @ rng.normal(size=(3, 4)) > 0)
    theta = np.vstack([each.coef_ for each in model.estimators_]).T
    theta0 = np.hstack([each.intercept_ for each in model.estimators_])
    assert_array_equal(classification.multi_label_predict(X, theta, theta0), model.predict(X))
