"""Attention is checked as what it is in statistics: regression with an exponential kernel."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.neighbors import KNeighborsRegressor

from reference import attention

EITHER_WAY = pytest.mark.parametrize("causal", [False, True])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def kernel_regression(X, Wq, Wk, Wv, causal):
    """Predict each token's value with scikit-learn, from the tokens that it may see."""
    outputs = []
    for i, query in enumerate(X @ Wq):
        seen = X[: i + 1] if causal else X
        model = KNeighborsRegressor(
            len(seen),
            algorithm="brute",
            metric=lambda q, k: np.exp(q @ k / np.sqrt(len(k))),
            weights=lambda kernel: kernel,
        )
        outputs.append(model.fit(seen @ Wk, seen @ Wv).predict([query])[0])
    return np.array(outputs)


def test_causal_mask_allows_the_past_and_the_present():
    assert_array_equal(attention.causal_mask(5), np.greater_equal.outer(range(5), range(5)))


@EITHER_WAY
@pytest.mark.parametrize("scale", [1, 30])
def test_attention_weights_match_scipys_softmax(rng, causal, scale):
    Q, K = rng.normal(0, scale, (2, 5, 9))
    for i, row in enumerate(attention.attention_weights(Q, K, causal)):
        seen = i + 1 if causal else 5
        assert_allclose(row, np.pad(softmax(K[:seen] @ Q[i] / 3), (0, 5 - seen)), atol=1e-300)


@EITHER_WAY
def test_self_attention_matches_scikit_learn(rng, causal):
    X, projections = rng.normal(size=(4, 3)), rng.normal(size=(3, 3, 2))
    expected = kernel_regression(X, *projections, causal)
    assert_allclose(attention.self_attention(X, *projections, causal), expected)


@EITHER_WAY
def test_five_heads_of_width_three_each_use_their_own_columns_of_wo(rng, causal):
    X, (Wq, Wk, Wv), Wo = rng.normal(size=(2, 4)), rng.normal(size=(3, 5, 4, 3)), rng.normal(size=(4, 15))
    out = attention.multi_head_attention(X, Wq, Wk, Wv, Wo, causal)
    assert out.shape == (2, 4)
    heads = zip(Wq, Wk, Wv, np.hsplit(Wo, 5))
    assert_allclose(out, sum(kernel_regression(X, q, k, v, causal) @ mix.T for q, k, v, mix in heads))
