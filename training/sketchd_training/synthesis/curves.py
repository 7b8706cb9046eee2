"""Curves as arrays of complex points, which makes turning, scaling and moving them plain arithmetic."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sketchd.features.arrays import Floats, Indices, Points
from sketchd.ink.drawing import Stroke

Outline = list[Points]  # ideal polylines; a closed one ends where it began

_CORNER_TURN = 0.5  # radians


def curve_of(stroke: Stroke) -> Points:
    return stroke.xy.astype(np.float64, order="C").view(np.complex128)[:, 0]


def stroke_of(curve: Points, t_ms: NDArray[np.float64] | None = None) -> Stroke:
    return Stroke(curve.astype(np.complex128).view(np.float64).reshape(-1, 2), t_ms)


def bounds(curves: Sequence[Points]) -> tuple[complex, complex]:
    """The centre of the bounding box, and its width + i height."""
    points = np.concatenate(curves)
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, high - low


def sized(curves: Outline, diagonal: float) -> Outline:
    """Centred on 0, with a bounding box of this diagonal."""
    centre, extent = bounds(curves)
    scale = complex(diagonal / (abs(extent) or 1))
    return [(curve - centre) * scale for curve in curves]


def moved(curves: Outline, by: complex) -> Outline:
    return [curve + by for curve in curves]


def ink_per_diagonal(curves: Outline) -> float:
    """The length of ink against the size: 1 for a line, 2.2 for a circle, and more for a scribble."""
    return float(sum(distances(curve)[-1] for curve in curves) / abs(bounds(curves)[1]))


def distances(curve: Points) -> Floats:
    """From the start to each point, along the curve."""
    return np.concatenate(([0], np.abs(np.diff(curve)).cumsum()))


def evenly(curve: Points, count: int) -> Points:
    along = distances(curve)
    points: Points = np.interp(np.linspace(0, along[-1], count), along, curve)
    return points


def scatter(rng: Generator, spread: float) -> complex:
    return complex(rng.normal(0, spread), rng.normal(0, spread))


def waves(rng: Generator, count: int, cycles: float) -> Floats:
    """Smooth noise with a deviation of about 1, which swings about `cycles` times in `count` samples."""
    speeds, starts = rng.uniform(0.3, 1.7, (4, 1)), rng.uniform(0, 7, (4, 1))
    phases = speeds * np.linspace(0, 2 * np.pi * cycles, count) + starts
    noise: Floats = np.sin(phases).sum(axis=0) / 2**0.5
    return noise


def spread_between(rng: Generator, least: float, most: float) -> float:
    """A size or ratio, as likely to be doubled as halved."""
    return float(least * (most / least) ** rng.random())


def any_heading(rng: Generator, square_share: float = 0.0) -> complex:
    """A unit step, which for `square_share` of calls is nearly level or upright."""
    square = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.06)
    return complex(np.exp(1j * (square if rng.random() < square_share else rng.uniform(0, 2 * np.pi))))


def either_way(curve: Points, rng: Generator) -> Points:
    return curve[::-1] if rng.random() < 0.5 else curve


def stretched(curve: Points, aspect: float) -> Points:
    wider: Points = curve.real * aspect + 1j * curve.imag
    return wider


def bow(start: complex, end: complex, depth: float) -> Points:
    """A parabola whose middle lies `depth` chords to the right of the chord."""
    along = np.linspace(0, 1, 16)
    return start + (end - start) * (along + 4j * depth * along * (1 - along))


def circular(start: float, sweep: float) -> Points:
    """Part of the unit circle, in radians."""
    points: Points = np.exp(1j * (start + np.linspace(0, sweep, int(abs(sweep) * 8) + 4)))
    return points


def closed(curve: Points) -> Points:
    return np.append(curve, curve[0])


def without_repeats(curve: Points) -> Points:
    steps = np.abs(np.diff(curve))
    kept: Points = curve[np.concatenate(([True], steps > 1e-9 * steps.sum()))]
    return kept


def turns(curve: Points) -> Floats:
    """How sharply it turns at each inner point, in radians."""
    steps = np.diff(curve)
    angles: Floats = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    return angles


def corners(curve: Points) -> Indices:
    return 1 + np.flatnonzero(turns(curve) > _CORNER_TURN)
