"""Ink as evenly spaced points, so that a fit costs the same at any pen's rate and speed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchd.features.arrays import TINY, Floats, Points
from sketchd.page.geometry.frame import Frame
from sketchd.page.geometry.plane import hull

_STEPS = 64  # in all
_FINE_STEPS = 80  # along the length of a diagonal,
_MOST_STEPS = 320  # up to so many in all
_LEAST_STEPS = 4  # in a stroke, so that a small arrowhead keeps its form
_LEAST_SHARE = 0.002  # of all the ink; a shorter stroke is a dot

# A pen is at rest where it travels many times as far as it strays.
_LEAST_WINDING = 8  # an arrowhead with both barbs retraced reaches about 5
_REST_RADIUS = 0.05  # of the diagonal of all the ink
_REST_SHARE = 0.4  # of the stroke's own reach, so that a small scribble is not all rest


@dataclass(frozen=True)
class Sample:
    """A point `p` here is `origin + size * p` on the page."""

    strokes: list[Points]
    lengths: list[float]  # along each stroke
    points: Points  # of all the strokes
    dots: list[complex]  # which are not among the strokes
    origin: complex
    size: float

    @cached_property
    def hull(self) -> list[complex]:
        return hull(self.points)

    @cached_property
    def breadth(self) -> float:
        """The shorter side of its smallest box, at any angle."""
        box = Frame.around(self.hull)
        return 2 * min(box.half_width, box.half_height)

    def as_drawn(self, one: complex, other: complex) -> tuple[complex, complex]:
        """Two ends, with that nearer to where the pen first landed first."""
        first = self.points.item(0)
        return (one, other) if abs(one - first) <= abs(other - first) else (other, one)


def sample(ink: Sequence[Floats], *, is_fine: bool = False) -> Sample | None:
    """`ink` has a (points, 2) array for each stroke. Nothing but dots gives None.

    A fine sample keeps the small turns of a long route, such as a head drawn in one stroke with its shaft.
    """
    paths = [np.ascontiguousarray(xy, dtype=np.float64).view(np.complex128)[:, 0] for xy in ink]
    if not paths or (size := extent(np.concatenate(paths))[1]) < TINY:
        return None
    travelled = [_until_rest(path, size) for path in paths]
    total = sum(travel.item(-1) for _, travel in travelled)
    all_steps = min(_FINE_STEPS * total / size, _MOST_STEPS) if is_fine else _STEPS
    strokes, lengths, dots = [], [], []
    for path, travel in travelled:
        if (length := travel.item(-1)) > max(TINY, _LEAST_SHARE * total):
            steps = max(round(all_steps * length / total), _LEAST_STEPS)
            strokes.append(np.interp(np.arange(steps + 1) * (length / steps), travel, path))
            lengths.append(length)
        else:
            dots.append(path.item(0))
    if not strokes:
        return None
    points = np.concatenate(strokes)
    origin, size = extent(points)
    if size < TINY:
        return None
    return Sample(
        [(stroke - origin) / size for stroke in strokes],
        [length / size for length in lengths],
        (points - origin) / size,
        [(dot - origin) / size for dot in dots],
        origin,
        size,
    )


def extent(points: Points) -> tuple[complex, float]:
    """The centre and diagonal of their box."""
    x, y = points.real, points.imag
    low, high = complex(x.min(), y.min()), complex(x.max(), y.max())
    return (low + high) / 2, abs(high - low)


def _until_rest(path: Points, size: float) -> tuple[Points, Floats]:
    """A stroke less the trembling of a pen held still at its end, and the distance along it to each point."""
    travel = np.zeros(len(path))
    np.abs(path[1:] - path[:-1]).cumsum(out=travel[1:])
    # Going back from the last point: how far the pen has strayed from it, and how far it has travelled.
    strayed = np.maximum.accumulate(np.abs(path[::-1] - path[-1]))
    near = int(strayed.searchsorted(min(_REST_RADIUS * size, _REST_SHARE * strayed.item(-1))))
    if near > _LEAST_WINDING:
        winding = (travel[-1] - travel[::-1][:near]) / (strayed[:near] + TINY)
        if winding.item(resting := int(winding.argmax())) > _LEAST_WINDING:
            kept = len(path) - resting
            return path[:kept], travel[:kept]
    return path, travel
