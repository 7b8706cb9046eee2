"""Shapes with straight sides. Their strokes may come in any order."""

import math
from collections.abc import Sequence

import numpy as np

from sketchd.features.arrays import Points
from sketchd.page.geometry.figure import Contour, Figure, polygon
from sketchd.page.geometry.frame import Frame
from sketchd.page.geometry.plane import area, cross, dot, main_corners, sides_of, turn, unit
from sketchd.page.geometry.routes import corners_of, joints, open_route, whole_route
from sketchd.page.geometry.sampling import Sample
from sketchd.page.geometry.sides import Side, closed_corners, fit_bars, fit_open, fit_sides
from sketchd.page.geometry.snapping import regular

_LEAST_OBLONG = 1.27  # a diamond as long as this against its breadth fills 0.8 of its smallest box,
_LEAST_BOX_FILL = 0.925  # and a rectangle nearly all of it
_BOX = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_RHOMBUS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_LEAST_TAPER = math.radians(24)  # between the legs of a trapezoid
_MOST_TOP = 0.83  # its top over its base
_LEAST_LEAN = math.radians(14)  # in real flowcharts, under 1% of either shape is on the wrong side of this
_NOTCH_DEPTH = 0.55  # a first guess, as a share of the way from a star's centre to between two tips


def fit_convex(count: int, ink: Sample, snap: bool) -> Figure:
    return polygon(_refined(ink.points, main_corners(ink.hull, count), snap))


def fit_polygon(ink: Sample, snap: bool) -> Figure:
    """With as many corners as were drawn. It may be concave, so the ink is followed and not wrapped."""
    ring = joints(whole_route(ink))
    first = max(range(len(ring)), key=lambda i: abs(ring[i]))  # the outermost joint is surely a corner
    corners = corners_of([*ring[first:], *ring[: first + 1]], ink)[:-1]
    if len(corners) < 3:
        corners = main_corners(ink.hull, 4)
    return polygon(_refined(ink.points, corners if area(corners) > 0 else corners[::-1], snap))


def fit_rectangle(ink: Sample, snap: bool) -> Figure:
    box = Frame.around(ink.hull)
    top, right, bottom, left = _sides(ink.points, [box.at(*corner) for corner in _BOX])
    # A quarter turn negates a spread, so all four sides vote on one direction.
    direction = Side(0, top.spread + bottom.spread - left.spread - right.spread).direction
    low = complex(dot(left.middle, direction), cross(direction, top.middle))
    half = (complex(dot(right.middle, direction), cross(direction, bottom.middle)) - low) / 2
    return _framed(Frame((low + half) * direction, abs(half.real), abs(half.imag), direction), _BOX, snap)


def fit_diamond(ink: Sample, snap: bool) -> Figure:
    a, b, c, d = _parallelogram(ink, snap=False)
    direction = Side(0, (c - a) ** 2 - (d - b) ** 2).direction
    if abs(dot(unit(c - a), direction)) < abs(dot(unit(d - b), direction)):
        direction *= 1j
    frame = Frame((a + b + c + d) / 4, abs(c - a) / 2, abs(d - b) / 2, direction)
    return _framed(frame, _RHOMBUS, snap)


def fit_parallelogram(ink: Sample, snap: bool) -> Figure:
    return polygon(_parallelogram(ink, snap))


def fit_star(ink: Sample, snap: bool) -> Figure:
    """Five crossing lines or an outline of ten, whichever was drawn."""
    tips = main_corners(ink.hull, 5)
    centre = sum(tips) / 5
    crossed = [tips[2 * i % 5] for i in range(5)]
    # Crossing lines go twice round the centre, and an outline once.
    spokes = [stroke - centre for stroke in ink.strokes]
    laps = sum(abs(np.angle(spoke[1:] * spoke[:-1].conj()).sum()) for spoke in spokes) / math.tau
    if laps > 1.5:
        return polygon(_refined(ink.points, crossed, snap, laps=2))
    notches = [centre + _NOTCH_DEPTH * ((tips[i - 1] + tips[i]) / 2 - centre) for i in range(5)]
    outlined = [corner for pair in zip(notches, tips, strict=True) for corner in pair]
    return polygon(_refined(ink.points, outlined, snap))


def fit_check(ink: Sample, snap: bool) -> Figure:
    """The short arm comes first."""
    path = joints(open_route(ink))
    start, end = path[0], path[-1]
    bend = max(ink.hull, key=lambda point: abs(cross(end - start, point - start)))
    arms = [start, bend, end] if abs(start - bend) < abs(end - bend) else [end, bend, start]
    vertices = fit_open(ink.points, arms, snap)
    return Figure([Contour(vertices)], vertices)


def fit_cross(ink: Sample, snap: bool) -> Figure:
    corners = main_corners(ink.hull, 4)
    starts, ends = corners[:2], corners[2:]
    bars = [bar.level() if snap else bar for bar in fit_bars(ink.points, starts, ends)]
    vertices = [bars[i].foot(end) for i in range(2) for end in (starts[i], ends[i])]
    return Figure([Contour(vertices[:2]), Contour(vertices[2:])], vertices)


def is_trapezoid(ink: Sample) -> bool:
    """Whether two opposite sides of four close in on each other, more than a careless hand makes them."""
    sides = sides_of(_refined(ink.points, main_corners(ink.hull, 4), snap=False))
    for first in 0, 1:
        shorter, longer = sorted((abs(sides[first - 1]), abs(sides[first + 1])))
        if turn(sides[first], -sides[first + 2]) > _LEAST_TAPER and shorter < _MOST_TOP * longer:
            return True
    return False


def leans(corners: Sequence[complex]) -> bool:
    """Whether a parallelogram is further from a rectangle than a careless hand makes one."""
    return abs(turn(corners[1] - corners[0], corners[2] - corners[1]) - math.pi / 2) > _LEAST_LEAN


def _sides(points: Points, corners: list[complex]) -> list[Side]:
    return fit_sides(points, [*corners, corners[0]])


def _refined(points: Points, guesses: list[complex], snap: bool, laps: int = 1) -> list[complex]:
    sides = _sides(points, guesses)
    corners = closed_corners(sides, guesses)
    if not snap:
        return corners
    return regular(corners, laps) or closed_corners([side.level() for side in sides], corners)


def _parallelogram(ink: Sample, snap: bool) -> list[complex]:
    guesses = main_corners(ink.hull, 4)
    free = _sides(ink.points, guesses)
    sides = [Side(side.middle, side.spread + free[i - 2].spread) for i, side in enumerate(free)]
    a, b, c, d = closed_corners([side.level() if snap else side for side in sides], guesses)
    skew = (a - b + c - d) / 4  # zero, unless a corner fell back on its guess
    return [a - skew, b + skew, c - skew, d + skew]


def _framed(frame: Frame, corners: tuple[tuple[int, int], ...], snap: bool) -> Figure:
    frame = frame.upright().level().evened() if snap else frame.upright()
    return polygon([frame.at(*corner) for corner in corners], frame)


def is_oblong(ink: Sample) -> bool:
    """Whether its corners are square and its sides plainly unequal, which no diamond's are."""
    box = Frame.around(ink.hull)
    shorter, longer = sorted((box.half_width, box.half_height))
    return longer > _LEAST_OBLONG * shorter and area(ink.hull) > _LEAST_BOX_FILL * 4 * shorter * longer
