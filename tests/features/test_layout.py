import numpy as np
from numpy.testing import assert_allclose

from sketchd.features.groups import Groups
from sketchd.features.layout import NO_UNIT, context, layout, neighbours_of
from sketching import groups_of, oval, polyline


def in_diagonals(values):
    return np.sinh(values) * 0.05


def test_layout_measures_the_gap_between_strokes():
    apart, crossing = [polyline(0, 3j), polyline(4, 4 + 3j)], [polyline(0, 4 + 3j), polyline(4, 3j)]
    gap, travel, largest = in_diagonals(layout(groups_of(apart, crossing))[:, :3].T)
    assert_allclose([gap, travel, largest], [[0.8, -0.6], [1, 0.6], [0.6, 1]], atol=1e-9)


def test_neighbours_stop_at_the_edges_of_the_page():
    around = neighbours_of(np.array([3, 4, 6]), np.array([4, 6, 7]), 3, 7)
    assert around.tolist() == [[NO_UNIT, NO_UNIT, 4], [NO_UNIT, 3, 6], [4, 5, NO_UNIT]]


def test_context_measures_a_neighbour_and_is_zero_for_none():
    units = groups_of([polyline(0, 4 + 3j), polyline(9 + 3j, 14 + 3j), oval()]).units
    group = Groups.of_runs(units, np.array([0]), np.array([1]))
    *before, after = context(group, np.array([[NO_UNIT, NO_UNIT, 1]])).reshape(3, -1)
    assert not np.any(before)
    assert_allclose(in_diagonals(after[:10]), [-1.8, -0.6, 2, 0, -1, 0, 1, 0, 1, 2], atol=1e-9)
