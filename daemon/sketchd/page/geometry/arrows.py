"""Arrows: a shaft that is straight, bent or curved, with a head at one end or at both."""

import math
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from sketchd.page.geometry.figure import Bend, Contour, Figure
from sketchd.page.geometry.heads import Head
from sketchd.page.geometry.plane import offsets_from, turn, turns, unit
from sketchd.page.geometry.routes import (
    WOBBLE,
    Leg,
    extend,
    follow,
    hook_legs,
    joints,
    legs_of,
    length,
    loneliest_end,
    reverse,
    simplified,
)
from sketchd.page.geometry.sampling import Sample
from sketchd.page.geometry.sides import fit_open

_CORNER = math.radians(55)  # a lesser turn is part of a curve
_DOUBLING_BACK = math.radians(120)
_MOST_JUMP = 0.3  # to the shaft's next stroke, as a share of that leg's length
_HEAD_CLEARANCE = 0.3  # a leg is shaft if there are only scraps this near its start, likewise
_LEAST_SHAFT = 0.7  # of a barb's length
_HOOK = 0.08  # a route this short may be only the pen landing
_LONGEST_BARB = 0.4
_SCRAP = 0.15  # how far from a joint an overshoot may begin
_LEAST_SECOND_HEAD = 0.4  # of the size of the first
_MOST_HEAD_LEGS = 4  # that a route may have run on into a head

_LONG_LEG = 0.1
_MOST_CORNER_GAP = 0.15  # between one long leg and the next
_HEAD_RADII = 0.12, 0.25
_MOST_DEPTH = 2.0  # of its width: ink further back is a bend in the shaft
_LEAST_FLARE = 0.012  # how far a head stands out on each side of the shaft,
_LEAST_BALANCE = 0.15  # and as a share of its width


def fit_arrows(ink: Sample, snap: bool) -> Iterator[Figure]:
    """One for each way of parting the ink into a shaft and heads, likeliest first."""
    legs, retraces = legs_of(ink)
    for route, rest in _partings(legs):
        yield _arrow(route, _with_retraces(rest, retraces), ink, snap)
    for route, rest in _untidy_partings(legs, ink):
        yield _arrow(route, rest, ink, snap)


def _partings(legs: list[Leg]) -> Iterator[tuple[list[Leg], list[Leg]]]:
    """Routes for the shaft, each with the other legs, likeliest first."""
    tried: list[list[Leg]] = []
    for route, rest in _routes(legs):
        if route in tried:
            continue
        tried.append(route)
        hook = hook_legs(route, _LONGEST_BARB)
        shaft, others = route[hook:], rest + route[:hook]
        yield shaft, others
        if hook:  # it may be a short first leg of the shaft
            yield route, rest
        # The route may have run on round a hook, or into a rounded head, for a few legs or whole strokes.
        for kept in range(len(shaft) - 1, 0, -1):
            if abs(shaft[-1][-1] - shaft[kept][0]) > _LONGEST_BARB:
                break
            if shaft[kept][0] != shaft[kept - 1][-1] or (others and len(shaft) - kept <= _MOST_HEAD_LEGS):
                yield shaft[:kept], others + shaft[kept:]


def _routes(legs: list[Leg]) -> Iterator[tuple[list[Leg], list[Leg]]]:
    """From the loneliest end. That may be a barb's, so then from the longest leg, and from the first."""
    longest, tail = max(legs, key=length), loneliest_end(legs)
    yield follow(legs, tail, _is_shaft)
    onward, rest = extend([longest], [leg for leg in legs if leg is not longest], _is_shaft)
    route, rest = extend(reverse(onward), rest, _is_shaft)
    yield (route if abs(route[0][0] - tail) < abs(route[-1][-1] - tail) else reverse(route)), rest
    yield follow(legs, legs[0][0], _is_shaft)


def _untidy_partings(legs: list[Leg], ink: Sample) -> Iterator[tuple[list[Leg], list[Leg]]]:
    """For ink whose short legs mislead: gaps and scraps at its corners, or a head that is a tangle.

    The shaft is its long legs. The head is whatever stands out on both sides, close to an end.
    """
    if not (long := [leg for leg in legs if length(leg) > _LONG_LEG]):
        return
    tail = loneliest_end(legs)
    route, _ = follow(long, tail, _leads_on)
    end, heading = route[-1][-1], unit(route[-1][-1] - route[-1][0])
    local = (ink.points - end) / heading  # the shaft points along x
    for radius in _HEAD_RADII:
        near = local[np.abs(local) < min(radius, length(route[-1]))]
        left, right = near[near.imag.argmin()], near[near.imag.argmax()]
        apex, width = near[near.real.argmax()], (right - left).imag
        flare, depth = min(-left.imag, right.imag), apex.real - min(left.real, right.real)
        if flare > max(_LEAST_FLARE, _LEAST_BALANCE * width) and depth < _MOST_DEPTH * width:
            yield (
                route,
                [[end + heading * complex(point) for point in (barb, apex)] for barb in (left, right)],
            )


