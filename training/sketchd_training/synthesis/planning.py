"""How people divide an outline into strokes: where they start, which way they go and when they lift."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import (
    Outline,
    bounds,
    closed,
    corners,
    distances,
    either_way,
    spread_between,
    without_repeats,
)

_USUAL_START_SHARE = 0.45  # of loops start at the top left
_EXACT_SHARE = 0.15  # of loops end just where they began


def plan(outline: Outline, rng: Generator, lifts: float) -> Outline:
    """The strokes, in drawing order. `lifts` is the chance that a path is not drawn in one go."""
    order = rng.permutation(len(outline)) if rng.random() < 0.5 else range(len(outline))
    return [stroke for index in order for stroke in _plan_path(outline[index], rng, lifts)]


def broken(path: Points, rng: Generator) -> Outline:
    """In pieces that keep its order and direction. The pen lifts at corners, if there are any."""
    places = corners(path)
    if not len(places):
        places = (
            1 + np.unique(rng.integers(len(path) - 2, size=rng.choice([1, 1, 2])))
            if len(path) > 2
            else places
        )
    share = rng.uniform(0.25, 1.3) * min(1, 4 / max(len(places), 1))
    cuts = [0, *places[rng.random(len(places)) < share], len(path) - 1]
    return [path[start : end + 1] for start, end in pairwise(cuts)]


def _plan_path(path: Points, rng: Generator, lifts: float) -> Outline:
    path = either_way(without_repeats(path), rng)
    is_loop = len(path) > 3 and abs(path[0] - path[-1]) < 1e-6 * distances(path)[-1]
    if is_loop:
        path = _restarted(path, rng)
    if rng.random() >= lifts:
        return [_roughly_closed(path, rng) if is_loop and rng.random() > _EXACT_SHARE else path]
    return shuffled(broken(path, rng), rng)


def shuffled(strokes: Outline, rng: Generator) -> Outline:
    """Right-handed people mostly pull strokes down and to the right, from the top left."""
    if rng.random() < 0.5:
        strokes = [each if _lateness(each[0]) < _lateness(each[-1]) else each[::-1] for each in strokes]
        size = abs(bounds(strokes)[1])
        return sorted(strokes, key=lambda each: _lateness(each.mean()) + rng.normal(0, 0.25 * size))
    if rng.random() < 0.4:
        return strokes
    return [either_way(strokes[index], rng) for index in rng.permutation(len(strokes))]


def _lateness(point: complex) -> float:
    return point.real * 0.6 + point.imag


def _restarted(loop: Points, rng: Generator) -> Points:
    """From another corner, or anywhere on a smooth loop, or now and then halfway along a side."""
    ring = loop[:-1]
    places = corners(np.concatenate((ring[-1:], loop))) - 1
    places = places if len(places) else np.arange(len(ring))
    if rng.random() < _USUAL_START_SHARE:
        start = places[(ring[places] * np.exp(-1j * rng.normal(1.2, 0.5))).real.argmin()]
    else:
        start = rng.choice(places)
    ring = np.roll(ring, -start)
    if rng.random() < 0.07:
        ring = np.concatenate(([ring[0] + (ring[-1] - ring[0]) * rng.uniform(0.1, 0.7)], ring))
    return closed(ring)


def _roughly_closed(loop: Points, rng: Generator) -> Points:
    """The pen stops short or runs on, and comes back a little inside or outside where it began."""
    along = distances(loop)
    is_smooth = not len(corners(loop))
    runs_on = rng.random() < (0.6 if is_smooth else 0.2)
    extra = rng.uniform(0, 0.25 if is_smooth else 0.12) if runs_on else -abs(rng.normal(0, 0.025))
    twice, along = (
        np.concatenate((loop, loop[1:])),
        np.concatenate((along, along[-1] + along[1:])) / along[-1],
    )
    kept = np.append(along[along < 1 + extra], 1 + extra)
    path: Points = np.interp(kept, along, twice)
    centre, extent = bounds([loop])
    drift = rng.normal(0, 0.07 if is_smooth else 0.04) * (kept - 0.5)
    if is_smooth and rng.random() < 0.3:  # it curls in at the start or the end
        drift -= rng.uniform(0, 0.6) * np.exp(
            -(kept if rng.random() < 0.6 else kept[-1] - kept) / spread_between(rng, 0.015, 0.1)
        )
    outward = (path - centre) / (np.abs(path - centre) + 1e-9 * abs(extent))
    drifted: Points = path + outward * drift * min(extent.real, extent.imag) / 2
    return drifted
