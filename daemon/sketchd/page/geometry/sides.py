"""Straight sides: give each point to the nearest, fit a line to each, and cross the lines for corners.

That restores the corners which a hand rounds, leaves open or overshoots.
"""

import cmath
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Points
from sketchd.page.geometry.plane import cross, distances, dot, unit
from sketchd.page.geometry.snapping import levelled

_GUESS_WEIGHT = 0.01  # of a point's: the guessed side decides only where there is no ink
_TIE = 1e-5  # a point at a corner is on both sides, whatever the rounding
_MOST_CORNER_SHIFT = 0.2  # nearly parallel lines cross far from anything drawn


class Side(NamedTuple):
    """`spread` is the sum of its points' squared complex offsets, whose angle is twice the best line's."""

    middle: complex
    spread: complex

    @property
    def direction(self) -> complex:
        """One way or the other."""
        return unit(cmath.sqrt(self.spread))

    def level(self) -> "Side":
        return Side(self.middle, levelled(self.direction) ** 2)

    def foot(self, point: complex) -> complex:
        """The nearest point on its line."""
        direction = self.direction
        return self.middle + dot(point - self.middle, direction) * direction


def fit_sides(points: Points, path: Sequence[complex]) -> list[Side]:
    """One for each leg of a guessed path."""
    return fit_bars(points, path[:-1], path[1:])


def fit_bars(points: Points, starts: Sequence[complex], ends: Sequence[complex]) -> list[Side]:
    """One for each guessed segment."""
    gaps = distances(points, np.array(starts), np.array(ends))
    is_nearest = gaps <= gaps.min(axis=0) + _TIE
    sums = is_nearest @ np.array((np.ones(len(points)), points, points * points)).T
    sides = []
    for (count, total, squares), start, end in zip(sums.tolist(), starts, ends, strict=True):
        total += _GUESS_WEIGHT * (start + end)
        middle = total / (count + 2 * _GUESS_WEIGHT)
        sides.append(Side(middle, squares + _GUESS_WEIGHT * (start * start + end * end) - total * middle))
    return sides


def crossing(before: Side, after: Side, guess: complex) -> complex:
    arriving, leaving = before.direction, after.direction
    if abs(sine := cross(arriving, leaving)) > 1e-6:
        corner = before.middle + arriving * cross(after.middle - before.middle, leaving) / sine
        if abs(corner - guess) < _MOST_CORNER_SHIFT:
            return corner
    return guess


def closed_corners(sides: Sequence[Side], guesses: Sequence[complex]) -> list[complex]:
    return [crossing(sides[i - 1], sides[i], guess) for i, guess in enumerate(guesses)]


def fit_open(points: Points, path: Sequence[complex], snap: bool) -> list[complex]:
    """The vertices of a path with two ends, from a guess at them."""
    sides = [side.level() if snap else side for side in fit_sides(points, path)]
    inner = [crossing(sides[i - 1], sides[i], path[i]) for i in range(1, len(sides))]
    return [sides[0].foot(path[0]), *inner, sides[-1].foot(path[-1])]