def _leads_on(route: list[Leg], leg: Leg, others: list[Leg]) -> bool:
    last = route[-1]
    is_near = abs(leg[0] - last[-1]) < _MOST_CORNER_GAP
    return is_near and turn(last[-1] - last[0], leg[-1] - leg[0]) < _DOUBLING_BACK


def _with_retraces(rest: list[Leg], retraces: list[Leg]) -> list[Leg]:
    """One barb may lie along the shaft, but it is still joined to the other."""
    ends = {end for leg in rest for end in (leg[0], leg[-1])}
    return rest + [leg for leg in retraces if length(leg) < _LONGEST_BARB and ends & {leg[0], leg[-1]}]


def _arrow(route: list[Leg], rest: list[Leg], ink: Sample, snap: bool) -> Figure:
    path = joints(route)
    shaft = simplified(path, WOBBLE)
    is_curved = any(angle < _CORNER for angle in turns(shaft))
    if is_curved:
        shaft = simplified(path, WOBBLE / 3)
    else:
        shaft = fit_open(np.array(list(chain(*route))), shaft, snap)
    at_start, at_end = _points_at_ends(path, rest)
    heads = [Head.at(shaft[-2], shaft[-1], at_end)]
    if at_start and (back := Head.at(shaft[1], shaft[0], at_start)).is_drawn:
        front = heads[0]
        is_rival = back.is_plain and back.size > _LEAST_SECOND_HEAD * front.size
        if is_rival and front.is_plain and front.size > _LEAST_SECOND_HEAD * back.size:
            heads.append(back)
            if ink.as_drawn(back.tip, front.tip)[0] != back.tip:
                shaft, heads = shaft[::-1], heads[::-1]
            shaft[0] = heads[1].tip
        elif is_rival or not front.is_drawn:
            shaft, heads = shaft[::-1], [back]
    shaft[-1] = heads[0].tip
    contours = [_smoothed(shaft) if is_curved else Contour(shaft)]
    contours += (Contour([head.left, head.tip, head.right]) for head in heads)
    return Figure(contours, shaft, ends=(shaft[0], shaft[-1]), heads=heads)


def _is_shaft(route: list[Leg], leg: Leg, others: list[Leg]) -> bool:
    """A head begins where the ink doubles back, or forks."""
    here, reach = route[-1][-1], length(leg)
    jump = abs(leg[0] - here)
    travelled = sum(map(length, route))
    if travelled < _HOOK:
        return True
    if jump > _MOST_JUMP * reach:
        return False
    if travelled < _LEAST_SHAFT * reach:
        return True
    clearance = _HEAD_CLEARANCE * reach
    behind = next((old[0] for old in route[::-1] if abs(here - old[0]) > max(WOBBLE, clearance)), route[0][0])
    bend = turn(here - behind, leg[-1] - leg[0])
    if bend > _DOUBLING_BACK:
        return False
    if jump == 0 and (bend < _CORNER or not others):
        return True
    near = [other for other in others if offsets_from(other[0], other[-1], [here])[0] < clearance]
    return len(near) < len(others) and all(length(other) < clearance for other in near)


def _points_at_ends(path: list[complex], rest: list[Leg]) -> tuple[list[complex], list[complex]]:
    """The ends of the legs left over near the start and near the end, but for scraps beside the joints."""
    start, *between, end = path
    at_start: list[complex] = []
    at_end: list[complex] = []
    for leg in rest:
        to_start, to_end = (min(abs(leg[0] - tip), abs(leg[-1] - tip)) for tip in (start, end))
        # Long barbs reach most of the way back, and the route starts at the end less likely to have any.
        if 2 * to_start < to_end:
            at_start += leg[0], leg[-1]
        elif all(
            abs(leg[0] - joint) > min(_SCRAP, to_end / 3) or abs(joint - end) < _SCRAP for joint in between
        ):
            at_end += leg[0], leg[-1]
    return at_start, at_end


def _smoothed(path: list[complex]) -> Contour:
    """A curve through the vertices that keeps its sharp corners."""
    chords = [end - start for start, end in pairwise(path)]
    leaving, arriving = list(map(unit, chords)), list(map(unit, chords))
    for i, (before, after) in enumerate(pairwise(chords)):
        if turn(before, after) < _CORNER:
            arriving[i] = leaving[i + 1] = unit(before + after)  # so the longer leg bends less
    bends = [
        Bend(start + out * abs(end - start) / 3, end - into * abs(end - start) / 3, end)
        for (start, end), out, into in zip(pairwise(path), leaving, arriving, strict=True)
    ]
    return Contour([path[0], *bends])
