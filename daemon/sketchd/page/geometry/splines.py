"""A smooth curve through a run of points: the uniform cubic B-spline of least squares, as Bézier pieces."""

from functools import cache

import numpy as np

from sketchd.features.arrays import Floats, Points
from sketchd.page.geometry.figure import Bend

_PIECES = 1, 2, 3, 4, 6, 8, 12, 16, 24, 32  # the counts to try
_TOLERANCE = 0.018  # a little over a steady hand's wobble
_PLACES = np.linspace(0, 1, 129)  # where the curve is compared with the points, as shares of the way


def fit_spline(points: Points) -> tuple[complex, list[Bend]]:
    """Its start, and as few pieces as keep it near all the points."""
    travel = np.append(0, np.abs(np.diff(points)).cumsum())
    even = np.interp(_PLACES * travel[-1], travel, points)
    for pieces in _PIECES:
        basis, inverse = _basis(pieces)
        controls = inverse @ even
        if np.abs(basis @ controls - even).max() < _TOLERANCE:
            break
    knots = ((controls[:-2] + 4 * controls[1:-1] + controls[2:]) / 6).tolist()
    before, after = controls[1:-2], controls[2:-1]
    leaving, arriving = ((2 * before + after) / 3).tolist(), ((before + 2 * after) / 3).tolist()
    return knots[0], list(map(Bend, leaving, arriving, knots[1:]))


@cache
def _basis(pieces: int) -> tuple[Floats, Floats]:
    """The weight of each control point at each place, and the pseudo-inverse of that."""
    away = np.abs(pieces * _PLACES[:, None] - np.arange(-1, pieces + 2))
    basis = (np.maximum(2 - away, 0) ** 3 - 4 * np.maximum(1 - away, 0) ** 3) / 6
    return basis, np.linalg.pinv(basis)
