import numpy as np
from numpy.testing import assert_allclose

from sketchd.features.layout import layout
from sketching import groups_of, polyline


def in_diagonals(values):
    return np.sinh(values) * 0.05


def test_layout_measures_the_gap_between_strokes():
    apart, crossing = [polyline(0, 3j), polyline(4, 4 + 3j)], [polyline(0, 4 + 3j), polyline(4, 3j)]
    gap, travel, largest = in_diagonals(layout(groups_of(apart, crossing))[:, :3].T)
    assert_allclose([gap, travel, largest], [[0.8, -0.6], [1, 0.6], [0.6, 1]], atol=1e-9)
