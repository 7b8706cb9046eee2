"""What the HMMs of Jiang and Sun (2005) see: seven values a stroke, after their Table 1."""

import numpy as np

from sketchd.features.arrays import Floats, Indices
from sketchd.features.groups import Groups
from sketchd.features.observations import Observations
from sketchd.features.resampling import SEGMENTS

# An HMM state's deviation has one floor for all values. These set how finely each is then told apart:
# people keep to a shape far more closely than to a speed.
SCALES = np.array([12, 12, 0.2, 0.2, 2, 1, 3])

_HULL_DIRECTIONS = np.exp(2j * np.pi * np.arange(16) / 16)
_LEAST_STEP = 1e-4  # diagonals
_LEAST_MS = 1.0  # clocks tick no faster, so points may share a time


def stroke_observations(groups: Groups, count: int) -> Observations:
    """Exactly `count` observations a group, its last stroke being split or its last strokes merged to fit.

    Each has the mean and deviation of distance from the centre, of speed and of the cosine of curvature.
    Then comes the heading to the next stroke or, for the last, the log of ink length over hull perimeter.
    """
    middle, step, _ = groups.segments
    length = np.abs(step) + _LEAST_STEP
    diagonals_per_second = 1000 * length / (groups.units.durations_ms[groups.members] + _LEAST_MS)
    heading = step / length
    cosine = np.pad((heading[:, 1:] * heading[:, :-1].conj()).real, ((0, 0), (1, 0)), mode="edge")
    measures = np.stack((np.abs(middle), np.log1p(diagonals_per_second), cosine), axis=2).reshape(-1, 3)

    firsts = _first_segments(groups, count)
    sizes = np.diff(firsts, append=len(measures))[:, None]
    means = np.add.reduceat(measures, firsts) / sizes
    deviations = np.sqrt(np.maximum(np.add.reduceat(measures**2, firsts) / sizes - means**2, 0))

    next_firsts = np.roll(firsts, -1)
    travel = groups.paths[:, :-1].ravel()[next_firsts] - groups.paths[:, 1:].ravel()[next_firsts - 1]
    trend = np.angle(travel) / np.pi * (np.abs(travel) > _LEAST_STEP)
    trend[count - 1 :: count] = np.log(
        groups.total(length.sum(axis=1)) / (_hull_perimeter(groups) + _LEAST_STEP)
    )
    values = np.column_stack((np.stack((means, deviations), axis=2).reshape(-1, 6), trend))
    return Observations(np.zeros(len(values), dtype=np.intp), values * SCALES, np.full(len(groups), count))


def _first_segments(groups: Groups, count: int) -> Indices:
    """Where each observation begins, among all members' segments (the paper's section 3.1)."""
    observation = np.arange(count)
    last_stroke = groups.sizes[:, None] - 1
    stroke = np.minimum(observation, last_stroke)
    into_stroke = (observation - stroke) * SEGMENTS // np.maximum(count - last_stroke, 1)
    firsts: Indices = ((groups.starts[:, None] + stroke) * SEGMENTS + into_stroke).ravel()
    return firsts


def _hull_perimeter(groups: Groups) -> Floats:
    """By Cauchy's formula: 2π times the mean reach of the ink over all directions."""
    reach = (groups.paths[:, :, None] * _HULL_DIRECTIONS).real.max(axis=1)
    perimeter: Floats = 2 * np.pi * np.maximum.reduceat(reach, groups.starts).mean(axis=1)
    return perimeter
