import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, optimize, signal

from reference import convolution

GEOMETRIES = pytest.mark.parametrize(("stride", "pad"), [(1, 0), (1, 2), (2, 0), (2, 1), (3, 1)])
WINDOWS = pytest.mark.parametrize(("k", "stride"), [(2, 2), (3, 1), (3, 2), (2, 3)])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def finite_differences(f, x):
    return optimize.approx_fprime(x.ravel(), lambda flat: f(flat.reshape(x.shape)), 1e-6).reshape(x.shape)


def test_conv_output_size_counts_the_windows_that_fit():
    for n, k, stride, pad in np.ndindex(8, 4, 3, 3):
        starts = range(-pad, n + 4 + pad - k, stride + 1)
        assert convolution.conv_output_size(n + 4, k + 1, stride + 1, pad) == len(starts)


def test_conv1d_on_the_example_in_the_mit_6390_notes():
    out = convolution.conv1d(np.array([0, 0, 1, 1, 1, 0, 1, 0, 0, 0]), np.array([-1, 1, -1]), 0.5, 1, 0)
    assert out.tolist() == [-0.5, 0.5, -0.5, 0.5, -1.5, 1.5, -0.5, 0.5]


@GEOMETRIES
def test_conv1d_matches_scipy(rng, stride, pad):
    x, w = rng.normal(size=8), rng.normal(size=3)
    expected = signal.correlate(x, w, "full")[2 - pad : 8 + pad : stride] + 0.3
    assert_allclose(convolution.conv1d(x, w, 0.3, stride, pad), expected)


def test_conv2d_on_the_example_in_dive_into_deep_learning():
    x, w = np.arange(9.0).reshape(1, 1, 3, 3), np.arange(4.0).reshape(1, 1, 2, 2)
    assert convolution.conv2d(x, w, np.zeros(1), 1, 0).tolist() == [[[[19, 25], [37, 43]]]]


@GEOMETRIES
def test_conv2d_matches_scipy(rng, stride, pad):
    x, w, b = rng.normal(size=(2, 3, 6, 5)), rng.normal(size=(4, 3, 3, 2)), rng.normal(size=4)
    out = convolution.conv2d(x, w, b, stride, pad)
    for n, f in np.ndindex(2, 4):
        channels = [signal.correlate2d(np.pad(x[n, c], pad), w[f, c], "valid") for c in range(3)]
        assert_allclose(out[n, f], sum(channels)[::stride, ::stride] + b[f])


@GEOMETRIES
def test_conv2d_backward_matches_finite_differences(rng, stride, pad):
    x, w, b = rng.normal(size=(2, 2, 6, 5)), rng.normal(size=(3, 2, 3, 2)), rng.normal(size=3)
    dout = rng.normal(size=convolution.conv2d(x, w, b, stride, pad).shape)

    def loss(x, w, b):
        return np.sum(dout * convolution.conv2d(x, w, b, stride, pad))

    dx, dw, db = convolution.conv2d_backward(dout, x, w, stride, pad)
    assert_allclose(dx, finite_differences(lambda x: loss(x, w, b), x), atol=1e-6)
    assert_allclose(dw, finite_differences(lambda w: loss(x, w, b), w), atol=1e-6)
    assert_allclose(db, finite_differences(lambda b: loss(x, w, b), b), atol=1e-6)


@WINDOWS
def test_max_pool_matches_scipy(rng, k, stride):
    x = rng.normal(-1, 1, (2, 3, 6, 7))
    from_corner = ndimage.maximum_filter(x, (1, 1, k, k), origin=(0, 0, -(k // 2), -(k // 2)))
    assert_array_equal(
        convolution.max_pool(x, k, stride), from_corner[..., : 7 - k : stride, : 8 - k : stride]
    )


@WINDOWS
def test_max_pool_backward_matches_finite_differences(rng, k, stride):
    x = rng.normal(size=(2, 2, 5, 6))
    dout = rng.normal(size=convolution.max_pool(x, k, stride).shape)
    expected = finite_differences(lambda x: np.sum(dout * convolution.max_pool(x, k, stride)), x)
    assert_allclose(convolution.max_pool_backward(dout, x, k, stride), expected, atol=1e-6)


def test_the_first_tied_maximum_gets_the_gradient():
    dx = convolution.max_pool_backward(np.ones((1, 1, 1, 1)), np.array([[[[0.0, 1], [1, 1]]]]), 2, 2)
    assert dx.tolist() == [[[[0, 1], [0, 0]]]]


def test_alexnets_first_layer_as_counted_in_stanford_cs231n():
    assert convolution.conv_output_size(227, 11, 4, 0) == 55
    assert convolution.count_parameters(227, 3, [("conv", 96, 11, 4, 0)]) == 34_944


def test_count_parameters_of_vgg16_is_the_figure_that_torchvision_lists():
    layers = []
    for filters, repeats in [(64, 2), (128, 2), (256, 3), (512, 3), (512, 3)]:
        layers += [("conv", filters, 3, 1, 1)] * repeats + [("pool", 2, 2)]
    layers += [("dense", 4096), ("dense", 4096), ("dense", 1000)]
    assert convolution.count_parameters(224, 3, layers) == 138_357_544
