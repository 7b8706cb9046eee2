"""Tell which connectors were meant to be straight, or to have level and upright legs, and make them so."""

import math
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from sketchd.render.diagram import Connector
from sketchd.render.plane import foot_on, heading, length, simplified

_JOINED_SLOPE = math.sin(math.radians(15))  # of a leg that was meant to be level, between shapes
_ELBOW_SLOPE = math.sin(math.radians(22))  # likewise, where a right angle shows what was meant
_FREE_SLOPE = math.sin(math.radians(7))  # a line that joins nothing may be a graph's, whose slope matters
_DRIFT = 7  # pixels by which a leg may stray, however short it is
_MOST_DRIFT = 0.45  # of a leg's length
_LEAST_SQUARE = 0.7  # of a route's length. The rest may be rounded corners
_HOOK = 12  # pixels, for a leg at which the pen only landed or lifted
_HOOK_SHARE = 0.4  # and its share of the longest leg
_CORNER = math.radians(35)  # a lesser turn is part of a curve
_WOBBLE = 0.05  # of a connector's length
_BOW = 0.08  # likewise


class _Run(NamedTuple):
    """Legs that follow one another, and are nearest to the same axis."""

    axis: complex  # 1, i, -1 or -i
    legs: list[tuple[complex, complex]]

    @property
    def span(self) -> complex:
        """Along the axis, and across it."""
        return (self.legs[-1][1] - self.legs[0][0]) / self.axis

    def onto(self, point: complex) -> complex:
        """The nearest point on the level or upright line that most of it is near."""
        places = sorted((((start + end) / 2 / self.axis).imag, abs(end - start)) for start, end in self.legs)
        weights = np.cumsum([weight for _, weight in places])
        median = places[int(weights.searchsorted(weights[-1] / 2))][0]
        return complex((point / self.axis).real, median) * self.axis


def straighten(connector: Connector, *, is_joined: bool) -> None:
    """One that `is_joined` only leads from one thing to another, so its exact course means nothing."""
    if connector.symbol.label in ("arc", "curve"):  # that is what they were recognised as
        return
    route = connector.route
    corners = simplified(np.array(route), min(_WOBBLE * length(route), _DRIFT))
    if connector.is_curved and _is_bowed(route):
        return
    if square := _squared(route, is_joined) or _squared(corners, is_joined):
        connector.route, connector.is_curved = square, False
    elif len(corners) == 2 or not (connector.is_curved or _is_rounded(corners)):
        connector.route, connector.is_curved = _with_level_legs(corners), False


def _is_bowed(route: list[complex]) -> bool:
    """Whether it is one shallow arch, which is too high to be a careless straight line."""
    height = max(foot_on((route[0], route[-1]), point).gap for point in route)
    return len(_runs(list(pairwise(route)))) == 1 and height > max(_BOW * length(route), _DRIFT)


def _is_rounded(corners: list[complex]) -> bool:
    """A curve that has a sharp corner too comes as a polyline, which must keep its many vertices."""
    legs = np.diff(corners)
    return bool((np.abs(np.angle(legs[1:] * legs[:-1].conj())) < _CORNER).any())


def _nearest_axis(leg: tuple[complex, complex]) -> complex:
    span = leg[1] - leg[0]
    if abs(span.real) >= abs(span.imag):
        return complex(math.copysign(1, span.real), 0)
    return complex(0, math.copysign(1, span.imag))


def _runs(legs: list[tuple[complex, complex]]) -> list[_Run]:
    return [_Run(axis, list(run)) for axis, run in groupby(legs, _nearest_axis)]


def _squared(route: list[complex], is_joined: bool) -> list[complex] | None:
    runs = _runs(list(pairwise(route)))
    if is_joined:
        hook = min(_HOOK, _HOOK_SHARE * max(run.span.real for run in runs))
        runs = _runs([leg for run in runs if run.span.real >= hook for leg in run.legs])
    slope = _FREE_SLOPE if not is_joined else _ELBOW_SLOPE if len(runs) > 1 else _JOINED_SLOPE
    square = total = 0.0
    for run in runs:
        if abs(run.span.imag) > _MOST_DRIFT * run.span.real:
            return None
        is_short = is_joined and abs(run.span.imag) < _DRIFT and run.span.real < 3 * _HOOK
        for start, end in run.legs:
            total += abs(end - start)
            square += abs(end - start) * (is_short or abs((heading(start, end) / run.axis).imag) <= slope)
    if square < _LEAST_SQUARE * total or any(one.axis == -other.axis for one, other in pairwise(runs)):
        return None
    corners = [after.onto(before.onto(0)) for before, after in pairwise(runs)]
    return [runs[0].onto(route[0]), *corners, runs[-1].onto(route[-1])]


def _with_level_legs(route: list[complex]) -> list[complex]:
    """For a route that has slanting legs too."""
    route = list(route)
    for index in range(len(route) - 1):
        leg = route[index], route[index + 1]
        if abs((heading(*leg) / (axis := _nearest_axis(leg))).imag) <= _FREE_SLOPE:
            route[index : index + 2] = map(_Run(axis, [leg]).onto, leg)
    return route
