import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from reference import trees

# The PlayTennis data (Quinlan 1986; Mitchell, Machine Learning, 1997).
PLAY = np.array([0, 0, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0])
HUMIDITY, WIND = "HHHHNNNHNNNHNH", "WSWWWSSWWWSSWS"


def test_play_tennis_entropy():
    assert trees.entropy(PLAY) == pytest.approx(0.940, abs=5e-4)


@pytest.mark.parametrize(("column", "gain"), [(HUMIDITY, 0.1518), (WIND, 0.0481)])
def test_play_tennis_gains(column, gain):
    left = np.array(list(column)) == column[0]
    assert trees.information_gain(PLAY[left], PLAY[~left]) == pytest.approx(gain, abs=5e-5)


@pytest.mark.parametrize("cut", [0, 1, 7, 20])
def test_entropies_match_scipy_and_mutual_information(cut):
    y = np.random.default_rng(cut).integers(-2, 2, 20)
    entropy = stats.entropy(np.bincount(y + 2), base=2)
    gain = mutual_info_score(y, np.arange(20) < cut) / np.log(2)
    assert trees.entropy(y) == pytest.approx(entropy)
    assert trees.information_gain(y[:cut], y[cut:]) == pytest.approx(gain)
    assert trees.split_entropy(y[:cut], y[cut:]) == pytest.approx(entropy - gain)


@pytest.mark.parametrize("seed", range(5))
def test_splits_match_scikit_learn_stumps(seed):
    rng = np.random.default_rng(seed)
    X, labels, targets = rng.normal(size=(40, 3)), rng.integers(3, size=40), rng.normal(size=40)
    for split, stump, y in [
        (trees.best_split, DecisionTreeClassifier(criterion="entropy", max_depth=1), labels),
        (trees.best_regression_split, DecisionTreeRegressor(max_depth=1), targets),
    ]:
        # scikit-learn breaks a tie between features at random, and the course takes the lowest.
        roots = (stump.set_params(random_state=state).fit(X, y).tree_ for state in range(8))
        lowest = min((root.feature[0], root.threshold[0]) for root in roots)
        assert split(X, y) == pytest.approx(lowest, abs=1e-6)


@pytest.mark.parametrize(
    ("task", "n_features", "max_leaf_size"),
    [("classify", 1, 1), ("classify", 3, 25), ("regress", 1, 1), ("regress", 3, 12)],
)
def test_trees_match_scikit_learn(task, n_features, max_leaf_size):
    # scikit-learn breaks ties between features at random, so with several features the leaves are large.
    rng = np.random.default_rng(0)
    X, X_query = rng.normal(size=(2, 80, n_features))
    if task == "classify":
        y, oracle = rng.integers(-1, 2, 80), DecisionTreeClassifier(criterion="entropy")
    else:
        y, oracle = rng.normal(size=80), DecisionTreeRegressor()
    oracle.set_params(min_samples_split=max_leaf_size + 1, random_state=0).fit(X, y)
    tree = trees.DecisionTree(max_leaf_size, task)
    tree.fit(X, y)
    np.testing.assert_allclose(tree.predict(X_query), oracle.predict(X_query))


def test_ties_go_to_the_lowest_feature_then_threshold():
    X = np.array([[7.0, 1, -1], [7, 2, -2], [7, 3, -3], [7, 4, -4]])
    assert trees.best_split(X, np.array([0, 1, 1, 0])) == (1, 1.5)
    assert trees.best_regression_split(X, np.array([0.1, 0.7, 0.7, 0.1])) == (1, 1.5)


def test_adjacent_floats_are_separated():
    X = np.array([[1.0], [np.nextafter(1.0, 2)]])
    tree = trees.DecisionTree(1, "classify")
    tree.fit(X, np.array([0, 1]))
    assert tree.predict(X).tolist() == [0, 1]
