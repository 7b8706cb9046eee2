import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial import ConvexHull

from sketchd.features.stroke_observations import SCALES, stroke_observations
from sketchd.ink.drawing import Stroke
from sketching import groups_of, oval, polyline


def timed(stroke, ms):
    return Stroke(stroke.xy, np.linspace(0, ms, len(stroke.xy)))


def values(strokes, count):
    return stroke_observations(groups_of(strokes), count).values / SCALES


def test_a_circle_drawn_steadily():
    diagonal = 2 * np.sqrt(2)
    radius, speed, cosine = 1 / diagonal, 2 * np.pi / diagonal / 2, np.cos(2 * np.pi / 32)
    expected = [radius, 0, np.log1p(speed), 0, cosine, 0, 0]
    assert_allclose(values([timed(oval(), 2000)], 1)[0], expected, atol=0.01)


def test_times_that_never_advance_count_as_none():
    assert_allclose(values([timed(oval(), 0)], 1), values([oval()], 1))


def test_the_last_value_is_the_heading_to_the_next_stroke_then_length_over_hull():
    strokes = [polyline(0, 2), polyline(2 + 1j, 1j, 1 + 3j)]
    hull = ConvexHull(np.concatenate([stroke.xy for stroke in strokes])).area
    assert_allclose(values(strokes, 2)[:, 6], [0.5, np.log((4 + np.sqrt(5)) / hull)], atol=0.03)


def test_the_last_stroke_is_split_evenly_when_there_are_too_few():
    first = timed(polyline(0, 2j), 400)
    halves = [timed(polyline(0, 1), 200), timed(polyline(1, 2), 200)]
    assert_allclose(values([first, timed(polyline(0, 2), 400)], 3), values([first, *halves], 3), atol=0.06)


def test_the_last_strokes_are_merged_when_there_are_too_many():
    strokes = [polyline(0, 2j), polyline(0, 2), oval()]
    apart, merged = values(strokes, 3), values(strokes, 2)
    assert_allclose(merged[0], apart[0])
    assert_allclose(merged[1, [0, 2, 4]], apart[1:, [0, 2, 4]].mean(axis=0))
