"""Which strokes a scribble scratches out.

Joined-up writing can have the form of a scribble, so form alone erases nothing: its passes must also run
across earlier ink. It is aimed either at what it covers, such as a word or a whole shape, or else at a longer
stroke that it cuts across. Lengths count only against its own, so ink may be in any unit.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sketchd.features.arrays import Mask, Points
from sketchd.features.boxes import Box, box_of, gap_between
from sketchd.ink.drawing import Stroke
from sketchd.page.geometry.plane import distances
from sketchd.page.geometry.sampling import extent
from sketchd.page.geometry.scribbles import at_shares, breadth_of, levels_of, passes_of, resampled

# benchmarks/scratch.py measures what these limits erase, rightly and wrongly.
_RIM = 0.15  # of its breadth: a hand may miss by this much, either way. Further in is its core
_LEAST_CORE = 0.4  # the share of a stroke's covered ink that must be in the core, or else it is on the rim
_LEAST_COVERED = 0.5  # the share of a stroke that must be covered
_LEAST_FILL = 0.45  # of its diagonal: covered ink of this size is what it was aimed at
_LEAST_STRIKING = 0.4  # the share of its passes that must cross that ink; shading stays inside an outline
_LEAST_CUTTING = 0.6  # likewise for a longer stroke
_LENGTHWISE = 0.6  # of its diagonal: passes this long run along a line, and seldom cross it
_LONGEST_HEAD = 1.5  # in passes: the most of a shaft that the filling of its head covers
_PARTS = 6  # of a pass. The first and last are its turns, which may run over ink by chance
_SECTORS, _LEAST_SECTORS = 12, 10  # round its centre, and how many of them an outline passes through
_LEAST_SIDE = 0.6  # of its breadth: a shorter stroke is no side of an outline
_TOUCH, _CORNER_GAP = 0.06, 0.15  # of its breadth: strokes this near are joined, and sides this near
_MARK_SIZE = 0.6  # of the erased letters' size: the largest dot, bar or accent,
_MARK_GAP = 0.8  # and how far from them it may be


def is_scribble(stroke: Stroke) -> bool:
    """Whether a stroke has the form of one. Only `scratched_out` can tell whether it erases anything."""
    return bool(passes_of(stroke))


def scratched_out(scribble: Stroke, strokes: Iterable[tuple[int, Stroke, Box]]) -> list[int]:
    """The ids of the strokes that it erases. With none, the scribble is ordinary ink."""
    if not (passes := passes_of(scribble)):
        return []
    area, box = _Area(passes), box_of(scribble)
    near = [
        area.compare(stroke_id, stroke)
        for stroke_id, stroke, other in strokes
        if gap_between(box, other) <= area.breadth
    ]
    covered = _covered(near, area)
    if not any(ink.is_in_core for ink in covered):  # an empty outline may be a head that is being filled in
        covered = set() if any(map(area.ends_shaft, set(near) - covered)) else covered
    if covered and _span(covered) >= _LEAST_FILL * area.size and area.strikes(covered):
        erased = covered | _marks(covered, near)
    elif lines := {ink for ink in near if area.cuts(ink)}:
        erased = lines | {ink for ink in covered if ink.is_in_core}
    else:
        return []
    return [ink.id for ink in near if ink in erased]


@dataclass(frozen=True, eq=False)
class _Ink:
    """An earlier stroke, as it lies under a scribble."""

    id: int
    points: Points
    is_covered: Mask  # at each point
    is_in_core: bool
    crossings: Mask  # (passes, parts): which parts of each pass cross it

    @property
    def reach(self) -> float:
        """The diagonal of its covered part."""
        return extent(self.points[self.is_covered])[1]


class _Area:
    """What a scribble covers: the convex hull of every three passes in a row, so that it may bend."""

    def __init__(self, passes: list[Points]) -> None:
        points = np.concatenate(passes)
        (self.centre, self.size), self.breadth = extent(points), breadth_of(points)
        reach = np.array([levels_of(each).max(axis=1) for each in passes])  # (passes, directions)
        self._hulls = np.maximum.reduce([reach[:-2], reach[1:-1], reach[2:]]) + _RIM * self.breadth
        self._core = reach.max(axis=0) - _RIM * self.breadth
        self._passes = np.array([at_shares(each, np.linspace(0, 1, _PARTS + 1)) for each in passes])
        self._chord = np.median(np.abs(self._passes[:, -1] - self._passes[:, 0]))

    def compare(self, stroke_id: int, stroke: Stroke) -> _Ink:
        points = resampled(stroke, self.size)
        levels = levels_of(points)
        is_covered = (levels <= self._hulls[:, :, None]).all(axis=1).any(axis=0)
        in_core = (is_covered & (levels <= self._core[:, None]).all(axis=0)).sum()
        is_under = is_covered[:-1] | is_covered[1:]
        a, b = self._passes[:, :-1, None], self._passes[:, 1:, None]
        c, d = points[:-1][is_under], points[1:][is_under]
        crossings = np.asarray((_straddles(a, b, c, d) & _straddles(c, d, a, b)).any(axis=2))
        return _Ink(stroke_id, points, is_covered, bool(in_core > _LEAST_CORE * is_covered.sum()), crossings)

    def strikes(self, inks: set[_Ink]) -> bool:
        return bool(np.any([ink.crossings for ink in inks], axis=(0, 2)).mean() >= _LEAST_STRIKING)

    def ends_shaft(self, ink: _Ink) -> bool:
        """Whether a stroke ends a short way into its core, as a shaft does in a filled head."""
        ends_inside = ink.is_in_core and ink.is_covered[0] != ink.is_covered[-1]
        return bool(ends_inside and ink.reach < _LONGEST_HEAD * self._chord)

    def cuts(self, ink: _Ink) -> bool:
        """Whether it is aimed at a part of that stroke."""
        if not ink.is_in_core or self.ends_shaft(ink):
            return False
        if min(self._chord, ink.reach) > _LENGTHWISE * self.size:
            return bool(ink.crossings.any())
        return bool(ink.crossings[:, 1:-1].any(axis=1).mean() >= _LEAST_CUTTING)


def _covered(near: list[_Ink], area: _Area) -> set[_Ink]:
    """Less what is on the rim and is part of something else, such as the box round a word."""
    covered = {ink for ink in near if ink.is_covered.mean() >= _LEAST_COVERED}
    rim = {ink for ink in covered if not ink.is_in_core}
    sides = {ink for ink in rim if _span({ink}) > _LEAST_SIDE * area.breadth}
    if sides and _surround(sides, area.centre):
        rim -= sides
        if not area.strikes(sides):
            covered -= sides

    def is_joined(ink: _Ink, other: _Ink) -> bool:
        """An arrow may touch a side anywhere, but the next side meets its end."""
        if ink in sides:
            return _gap(ink.points[[0, -1]], other.points) < _CORNER_GAP * area.breadth
        return _gap(ink.points, other.points) < _TOUCH * area.breadth

    staying = set(near) - covered
    while staying := {ink for ink in rim if any(is_joined(ink, other) for other in staying)}:
        rim -= staying
        covered -= staying
    return covered


def _surround(inks: set[_Ink], centre: complex) -> bool:
    bearings = np.angle(np.concatenate([ink.points[ink.is_covered] for ink in inks]) - centre)
    return bool(np.count_nonzero(np.histogram(bearings, _SECTORS, (-np.pi, np.pi))[0]) >= _LEAST_SECTORS)


def _marks(erased: set[_Ink], near: list[_Ink]) -> set[_Ink]:
    """The dots, bars and accents of erased writing: small strokes that are nearer to it than to other ink."""
    points = np.concatenate([ink.points for ink in erased])
    letter = min(breadth_of(points), float(np.percentile([_span({ink}) for ink in erased], 75)))
    others = set(near) - erased
    return {
        ink
        for ink in others
        if _span({ink}) < _MARK_SIZE * letter
        and (gap := min(_gap(ink.points, each.points) for each in erased)) < _MARK_GAP * letter
        and all(gap < _gap(ink.points, other.points) for other in others - {ink})
    }


def _straddles(a: Points, b: Points, c: Points, d: Points) -> Mask:
    """Whether c and d are on opposite sides of the line through a and b."""
    across = (b - a).conj()
    is_opposite: Mask = (((c - a) * across).imag > 0) != (((d - a) * across).imag > 0)
    return is_opposite


def _span(inks: set[_Ink]) -> float:
    return extent(np.concatenate([ink.points for ink in inks]))[1]


def _gap(points: Points, path: Points) -> float:
    return float(distances(points, path[:-1], path[1:]).min())
