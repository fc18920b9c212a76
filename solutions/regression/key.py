"""Hidden cases and known mistakes of the regression assignment."""

import numpy as np

from assignments.regression import regression_helpers as helpers
from reference import regression
from softmark import Exercise


def independent_columns(rng, n, d):
    """Features with non-zero means that stay well conditioned, centred or not. Needs n > d."""
    while True:
        X = rng.normal(1, 2, (n, d))
        if np.linalg.svd(X - X.mean(axis=0), compute_uv=False).min() > 0.7:
            return X


def whole_numbers(rng, n, d):
    """A full-rank matrix of small whole numbers, so that dependence built from it is exact."""
    while True:
        X = rng.integers(-4, 5, (n, d)).astype(float)
        if np.linalg.svd(X, compute_uv=False).min() > 0.7:
            return X


def with_column(rng, X, column):
    return np.insert(X, rng.integers(X.shape[1] + 1), column, axis=1)


def with_dependent_column(rng, n, d):
    X = whole_numbers(rng, n, d)
    return with_column(rng, X, X @ rng.choice([-2, -1, 1, 2], d))


def model(rng, d):
    """Weights with a norm well above 1, and an offset well away from 0."""
    return rng.uniform(1.5, 3, d) * rng.choice([-1, 1], d), float(rng.uniform(1, 3) * rng.choice([-1, 1]))


def data(rng, n, d):
    """The targets lean above 0 for an odd n, and below it for an even one."""
    return rng.normal(1, 2, (n, d)), rng.normal(4 if n % 2 else -4, 2, n)


predict = Exercise(regression.linear_predict, atol=1e-5)


@predict.cases("typical data")
def predict_typical(rng, size):
    return rng.normal(0, 2, (size + 2, size + 1)), *model(rng, size + 1)


@predict.cases("as many samples as features")
def predict_square(rng, size):
    return rng.normal(0, 2, (size + 1, size + 1)), *model(rng, size + 1)


@predict.cases("one sample or one feature")
def predict_thin(rng, size):
    n, d = (1, size) if size % 2 else (size, 1)
    return rng.normal(0, 2, (n, d)), *model(rng, d)


@predict.mistake("Your predictions do not depend on `theta0`. Every prediction includes the offset.")
def no_offset(X, theta, theta0):
    return X @ theta


@predict.mistake("`*` multiplies entry by entry. A prediction also adds up over the features.")
def elementwise_product(X, theta, theta0):
    return X * theta + theta0


@predict.mistake("You treat each column of `X` as a sample. Here samples are rows.")
def samples_as_columns(X, theta, theta0):
    return theta @ X + theta0


@predict.mistake("The offset is inside your sum over the features, so it is added d times.")
def offset_per_feature(X, theta, theta0):
    return (X * theta + theta0).sum(axis=1)


gradient = Exercise(regression.mse_gradient, uses=[predict], atol=1e-4)


@gradient.cases("typical data")
def gradient_typical(rng, size):
    return *data(rng, size + 2, size), model(rng, size)[0]


@gradient.cases("no more samples than features")
def gradient_wide(rng, size):
    d = size + 1 + size % 2
    return *data(rng, size + 1, d), model(rng, d)[0]


@gradient.cases("one sample", count=3)
def gradient_one_sample(rng, size):
    return *data(rng, 1, size), model(rng, size)[0]


@gradient.mistake("You summed over the samples, but the loss is their mean.")
def summed(X, y, theta):
    return regression.mse_gradient(X, y, theta) * len(y)


@gradient.mistake("Your gradient is half the right one. This loss has no 1/2 to cancel the square's 2.")
def no_factor_two(X, y, theta):
    return regression.mse_gradient(X, y, theta) / 2


@gradient.mistake("Your gradient points downhill. Check which way round you subtract in the residual.")
def residual_reversed(X, y, theta):
    return -regression.mse_gradient(X, y, theta)


@gradient.mistake("You divided by the number of features. The mean is over the samples, the rows of `X`.")
def divided_by_features(X, y, theta):
    return 2 / X.shape[1] * X.T @ (X @ theta - y)


fit = Exercise(regression.least_squares, judged_by=helpers.fitted_values, atol=1e-4)


@fit.cases("typical data")
def fit_typical(rng, size):
    return independent_columns(rng, 2 * size + 1, size), rng.normal(4, 2, 2 * size + 1)


