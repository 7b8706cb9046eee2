"""Strokes as a fixed number of equal steps, whatever the pen's rate and speed."""

from collections.abc import Sequence

import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices, Points
from sketchd.ink.drawing import Stroke

SEGMENTS = 32

_FINE = np.linspace(0, 1, 2 * SEGMENTS + 1)
_COARSE = np.linspace(0, 1, SEGMENTS + 1)


def resample(strokes: Sequence[Stroke]) -> Points:
    """(strokes, SEGMENTS + 1) points, evenly spaced along each stroke."""
    points = np.concatenate([stroke.xy for stroke in strokes]).view(np.complex128)[:, 0]
    counts = np.array([len(stroke.xy) for stroke in strokes])
    # The tremor of a resting pen adds length but goes nowhere. The first pass cuts across it, so the
    # second spends no points on it.
    fine = _at_fractions(points, counts, _FINE)
    return _at_fractions(fine.ravel(), np.full(len(strokes), len(_FINE)), _COARSE)


def _at_fractions(points: Points, counts: Indices, fractions: Floats) -> Points:
    """Interpolate all strokes in one call, by laying them along one axis, each of length 1, with gaps."""
    ends = counts.cumsum()
    starts = ends - counts
    steps = np.empty(len(points))
    np.abs(points[1:] - points[:-1], out=steps[1:])
    steps[starts] = 0
    steps /= (np.add.reduceat(steps, starts) + TINY).repeat(counts)
    steps[starts] = 1
    along = steps.cumsum()
    first, last = along[starts, None], along[ends - 1, None]
    resampled: Points = np.interp(np.minimum(first + fractions, last), along, points)
    return resampled
