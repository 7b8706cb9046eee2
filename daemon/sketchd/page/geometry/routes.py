"""Follow an open shape from one end to the other, through its strokes in whatever order they came."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, pairwise

import numpy as np

from sketchd.page.geometry.plane import distances, offsets_from, turn
from sketchd.page.geometry.sampling import Sample

Leg = list[complex]  # the points of a nearly straight part of a stroke
Continuation = Callable[[list[Leg], Leg, list[Leg]], bool]  # of the route so far, a next leg and the others

WOBBLE = 0.045  # the most that a hand strays from a leg that it means to be straight
_STRAIGHT = 0.014  # the most that a leg's points stray from its chord
_STRAIGHT_SLOPE = 0.3  # and the most for a short one, as a share of its length
_RETRACE_GAP = 0.04  # a leg this close to a longer one goes over it again,
_RETRACE_SLOPE = 0.2  # if that is also little for its own length
_LONGEST_HOOK = 0.2
_HOOK_TURN = math.radians(105)
_SETTING_OFF = math.radians(15)  # the leg after a hook keeps this close to the way ahead
_MOST_GAP = 0.2  # between one stroke of a route and the next
_MOST_TRIES = 10  # ends of legs, nearest first
_CROWD_RADIUS = 0.05
_FIRST_POINT_FAVOUR = 0.9  # where both ends are alike, the route runs as it was drawn


def follow(legs: list[Leg], start: complex, goes_on: Continuation) -> tuple[list[Leg], list[Leg]]:
    """The route from the leg that ends nearest to `start`; and the legs left over."""
    first, rest = next(_nearest(legs, start))
    return extend([first], rest, goes_on)


def extend(route: list[Leg], rest: list[Leg], goes_on: Continuation) -> tuple[list[Leg], list[Leg]]:
    """Lengthen a route, always by the nearest leg that `goes_on`."""
    while step := next((step for step in _nearest(rest, route[-1][-1]) if goes_on(route, *step)), None):
        route, rest = [*route, step[0]], step[1]
    return route, rest


def whole_route(ink: Sample) -> list[Leg]:
    """Through all the ink but for stray scraps."""
    legs, _ = legs_of(ink)
    return follow(legs, loneliest_end(legs), _is_near)[0]


def open_route(ink: Sample) -> list[Leg]:
    """The whole route but for a hook, from the end nearer to where the pen first landed."""
    route = whole_route(ink)
    route = route[hook_legs(route, _LONGEST_HOOK) :]
    return route if ink.as_drawn(route[0][0], route[-1][-1])[0] == route[0][0] else reverse(route)


def reverse(route: list[Leg]) -> list[Leg]:
    return [leg[::-1] for leg in route[::-1]]


def hook_legs(route: list[Leg], longest: float) -> int:
    """How many legs are a hook: a pen often lands a little way along, and goes back before it sets off."""
    for first, leg in enumerate(route[1:], 1):
        hook = leg[0] - route[0][0]
        if abs(hook) > longest:
            break
        onward = next((way for later in route[first:] if abs(way := later[-1] - leg[0]) > 2 * abs(hook)), 0j)
        if onward and turn(hook, onward) > _HOOK_TURN and turn(onward, leg[-1] - leg[0]) < _SETTING_OFF:
            return first
    return 0


def length(leg: Leg) -> float:
    return abs(leg[-1] - leg[0])


def joints(route: Sequence[Leg]) -> list[complex]:
    return [route[0][0], *((before[-1] + after[0]) / 2 for before, after in pairwise(route)), route[-1][-1]]


def corners_of(path: Sequence[complex], ink: Sample) -> list[complex]:
    """Its ends and corners. In narrow ink, such as a long zigzag, a corner may stand out by very little."""
    return simplified(path, min(WOBBLE, max(ink.breadth, WOBBLE) / 2))


def simplified(path: Sequence[complex], tolerance: float) -> list[complex]:
    """Drop vertices, the least telling first, while all that are dropped stay this close to what is left."""
    kept = list(range(len(path)))

    def loss(place: int) -> float:
        before, after = kept[place - 1], kept[place + 1]
        return max(offsets_from(path[before], path[after], path[before + 1 : after]))

    losses = [math.inf, *map(loss, range(1, len(path) - 1)), math.inf]
    while (least := min(losses)) < tolerance:
        place = losses.index(least)
        del kept[place], losses[place]
        for neighbour in place - 1, place:
            if 0 < neighbour < len(kept) - 1:
                losses[neighbour] = loss(neighbour)
    return [path[index] for index in kept]


def legs_of(ink: Sample) -> tuple[list[Leg], list[Leg]]:
    """In the order of drawing: the main legs, and those that retrace one."""
    legs = [leg for stroke in ink.strokes for leg in _split(stroke.tolist())]
    if len(legs) == 1:
        return legs, []
    ends = np.array([leg[0] for leg in legs] + [leg[-1] for leg in legs])
    starts, stops = ends.reshape(2, -1)
    lengths = np.abs(stops - starts)
    gaps = distances(ends, starts, stops).reshape(len(legs), 2, -1).max(axis=1)  # (under, over)
    rank = lengths.argsort(stable=True).argsort(stable=True)
    retraces = (gaps < np.minimum(_RETRACE_SLOPE * lengths, _RETRACE_GAP)) & (rank[:, None] > rank)
    is_retrace = retraces.any(axis=0)
    return list(compress(legs, (~is_retrace).tolist())), list(compress(legs, is_retrace.tolist()))


def loneliest_end(legs: Sequence[Leg]) -> complex:
    """The end of a leg with the least ink around it: not a joint, nor part of an arrow's head."""
    ends = np.array([end for leg in legs for end in (leg[0], leg[-1])])
    starts, stops = ends[::2], ends[1::2]
    lengths, reach = np.abs(stops - starts), np.abs(ends[:, None] - ends) + _CROWD_RADIUS
    around = reach[:, ::2] + reach[:, 1::2]
    crowding = np.log((around + lengths) / (around - lengths)).sum(axis=1)  # the integral of 1 / distance
    crowding[0] *= _FIRST_POINT_FAVOUR
    end: complex = ends.item(crowding.argmin())
    return end


def _nearest(legs: list[Leg], here: complex) -> Iterator[tuple[Leg, list[Leg]]]:
    """The legs that end near here, nearest first, each turned to lead away and given with the others."""
    gaps = [abs(end - here) for leg in legs for end in (leg[0], leg[-1])]
    for end in sorted(range(len(gaps)), key=gaps.__getitem__)[:_MOST_TRIES]:
        index, is_reversed = divmod(end, 2)
        yield legs[index][:: -1 if is_reversed else 1], legs[:index] + legs[index + 1 :]


def _is_near(route: list[Leg], leg: Leg, others: list[Leg]) -> bool:
    """A short leg is worth only a short jump."""
    return abs(leg[0] - route[-1][-1]) < min(_MOST_GAP, WOBBLE + 2 * length(leg))


def _split(points: list[complex]) -> list[Leg]:
    """Douglas and Peucker's method."""
    if len(points) <= 2:
        return [points]
    offsets = offsets_from(points[0], points[-1], points)
    if (furthest := max(offsets)) <= min(_STRAIGHT, _STRAIGHT_SLOPE * length(points)):
        return [points]
    corner = offsets.index(furthest)
    return _split(points[: corner + 1]) + _split(points[corner:])