@fit.cases("zero or dependent features")
def fit_dependent(rng, size):
    n = size + 2
    X = (
        with_column(rng, whole_numbers(rng, n, 1), 0)
        if size == 1
        else with_dependent_column(rng, n, size - 1)
    )
    return X, rng.normal(4, 2, n)


@fit.cases("fewer samples than features")
def fit_wide(rng, size):
    return whole_numbers(rng, size, size + 1), rng.uniform(1, 7, size) * np.resize([-1, 1], size)


@fit.mistake("You invert X^T X, but it may be singular. Find a way to a minimiser that needs no inverse.")
def plain_inverse(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y


@fit.mistake("You fitted an offset too, and returned d + 1 numbers. This model has no offset.")
def offset_appended(X, y):
    return regression.least_squares(np.column_stack([X, np.ones(len(y))]), y)


@fit.mistake("You centred the data, which fits a model with an offset. This one goes through the origin.")
def centred(X, y):
    return regression.least_squares(X - X.mean(axis=0), y - y.mean())


unique = Exercise(regression.has_unique_solution)


@unique.cases("typical data", count=6)
def unique_typical(rng, size):
    d = (size + 1) // 2
    return (whole_numbers(rng, d + 2, d + 1) if size % 2 else with_dependent_column(rng, d + 2, d),)


@unique.cases("no more samples than features")
def unique_wide(rng, size):
    return (whole_numbers(rng, size, size + size % 2),)


@unique.cases("zero and constant features")
def unique_constant(rng, size):
    return (with_column(rng, independent_columns(rng, size + 2, size), 0 if size % 2 else 3),)


@unique.cases("very small and very large numbers", count=6)
def unique_scaled(rng, size):
    if size % 2:
        return (whole_numbers(rng, size + 2, size + 1) * 1e-5,)
    return (with_dependent_column(rng, size + 2, size) * 1024,)


@unique.cases("features that are dependent up to rounding")
def unique_rounded(rng, size):
    """Rounding hides the dependence from a determinant, but not from the rank of X or of X^T X."""
    d = 1 + size // 3
    if size % 2 == 0:
        return (whole_numbers(rng, d + 2, d + 1) / 10,)
    while True:
        X = with_dependent_column(rng, d + 2, d) * rng.choice([0.1, 0.3, 0.7], d + 1)
        gram = X.T @ X
        if np.linalg.det(gram) > 0 and np.linalg.matrix_rank(X) == np.linalg.matrix_rank(gram) == d:
            return (X,)


@unique.mistake("Enough samples is not enough: one feature may still be a combination of the others.")
def counts_samples_only(X):
    return X.shape[0] >= X.shape[1]


@unique.mistake("You test whether the rows are independent. It is the features, the columns, that must be.")
def rank_against_samples(X):
    return bool(np.linalg.matrix_rank(X) == X.shape[0])


@unique.mistake("A wide matrix can have full rank and still leave some weights free. What must the rank be?")
def any_full_rank(X):
    return bool(np.linalg.matrix_rank(X) == min(X.shape))


objective = Exercise(regression.ridge_objective, uses=[predict])
ridge_gradient = Exercise(regression.ridge_gradient, uses=[predict, gradient], atol=1e-4)


@objective.cases("typical data")
@ridge_gradient.cases("typical data")
def ridge_typical(rng, size):
    return *data(rng, size + 2, size), *model(rng, size), float(rng.uniform(0.2, 0.8))


@objective.cases("no penalty", count=3)
@ridge_gradient.cases("no penalty", count=3)
def ridge_unpenalised(rng, size):
    return *data(rng, size + 1, size + 1), *model(rng, size + 1), 0.0


@objective.cases("few samples and a strong penalty")
@ridge_gradient.cases("few samples and a strong penalty")
def ridge_wide(rng, size):
    return *data(rng, size, size + 1), *model(rng, size + 1), float(rng.uniform(3, 9))


@objective.mistake("Your penalty is the length of `theta`. Ridge uses the squared length.")
def norm_not_squared(X, y, theta, theta0, lam):
    return regression.ridge_objective(X, y, theta, theta0, 0) + lam * np.linalg.norm(theta)


@objective.mistake("Your penalty includes `theta0`. Only the weights are penalised.")
def offset_in_penalty(X, y, theta, theta0, lam):
    return regression.ridge_objective(X, y, theta, theta0, lam) + lam * theta0**2


@objective.mistake("You summed the squared errors. The objective takes their mean.")
def errors_summed(X, y, theta, theta0, lam):
    return np.sum((X @ theta + theta0 - y) ** 2) + lam * theta @ theta


@objective.mistake("You divided the penalty by n as well. Only the errors are averaged.")
def penalty_averaged(X, y, theta, theta0, lam):
    return regression.ridge_objective(X, y, theta, theta0, lam / len(y))


@objective.mistake("An (n, 1) column minus an (n,) array is an n by n table. Check your residual's shape.")
def column_minus_flat(X, y, theta, theta0, lam):
    return np.mean((X @ theta[:, None] + theta0 - y) ** 2) + lam * theta @ theta


@ridge_gradient.mistake("Your `d_theta` is that of the error alone. The penalty depends on `theta` too.")
def penalty_left_out(X, y, theta, theta0, lam):
    return regression.ridge_gradient(X, y, theta, theta0, 0)


@ridge_gradient.mistake("The penalty's share of your gradient is half what it should be. It is a square too.")
def penalty_without_two(X, y, theta, theta0, lam):
    return regression.ridge_gradient(X, y, theta, theta0, lam / 2)


@ridge_gradient.mistake("Your `d_theta0` has a penalty term, but the penalty does not depend on the offset.")
def offset_decays(X, y, theta, theta0, lam):
    d_theta, d_theta0 = regression.ridge_gradient(X, y, theta, theta0, lam)
    return d_theta, d_theta0 + 2 * lam * theta0


@ridge_gradient.mistake("You summed over the samples, but the objective takes their mean.")
def gradient_summed(X, y, theta, theta0, lam):
    residual = X @ theta + theta0 - y
    return 2 * X.T @ residual + 2 * lam * theta, 2 * residual.sum()


@ridge_gradient.mistake("Your `d_theta` is that of a model with no offset. Each residual includes `theta0`.")
def offset_missing_from_residuals(X, y, theta, theta0, lam):
    return regression.ridge_gradient(X, y, theta, 0, lam)[0], regression.ridge_gradient(
        X, y, theta, theta0, lam
    )[1]


ridge_fit = Exercise(regression.ridge_fit, atol=1e-4)


@ridge_fit.cases("typical data", count=2)
def ridge_fit_typical(rng, size):
    n = 2 * size + 1
    return independent_columns(rng, n, size), rng.normal(5, 3, n), float(rng.uniform(0.2, 0.8))


@ridge_fit.cases("no penalty, or a strong one", count=2)
def ridge_fit_extremes(rng, size):
    """The means of the features and of the targets are far from 0: above it, and then below."""
    n, d, sign, lam = [(3, 2, 1, 0.0), (6, 3, -1, 20.0)][size - 1]
    return independent_columns(rng, n, d) + 5 * sign, rng.normal(20 * sign, 3, n), lam


@ridge_fit.cases("fewer samples than features", count=2)
def ridge_fit_wide(rng, size):
    return *data(rng, size + 1, size + 2), float(rng.uniform(0.2, 0.8))


@ridge_fit.mistake("Your penalty is n times too weak. The objective averages the errors; where does n go?")
def lam_without_n(X, y, lam):
    return regression.ridge_fit(X, y, lam / len(y))


@ridge_fit.mistake("A column of ones puts the offset under the penalty too. Centre the data instead.")
def offset_penalised(X, y, lam):
    A = np.column_stack([X, np.ones(len(y))])
    weights = np.linalg.solve(A.T @ A + len(y) * lam * np.eye(A.shape[1]), A.T @ y)
    return weights[:-1], weights[-1]


@ridge_fit.mistake("Your offset is the mean of `y`, which suits the centred `X` only. Undo the centring.")
def offset_not_recovered(X, y, lam):
    return regression.ridge_fit(X, y, lam)[0], y.mean()


@ridge_fit.mistake("You solve for `theta` on the raw data. The formula holds for centred `X` and `y`.")
def not_centred(X, y, lam):
    theta = np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)
    return theta, y.mean() - X.mean(axis=0) @ theta


@ridge_fit.mistake("You scaled `lam` by the number of features. n is the number of samples, the rows of `X`.")
def lam_times_features(X, y, lam):
    return regression.ridge_fit(X, y, lam * X.shape[1] / len(y))
