import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.neighbors import NearestNeighbors
from sklearn.neural_network import MLPRegressor

from reference import representation


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def ranked_by_scikit_learn(E, query):
    return NearestNeighbors(metric="cosine").fit(E).kneighbors([query], len(E))[1][0]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_autoencode_and_its_loss_match_scikit_learn(rng):
    X = rng.normal(size=(7, 4))
    model = MLPRegressor(hidden_layer_sizes=[2], activation="tanh", max_iter=2, random_state=0).fit(X, X)
    (W_enc, W_dec), (b_enc, b_dec) = model.coefs_, model.intercepts_
    code, reconstruction = representation.autoencode(X, W_enc, b_enc, W_dec, b_dec)
    assert_allclose(reconstruction, model.predict(X))
    assert_allclose(code @ W_dec + b_dec, model.predict(X))
    per_feature = metrics.mean_squared_error(X, reconstruction, multioutput="raw_values")
    assert representation.reconstruction_loss(X, reconstruction) == pytest.approx(per_feature.sum())


def test_autoencoder_gradients_match_autograd(rng):
    X, *parameters = (rng.normal(size=shape) for shape in [(5, 3), (3, 2), 2, (2, 3), 3])

    def loss(W_enc, b_enc, W_dec, b_dec):
        return anp.sum((anp.dot(anp.tanh(anp.dot(X, W_enc) + b_enc), W_dec) + b_dec - X) ** 2) / len(X)

    expected = grad(loss, (0, 1, 2, 3))(*parameters)
    for got, want in zip(representation.autoencoder_gradients(X, *parameters), expected, strict=True):
        assert_allclose(got, want)


def test_cosine_similarity_matches_scikit_learn(rng):
    A, B = rng.normal(size=(4, 3)), rng.normal(0, 50, (5, 3))
    assert_allclose(representation.cosine_similarity(A, B), metrics.pairwise.cosine_similarity(A, B))


def test_nearest_embeddings_match_scikit_learn(rng):
    E, query = rng.normal(size=(30, 4)), rng.normal(size=4)
    assert_array_equal(representation.nearest_embeddings(E, query, 7), ranked_by_scikit_learn(E, query)[:7])


def test_tied_embeddings_keep_their_order():
    E = np.tile([[0.0, 1], [1, 0]], (20, 1))
    assert representation.nearest_embeddings(E, np.array([1.0, 0]), 20).tolist() == list(range(1, 40, 2))


def test_analogy_matches_scikit_learn(rng):
    E = rng.normal(size=(8, 5))
    for _ in range(20):
        a, b, c, *others = rng.permutation(8)
        best = ranked_by_scikit_learn(E[others], E[b] - E[a] + E[c])[0]
        assert representation.analogy(E, a, b, c) == others[best]
