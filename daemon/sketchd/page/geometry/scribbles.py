"""The form of a scribble: one stroke that goes to and fro, in zigzags or loops. Each way is a pass."""

from itertools import pairwise

import numpy as np

from sketchd.features.arrays import TINY, Floats, Points
from sketchd.features.boxes import box_of, diagonal_of
from sketchd.ink.drawing import Stroke

# benchmarks/scratch.py measures what these limits let through.
_LEAST_PASSES = 5
_LEAST_WINDING = 1.5  # its length over its diagonal; a looser zigzag is a wavy line
_LEAST_BREADTH = 0.06  # of its diagonal; a narrower one is a line made bold
_TREMOR = 0.01  # of its diagonal: a shorter way back is noise
_LEAST_PASS = 0.35  # of a typical pass
_FULL_PASS = 0.6  # likewise. Only these count towards the least, or a joined-up 'th' would do
# Passes that go the same way are parallel, unlike the parts of a B or an m. Few passes must be more so.
_SKEW_PER_PASS, _MOST_SKEW = 0.045, 0.3  # radians

# Its detour is its length over that of its passes' chords. Circles have pi / 2.
_LOOP_DETOUR, _MOST_DETOUR = 1.15, 1.9
# Circling on the spot draws a dot, or rings a word. Loops that scratch out move on.
_LEAST_SWEEP = 0.35  # how far their centres move, as a share of its width,
_FEW_PASSES, _LEAST_SWEEP_OF_FEW = 8, 0.55  # and more if there are few, since a dot's loops wander too
_LEAST_STEADINESS = 0.9  # the share of their centres' travel that must be one way,
_WIDE = 1.5  # unless it is this many passes wide, as when it goes over a word and back

_STEPS_PER_DIAGONAL = 40
_MOST_STEPS = 1000
_COMPASS = np.exp(-2j * np.pi * np.arange(24) / 24)[:, None]


def passes_of(stroke: Stroke) -> list[Points]:
    """There are none unless it has the form of a scribble."""
    if len(stroke.xy) <= _LEAST_PASSES or (size := diagonal_of(box_of(stroke))) < TINY:
        return []
    points = resampled(stroke, size)
    steps = np.diff(points)
    if (length := np.abs(steps).sum()) < _LEAST_WINDING * size or breadth_of(points) < _LEAST_BREADTH * size:
        return []
    upright = points * _COMPASS[np.abs(levels_of(steps)).sum(axis=1).argmax()]  # most travel is along x
    swings = np.abs(np.diff(upright.real[_reversals(upright.real, _TREMOR * size)]))
    typical = (swings**2).sum() / (swings.sum() + TINY)  # the mean by length, which tremors hardly lower
    turns = _reversals(upright.real, _LEAST_PASS * typical)
    chords = np.diff(upright[turns])
    if (np.abs(chords.real) > _FULL_PASS * typical).sum() < _LEAST_PASSES:
        return []
    skew = np.abs(np.angle(chords[2:] / chords[:-2])).mean()
    detour = length / np.abs(chords).sum()
    if skew > min(_SKEW_PER_PASS * len(chords), _MOST_SKEW) or detour > _MOST_DETOUR:
        return []
    if detour > _LOOP_DETOUR and not _moves_on(upright.imag, turns, typical):
        return []
    return [points[first : last + 1] for first, last in pairwise(turns)]


def _moves_on(across: Floats, turns: list[int], pass_length: float) -> bool:
    centres = [across[first:last].mean() for first, last in zip(turns, turns[2:], strict=False)]
    sweep, width = np.ptp(centres), np.ptp(across)
    least = _LEAST_SWEEP if len(turns) - 1 > _FEW_PASSES else _LEAST_SWEEP_OF_FEW
    is_steady = sweep >= _LEAST_STEADINESS * np.abs(np.diff(centres)).sum()
    return bool(sweep >= least * width and (is_steady or width > _WIDE * pass_length))


def _reversals(levels: Floats, least: float) -> list[int]:
    """The places of the highs and lows, in turn, that are more than `least` apart."""
    values = levels.tolist()
    turns, low, high, direction = [], 0, 0, 0
    for at, value in enumerate(values):
        low, high = at if value < values[low] else low, at if value > values[high] else high
        if direction <= 0 and value - values[low] > least:
            turns.append(low)
            high, direction = at, 1
        elif direction >= 0 and values[high] - value > least:
            turns.append(high)
            low, direction = at, -1
    return [*turns, high if direction > 0 else low]


def resampled(stroke: Stroke, size: float) -> Points:
    """At even steps, fine enough for a scribble with that diagonal."""
    points = stroke.xy[:, 0] + 1j * stroke.xy[:, 1]
    steps = min(_STEPS_PER_DIAGONAL * np.abs(np.diff(points)).sum() / size, _MOST_STEPS)
    return at_shares(points, np.linspace(0, 1, int(steps) + 2))


def at_shares(path: Points, shares: Floats) -> Points:
    """The points at those shares of its length."""
    along = np.concatenate(([0], np.abs(np.diff(path)).cumsum()))
    points: Points = np.interp(shares * along[-1], along, path)
    return points


def levels_of(points: Points) -> Floats:
    """(directions, points): how far each lies in each direction of the compass."""
    return (points * _COMPASS).real


def breadth_of(points: Points) -> float:
    """Their width where it is least."""
    return float(np.ptp(levels_of(points), axis=1).min())
