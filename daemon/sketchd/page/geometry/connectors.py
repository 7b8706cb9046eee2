"""Lines, polylines and arrows: shapes with a tail and a head."""

import math
from itertools import chain, pairwise

import numpy as np

from sketchd.page.geometry.figure import Bend, Contour, Figure
from sketchd.page.geometry.plane import offsets_from, turn, turns, unit
from sketchd.page.geometry.routes import Leg, follow, joints, length, simplified
from sketchd.page.geometry.sampling import Sample
from sketchd.page.geometry.sides import Side, fit_open

_WOBBLE = 0.045  # the most that a hand strays from a leg that it means to be straight
_CORNER = math.radians(55)  # a lesser turn is part of a curve
_DOUBLING_BACK = math.radians(120)
_MOST_JUMP = 0.3  # to the shaft's next stroke, as a share of that leg's length
_HEAD_CLEARANCE = 0.3  # a leg is shaft if there are only scraps this near its start, likewise
_LEAST_SHAFT = 0.7  # of a barb's length
_HOOK = 0.08  # a route this short may be only the pen landing
_SCRAP = 0.15  # how far from a joint an overshoot may begin
_LEAST_BARB = 0.025
_BARB_SLOPES = 0.3, 1.4  # a head's half width over its length


def fit_line(ink: Sample, snap: bool) -> Figure:
    middle = complex(ink.points.mean())
    offsets = ink.points - middle
    side = Side(middle, complex(offsets @ offsets))
    direction = (side.level() if snap else side).direction
    along = (offsets * direction.conjugate()).real
    ends = ink.as_drawn(middle + float(along.min()) * direction, middle + float(along.max()) * direction)
    return Figure([Contour(ends)], ends, ends=ends)


def fit_polyline(ink: Sample, snap: bool) -> Figure:
    route, _ = follow(ink)
    vertices = fit_open(ink.points, simplified(joints(route), _WOBBLE), snap)
    if ink.as_drawn(vertices[0], vertices[-1])[0] != vertices[0]:
        vertices.reverse()
    return Figure([Contour(vertices)], vertices, ends=(vertices[0], vertices[-1]))


def fit_arrow(ink: Sample, snap: bool) -> Figure:
    route, rest = follow(ink, _is_shaft)
    shaft = simplified(joints(route), _WOBBLE)
    is_curved = any(angle < _CORNER for angle in turns(shaft))
    if is_curved:
        shaft = simplified(joints(route), _WOBBLE / 3)
    else:
        shaft = fit_open(np.array(list(chain(*route))), shaft, snap)
    heading = unit(shaft[-1] - shaft[-2])
    head = [(end - shaft[-1]) / heading for end in _head_points(route, rest)] or [0j]
    lead = max(0.0, *(point.real for point in head))  # a head is often drawn ahead of its shaft
    tip = shaft[-1] = shaft[-1] + lead * heading
    barb = _barb([point - lead for point in head])
    barbs = Contour([tip + barb * heading, tip, tip + barb.conjugate() * heading])
    return Figure([_smoothed(shaft) if is_curved else Contour(shaft), barbs], shaft, ends=(shaft[0], tip))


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
    behind = next(
        (old[0] for old in route[::-1] if abs(here - old[0]) > max(_WOBBLE, clearance)), route[0][0]
    )
    bend = turn(here - behind, leg[-1] - leg[0])
    if bend > _DOUBLING_BACK:
        return False
    if jump == 0 and (bend < _CORNER or not others):
        return True
    near = [other for other in others if offsets_from(other[0], other[-1], [here])[0] < clearance]
    return len(near) < len(others) and all(length(other) < clearance for other in near)


def _head_points(route: list[Leg], rest: list[Leg]) -> list[complex]:
    """The ends of the legs left over, but for scraps beside the shaft's earlier joints."""
    *earlier, tip = joints(route)
    return [
        end
        for leg in rest
        if all(abs(leg[0] - joint) > min(_SCRAP, abs(leg[0] - tip) / 3) for joint in earlier)
        for end in (leg[0], leg[-1])
    ]


def _barb(head: list[complex]) -> complex:
    """The end of one barb of a symmetric head. The tip is at 0, and the arrow points along x."""
    left, right = min(head, key=lambda point: point.imag), max(head, key=lambda point: point.imag)
    depth = max(-(left.real + right.real) / 2, _LEAST_BARB)
    slope = (right.imag - left.imag) / 2 / depth
    return depth * complex(-1, min(max(slope, _BARB_SLOPES[0]), _BARB_SLOPES[1]))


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
