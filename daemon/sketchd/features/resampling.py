"""Strokes as a fixed number of equal steps, whatever the pen's rate and speed."""

from collections.abc import Sequence

import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices, Points
from sketchd.ink.drawing import Stroke

SEGMENTS = 32

_FINE = np.linspace(0, 1, 2 * SEGMENTS + 1)
_COARSE = np.linspace(0, 1, SEGMENTS + 1)


def resample(strokes: Sequence[Stroke]) -> tuple[Points, Floats]:
    """(strokes, SEGMENTS + 1) evenly spaced points, and where each falls among its stroke's own."""
    points = np.concatenate([stroke.xy for stroke in strokes]).view(np.complex128)[:, 0]
    counts = np.array([len(stroke.xy) for stroke in strokes])
    # The tremor of a resting pen adds length but goes nowhere. The first pass cuts across it, so the
    # second spends no points on it.
    fine, places = _at_fractions(points, np.arange(len(points)), counts, _FINE)
    paths, places = _at_fractions(fine.ravel(), places.ravel(), np.full(len(strokes), len(_FINE)), _COARSE)
    return paths, places - (counts.cumsum() - counts)[:, None]


def _at_fractions(
    points: Points, places: Floats | Indices, counts: Indices, fractions: Floats
) -> tuple[Points, Floats]:
    """The points and the places at these fractions of each stroke's length."""
    if len(counts) == 1:  # as a pen gives them
        along: Floats = np.zeros(len(points))
        np.add.accumulate(np.abs(points[1:] - points[:-1]), out=along[1:])
        wanted = fractions[None] * along[-1]
    else:
        along, wanted = _along_one_axis(points, counts, fractions)
    return np.interp(wanted, along, points), np.interp(wanted, along, places)


def _along_one_axis(points: Points, counts: Indices, fractions: Floats) -> tuple[Floats, Floats]:
    """Lay the strokes end to end, each of length 1 and with gaps, so that one call interpolates them all."""
    ends = counts.cumsum()
    starts = ends - counts
    steps = np.empty(len(points))
    np.abs(points[1:] - points[:-1], out=steps[1:])
    steps[starts] = 0
    steps /= (np.add.reduceat(steps, starts) + TINY).repeat(counts)
    steps[starts] = 1
    along = steps.cumsum()
    return along, np.minimum(along[starts, None] + fractions, along[ends - 1, None])
