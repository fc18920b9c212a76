import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import BaggingRegressor, GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from reference import ensembles


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    return rng.normal(size=(60, 4)), rng.normal(10, 3, 60), rng.normal(size=(30, 4))


def test_majority_vote_matches_scipy():
    predictions = np.random.default_rng(0).integers(-2, 3, (6, 50))
    np.testing.assert_array_equal(ensembles.majority_vote(predictions), stats.mode(predictions).mode)


def test_bagging_matches_scikit_learn(data):
    X, y, X_query = data
    X, X_query = X[:, :1], X_query[:, :1]  # with one feature, no two splits tie
    oracle = BaggingRegressor(n_estimators=4, random_state=0).fit(X, y)
    got = ensembles.bagging_predict(X, y, np.array(oracle.estimators_samples_), X_query, 1)
    np.testing.assert_allclose(got, oracle.predict(X_query))


def test_forest_matches_scikit_learn(data):
    X, y, X_query = data
    tree = DecisionTreeRegressor(min_samples_split=16)
    oracle = BaggingRegressor(tree, 4, max_samples=45, max_features=2, bootstrap=False, random_state=0).fit(
        X, y
    )
    samples, features = np.array(oracle.estimators_samples_), np.array(oracle.estimators_features_)
    got = ensembles.random_forest_predict(X, y, samples, features, X_query, 15)
    np.testing.assert_allclose(got, oracle.predict(X_query))


def test_boosting_matches_scikit_learn(data):
    X, y, X_query = data
    oracle = GradientBoostingRegressor(n_estimators=8, learning_rate=0.3, max_depth=1, random_state=0).fit(
        X, y
    )
    np.testing.assert_allclose(ensembles.boosting_predict(X, y, 8, 0.3, X_query), oracle.predict(X_query))
