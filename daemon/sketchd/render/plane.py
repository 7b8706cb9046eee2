"""Boxes and polylines. A point is the complex number x + iy, and a direction is one of length 1."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]

_TINY = 1e-12  # keeps a segment of no length from dividing by zero


class Box(NamedTuple):
    """An upright rectangle, by its top left and bottom right corners."""

    low: complex
    high: complex

    @classmethod
    def around(cls, points: Iterable[complex]) -> Self:
        xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
        return cls(complex(min(xs), min(ys)), complex(max(xs), max(ys)))

    @classmethod
    def around_lines(cls, lines: Sequence[Points]) -> Self:
        points = np.concatenate(lines)
        xs, ys = points.real, points.imag
        return cls(complex(xs.min(), ys.min()), complex(xs.max(), ys.max()))

    @property
    def centre(self) -> complex:
        return (self.low + self.high) / 2

    @property
    def size(self) -> complex:
        return self.high - self.low

    def moved(self, shift: complex) -> "Box":
        return Box(self.low + shift, self.high + shift)

    def padded(self, margin: float) -> "Box":
        return Box(self.low - margin * (1 + 1j), self.high + margin * (1 + 1j))

    def gaps(self, other: "Box") -> complex:
        """Across and down. Both are negative if the boxes overlap."""
        before, after = self.low - other.high, other.low - self.high
        return complex(max(before.real, after.real), max(before.imag, after.imag))

    def holds(self, other: "Box") -> bool:
        before, after = other.low - self.low, self.high - other.high
        return min(before.real, before.imag, after.real, after.imag) >= 0


class Foot(NamedTuple):
    """The place on a polyline that is nearest to some point."""

    gap: float
    point: complex
    leg: int  # it lies between this vertex and the next


def heading(start: complex, end: complex) -> complex:
    return (end - start) / abs(end - start) if abs(end - start) > _TINY else 1


def stretched(point: complex, factors: complex) -> complex:
    """With x and y each multiplied by its own factor."""
    return complex(point.real * factors.real, point.imag * factors.imag)


def length(line: Sequence[complex]) -> float:
    return sum(abs(end - start) for start, end in pairwise(line))


def foot_on(line: Sequence[complex], point: complex) -> Foot:
    """For a polyline of a few vertices, which is quicker in a list than in an array."""
    best = Foot(abs(point - line[0]), line[0], 0)
    for leg, (start, end) in enumerate(pairwise(line)):
        share = ((point - start) / (end - start)).real if end != start else 0
        foot = start + min(max(share, 0), 1) * (end - start)
        if abs(point - foot) < best.gap:
            best = Foot(abs(point - foot), foot, leg)
    return best


def nearest_on(lines: Sequence[Points], point: complex) -> complex:
    feet = _feet(*_segments(lines), point)
    return complex(feet[np.abs(feet - point).argmin()])


def first_hit(lines: Sequence[Points], origin: complex, direction: complex) -> complex | None:
    """Where a ray first meets the polylines."""
    starts, ends = ((side - origin) / direction for side in _segments(lines))
    # The margin lets a ray meet a corner that it aims at, whichever way that was rounded.
    is_met = (starts.imag * ends.imag <= 1e-6) & (np.abs(starts.imag - ends.imag) > 1e-6)
    starts, ends = starts[is_met], ends[is_met]
    reach = (starts + (ends - starts) * (starts.imag / (starts.imag - ends.imag)).clip(0, 1)).real
    ahead = reach[reach > 0]
    return origin + float(ahead.min()) * direction if len(ahead) else None


def surrounds(line: Points, point: complex) -> bool:
    """Whether the polyline is closed, and winds round the point."""
    spokes = line - point
    return bool(line[0] == line[-1] and abs(np.angle(spokes[1:] * spokes[:-1].conj()).sum()) > np.pi)


def evenly(line: Points, legs: int) -> Points:
    """The polyline again, with vertices at equal steps along it."""
    travel = np.append(0, np.abs(np.diff(line)).cumsum())
    points: Points = np.interp(np.linspace(0, travel[-1], legs + 1), travel, line)
    return points


def simplified(line: Points, tolerance: float) -> list[complex]:
    """The vertices that keep it within the tolerance, by Douglas and Peucker's method."""
    kept, spans = {0, len(line) - 1}, [(0, len(line) - 1)]
    while spans:
        first, last = spans.pop()
        between = line[first + 1 : last]
        if len(between):
            gaps = np.abs(between - _feet(line[first], line[last], between))
            if gaps.max() > tolerance:
                kept.add(furthest := first + 1 + int(gaps.argmax()))
                spans += (first, furthest), (furthest, last)
    vertices: list[complex] = line[sorted(kept)].tolist()
    return vertices


def thinned(line: Points, step: float) -> Points:
    """Its ends, and about one of its points for each step along it. Pens report far more than shows."""
    steps = np.abs(np.diff(line)).cumsum() // step
    is_kept = np.ones(len(line), dtype=bool)
    is_kept[1:-1] = np.diff(steps, prepend=0)[:-1] > 0
    return line[is_kept]


def smooth_pieces(line: Sequence[complex]) -> list[tuple[complex, complex, complex]]:
    """The Catmull-Rom spline through the vertices, as cubic Bézier pieces from the first."""
    padded = [2 * line[0] - line[1], *line, 2 * line[-1] - line[-2]]
    pulls = [(after - before) / 6 for before, after in zip(padded, padded[2:], strict=False)]
    return [(line[i] + pulls[i], line[i + 1] - pulls[i + 1], line[i + 1]) for i in range(len(line) - 1)]


def along_bezier(start: complex, leaving: complex, arriving: complex, end: complex) -> list[complex]:
    """Points on a cubic Bézier piece, after its start."""
    shares = (step / 8 for step in range(1, 9))
    return [
        (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * leaving + t * arriving) + t**3 * end
        for t in shares
    ]


def _segments(lines: Sequence[Points]) -> tuple[Points, Points]:
    """Their starts and their ends. A dot is a segment of no length."""
    starts = [line[:-1] if len(line) > 1 else line for line in lines]
    ends = [line[1:] if len(line) > 1 else line for line in lines]
    return np.concatenate(starts), np.concatenate(ends)


def _feet(starts: Points, ends: Points, points: Points | complex) -> Points:
    spans = ends - starts
    shares = ((points - starts) * spans.conj()).real / (np.abs(spans) ** 2 + _TINY)
    feet: Points = starts + spans * shares.clip(0, 1)
    return feet
