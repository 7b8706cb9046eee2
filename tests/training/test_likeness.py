import numpy as np
from numpy.testing import assert_allclose

from sketchd.features.course import course
from sketchd_training.bundled.likeness import fit, invented_views, stray_inputs
from sketching import groups_of, house, polyline


def test_fitting_brings_drawings_of_one_symbol_together():
    rng = np.random.default_rng(0)
    tables, strays = invented_views(seed=0, families=12), stray_inputs(rng, 20)
    drawings = np.concatenate(tables, axis=-1).reshape(-1, 3, strays.shape[1])

    def share_paired(steps):
        weights = fit(tables, strays, rng, ((2e-3, steps),))
        (first, _), (second, _) = (weights.outputs(drawings[:, which]) for which in (0, 1))
        return np.mean((first @ second.T).argmax(axis=1) == np.arange(len(first)))

    assert share_paired(0) < 0.9 < share_paired(30)


def test_the_course_of_a_line_is_the_cosine_series_of_a_ramp():
    _, (x, y, east, south) = course(groups_of(house(), [polyline(3 + 1j, 8 + 1j)])).reshape(2, 4, -1)
    ramp = [0 if k % 2 == 0 else -2 / (np.pi * k) ** 2 for k in range(10)]
    assert_allclose(x / 4, ramp, rtol=0, atol=1e-3)
    assert_allclose([y, east, south], [np.zeros(10), np.eye(10)[0], np.zeros(10)], rtol=0, atol=5e-3)
