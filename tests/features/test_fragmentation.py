from itertools import combinations, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sketchd.features.fragmentation import MAX_PRIMITIVES, Kind, _best_pieces, fragment
from sketchd.features.observations import primitive_observations
from sketchd.features.pieces import cut
from sketchd.features.resampling import SEGMENTS, resample
from sketchd.ink.drawing import Stroke
from sketching import groups_of, oval, polyline

LINE, ARC, ELLIPSE = Kind


def primitives(stroke):
    return fragment(resample([stroke])[0])


def joined(*strokes):
    return Stroke(np.concatenate([stroke.xy for stroke in strokes]))


@pytest.mark.parametrize(
    ("stroke", "kinds"),
    [
        (polyline(0, 3 + 1j), [LINE]),
        (polyline(0, 1j, 1 + 1j), [LINE] * 2),
        (polyline(0, 1, 1 + 1j, 1j, 0), [LINE] * 4),
        (polyline(*np.exp(4j * np.pi * np.arange(6) / 5)), [LINE] * 5),
        (oval(turns=0.5), [ARC]),
        (oval(), [ELLIPSE]),
        (oval(2, 1), [ELLIPSE]),
        (joined(polyline(4, 1), oval()), [LINE, ELLIPSE]),
        (joined(oval(turns=0.5), oval(turns=-0.5, centre=-2)), [ARC, ARC]),
        (Stroke(np.ones((1, 2))), [LINE]),
        (Stroke(np.ones((9, 2))), [LINE]),
    ],
)
def test_strokes_split_into_the_primitives_that_drew_them(stroke, kinds):
    assert primitives(stroke).kind.tolist() == kinds


@pytest.mark.parametrize("ratio", [1, 0.7, 0.5])
@pytest.mark.parametrize("turns", [1, -1])
def test_an_ellipse_is_measured(ratio, turns):
    found = primitives(oval(1, ratio, turns, centre=5 + 2j))
    ramanujan = np.pi * (3 * (1 + ratio) - np.sqrt((3 + ratio) * (1 + 3 * ratio)))
    assert_allclose(found.length, ramanujan, rtol=0.01)
    assert_allclose([found.axis_ratio, found.centre], [[ratio], [5 + 2j]], atol=0.02)
    assert_allclose(found.turns, turns, atol=0.1)


def test_a_resting_pen_that_trembles_adds_no_primitive():
    tremor = Stroke(np.random.default_rng(0).normal(0, 0.002, (60, 2)))
    assert primitives(joined(tremor, polyline(0, 1))).kind.tolist() == [LINE]


def test_a_scribble_has_a_bounded_number_of_primitives():
    assert (
        len(primitives(polyline(*(x + 3j * (x % 2) for x in range(17)), points=999)).kind) == MAX_PRIMITIVES
    )


def test_the_pieces_are_those_that_brute_force_finds():
    gain = np.random.default_rng(0).normal(size=(5, SEGMENTS + 1, SEGMENTS + 1))
    gain[:, *np.triu_indices(SEGMENTS + 1)] = -np.inf
    gain[:, *np.diag_indices(SEGMENTS + 1)] = 0
    stroke, start, end = _best_pieces(gain.T, most=3)
    splits = [
        (0, *inner, SEGMENTS) for count in range(3) for inner in combinations(range(1, SEGMENTS), count)
    ]
    for index, table in enumerate(gain):
        best = max(splits, key=lambda cuts, table=table: sum(table[b, a] for a, b in pairwise(cuts)))
        assert list(zip(start[stroke == index], end[stroke == index], strict=True)) == list(pairwise(best))


def test_primitive_units_meet_at_the_corners():
    stroke = polyline(0, 1, 1 + 1j, 1j, points=91)
    ends = [(piece.first, piece.last) for piece in cut([stroke], [7], "primitives")]
    assert_allclose(ends, [(0, 30), (30, 60), (60, 90)], atol=2)


def test_observations_of_an_l_worked_by_hand():
    seen = primitive_observations(groups_of([polyline(0, 4j), polyline(4j, 3 + 4j)]))
    assert (seen.kinds.tolist(), seen.lengths.tolist()) == ([LINE, LINE], [2])
    # The diagonal is 5. The first box lies below the start, and the second 1.5 right and 2 below that.
    assert_allclose(seen.values, [[0, 1, 0.8, 0, 0], [0.6, 0.8, 0.6, 0, 0]], atol=0.08)
