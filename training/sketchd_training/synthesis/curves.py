"""Curves as arrays of complex points, which makes turning, scaling and moving them plain arithmetic."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sketchd.features.arrays import Floats, Points
from sketchd.ink.drawing import Stroke


def curve_of(stroke: Stroke) -> Points:
    return stroke.xy[:, 0] + 1j * stroke.xy[:, 1]


def stroke_of(curve: Points, t_ms: NDArray[np.float64] | None = None) -> Stroke:
    return Stroke(np.column_stack((curve.real, curve.imag)), t_ms)


def bounds(curves: Sequence[Points]) -> tuple[complex, complex]:
    """The centre of the bounding box, and its width + i height."""
    points = np.concatenate(curves)
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, high - low


def evenly(curve: Points, count: int) -> Points:
    along = np.concatenate(([0], np.abs(np.diff(curve)).cumsum()))
    points: Points = np.interp(np.linspace(0, along[-1], count), along, curve)
    return points


def scatter(rng: Generator, spread: float) -> complex:
    return complex(*rng.normal(0, spread, 2))


def waves(rng: Generator, count: int, cycles: float) -> Floats:
    """Smooth noise with a deviation of about 1, which swings about `cycles` times in `count` samples."""
    phases = np.outer(np.linspace(0, 2 * np.pi * cycles, count), rng.uniform(0.3, 1.7, 4)) + rng.uniform(
        0, 7, 4
    )
    noise: Floats = np.sin(phases).sum(axis=1) / np.sqrt(2)
    return noise
