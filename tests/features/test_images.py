import numpy as np
import pytest
from mahotas.features import zernike_moments
from numpy.testing import assert_allclose

from sketchd.features.maps import direction_maps
from sketchd.features.zernike import magnitudes, zernike
from sketchd.ink.drawing import Stroke
from sketching import box, groups_of, oval, polyline

FLAG = [polyline(0, 3j), polyline(0, 2 + 0.5j, 1j)]


@pytest.mark.parametrize("order", [4, 12, 15])
def test_zernike_moments_match_mahotas_on_a_bitmap(order):
    bitmap = np.random.default_rng(0).random((40, 40)) ** 8
    y, x = np.mgrid[:40, :40]
    points = ((x - 19.3) + 1j * (y - 20.2)).reshape(1, -1) / 30
    ours = magnitudes(points, bitmap.reshape(1, -1) / bitmap.sum(), np.ones((1, 1)), order)
    assert_allclose(ours[0], zernike_moments(bitmap, 30, degree=order, cm=(20.2, 19.3)), rtol=0, atol=1e-9)


def test_moments_along_the_ink_match_mahotas_on_a_picture_of_it():
    ink = np.concatenate(
        [stroke.xy for stroke in (polyline(0, 3j, points=3000), polyline(0, 2, points=2000))]
    )
    picture = np.histogram2d(*ink.T, bins=801, range=[(-0.5, 3.5)] * 2)[0]
    # Our disc reaches the middle of the farthest segment; leave mahotas no ink beyond it.
    radius = np.hypot(*(ink - ink.mean(axis=0)).T).max() * 801 / 4
    theirs = zernike_moments(picture, radius + 1, degree=6)[2:]
    assert_allclose(zernike(groups_of([polyline(0, 3j), polyline(0, 2)]), 6)[0], theirs, rtol=0, atol=0.04)


def test_moments_ignore_rotation_and_maps_do_not():
    turned = [Stroke(stroke.xy @ [[0.6, 0.8], [-0.8, 0.6]]) for stroke in FLAG]
    groups = groups_of(FLAG, turned)
    assert_allclose(*zernike(groups, 12), rtol=0, atol=2e-3)
    assert np.linalg.norm(np.subtract(*direction_maps(groups, 8)[0])) > 1


def test_only_the_travel_maps_tell_a_stroke_from_its_reverse():
    maps, travel = direction_maps(groups_of([oval()], [Stroke(oval().xy[::-1].copy())]), 8)
    assert_allclose(*maps, rtol=0, atol=1e-3)
    assert_allclose(travel[0], -travel[1], rtol=0, atol=1e-3)
    assert np.abs(travel).max() > 0.1


@pytest.mark.parametrize(("end", "orientation"), [(1, 0), (1 + 1j, 1), (1j, 2), (-1 + 1j, 3)])
def test_a_line_fills_the_map_of_its_orientation(end, orientation):
    ink = (direction_maps(groups_of([polyline(0, end)]), 8)[0].reshape(5, 64)[:4] ** 2).sum(axis=1)
    assert ink[orientation] / ink.sum() > 0.999


def test_maps_put_ink_where_it_is():
    level, _, upright, _, _ = direction_maps(groups_of(box()[:2]), 8)[0].reshape(5, 8, 8)
    assert level.sum(axis=1).argmax() < 4  # the top edge, in the upper rows
    assert upright.sum(axis=0).argmax() >= 4  # the right edge
