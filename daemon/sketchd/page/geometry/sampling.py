"""Ink as evenly spaced points, so that a fit costs the same at any pen's rate and speed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchd.features.arrays import TINY, Floats, Points
from sketchd.page.geometry.plane import hull

_STEPS = 64  # in all
_LEAST_STEPS = 4  # in a stroke, so that a small arrowhead keeps its form
_LEAST_SHARE = 0.002  # of all the ink; a shorter stroke is a dot


@dataclass(frozen=True)
class Sample:
    """A point `p` here is `origin + size * p` on the page."""

    strokes: list[Points]
    points: Points  # of all the strokes
    origin: complex
    size: float

    @cached_property
    def hull(self) -> list[complex]:
        return hull(self.points)

    def as_drawn(self, one: complex, other: complex) -> tuple[complex, complex]:
        """Two ends, with that nearer to where the pen first landed first."""
        first = self.points.item(0)
        return (one, other) if abs(one - first) <= abs(other - first) else (other, one)


def sample(ink: Sequence[Floats]) -> Sample | None:
    """`ink` has a (points, 2) array for each stroke. Dots are left out, and nothing but dots gives None."""
    paths = [np.ascontiguousarray(xy, dtype=np.float64).view(np.complex128)[:, 0] for xy in ink]
    travels = [np.concatenate(((0,), np.abs(path[1:] - path[:-1]).cumsum())) for path in paths]
    total = sum(travel.item(-1) for travel in travels)
    strokes = []
    for path, travel in zip(paths, travels, strict=True):
        if (length := travel.item(-1)) > max(TINY, _LEAST_SHARE * total):
            steps = max(round(_STEPS * length / total), _LEAST_STEPS)
            strokes.append(np.interp(np.arange(steps + 1) * (length / steps), travel, path))
    if not strokes:
        return None
    points = np.concatenate(strokes)
    low = complex(points.real.min(), points.imag.min())
    extent = complex(points.real.max(), points.imag.max()) - low
    origin, size = low + extent / 2, abs(extent)
    if size < TINY:
        return None
    return Sample([(stroke - origin) / size for stroke in strokes], (points - origin) / size, origin, size)
