"""Points, segments and hulls. A handful of points is quicker in a list than in an array."""

import cmath
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sketchd.features.arrays import TINY, Floats, Points, to_segments

_COMPASS = np.exp(-2j * np.pi * (np.arange(32) + 0.5) / 32)[:, None]  # off the axes, where ties are common


def unit(vector: complex) -> complex:
    return vector / abs(vector) if abs(vector) > TINY else 1


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def turn(before: complex, after: complex) -> float:
    """The angle between two vectors, from 0 to pi."""
    return abs(cmath.phase(after * before.conjugate()))


def turns(path: Sequence[complex]) -> list[float]:
    """At each vertex but the ends."""
    return [turn(*legs) for legs in pairwise(end - start for start, end in pairwise(path))]


def distances(points: Points, starts: Points, ends: Points) -> Floats:
    """(segments, points)"""
    return to_segments(points, starts[:, None], ends[:, None])


def offsets_from(start: complex, end: complex, points: Sequence[complex]) -> list[float]:
    """The distance of each of a few points from one segment."""
    length, back = abs(end - start), unit(end - start).conjugate()
    return [
        abs(at)
        if (at := (point - start) * back).real < 0
        else abs(at - length if at.real > length else at.imag)
        for point in points
    ]


def hull(points: Points) -> list[complex]:
    """The outermost points in 32 directions, clockwise on the page."""
    outermost: list[complex] = points[(points * _COMPASS).real.argmax(axis=1)].tolist()
    return list(dict.fromkeys(outermost))


def sides_of(corners: Sequence[complex]) -> list[complex]:
    return [end - start for start, end in pairwise([*corners, corners[0]])]


def area(corners: Sequence[complex]) -> float:
    return sum(cross(a, b) for a, b in pairwise([*corners, corners[0]])) / 2


def main_corners(ring: Sequence[complex], count: int) -> list[complex]:
    """So many corners of a convex polygon that keep most of its area."""
    corners = list(ring)
    while len(corners) < count:
        longest = max(range(len(corners)), key=lambda i: abs(corners[i] - corners[i - 1]))
        corners.insert(longest, (corners[longest] + corners[longest - 1]) / 2)

    def worth(i: int) -> float:
        return cross(corners[i] - corners[i - 1], corners[(i + 1) % len(corners)] - corners[i])

    worths = [worth(i) for i in range(len(corners))]
    while len(corners) > count:
        least = worths.index(min(worths))
        del corners[least], worths[least]
        for neighbour in least - 1, least % len(corners):
            worths[neighbour] = worth(neighbour)
    return corners
