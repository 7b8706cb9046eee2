"""The rules for links: which shapes a connector joins, and what a piece of text belongs to.

They look at a shape's ink and not at its geometry, so they hold for the labels of any model.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Points
from sketchd.ink.drawing import TEXT
from sketchd.page.eraser import Box, gap_between
from sketchd.page.geometry.plane import distances
from sketchd.page.geometry.sampling import sample
from sketchd.protocol import CONNECTORS, Symbol

# Two symbols can be linked across the sum of their reaches.
_SHAPE_REACH = 0.25  # of its diagonal
_CONNECTOR_REACH = 0.15  # likewise
_TEXT_REACH = 1.5  # of its height, or of its width if that is less

_RAYS = np.exp(-2j * np.pi * (np.arange(16) + 0.5) / 16)[:, None]
_LEAST_RAYS = 13  # that must meet a shape's ink from a point inside it: outlines have gaps
_MOST_OVERFLOW = 1.5  # text may be this much larger than the shape that it is in
_LOOSE_END = 0.25  # of the way from tail to head: leading this far from a shape makes a stub, not a loop
_JUNCTION_GAP = 0.75  # an end is on an arrow within this share of the way to any shape, or to its ends


class End(NamedTuple):
    """What is at one end of a connector."""

    shape: int | None = None
    arrow: int | None = None  # that it branches from or merges into


class Placed:
    """A symbol with its ink. What only links need is worked out when one first does."""

    def __init__(self, symbol: Symbol, ink: Sequence[Floats]) -> None:
        self.symbol = symbol
        self._ink = ink
        self.is_text, self.is_connector = symbol.label == TEXT, symbol.label in CONNECTORS
        left, top, right, bottom = symbol.bbox
        self.centre = complex(left + right, top + bottom) / 2
        self.size = math.hypot(right - left, bottom - top)
        if self.is_text:
            self.reach = _TEXT_REACH * min(right - left, bottom - top)
        else:
            self.reach = (_CONNECTOR_REACH if self.is_connector else _SHAPE_REACH) * self.size
        self.surroundings: Box = left - self.reach, top - self.reach, right + self.reach, bottom + self.reach
        geometry = symbol.geometry
        self.tips = [complex(*tip) for tip in (geometry.tail, geometry.head) if tip] if geometry else []
        self.ends = End(), End()  # as last found

    def may_touch(self, other: "Placed") -> bool:
        """Whether either of this connector's tips is in the other's surroundings."""
        return any(gap_between(other.surroundings, _spot(tip)) <= self.reach for tip in self.tips)

    def gaps_to(self, points: Sequence[complex]) -> list[float]:
        gaps: list[float] = distances(np.array(points), *self._segments).min(axis=0).tolist()
        return gaps

    def encloses(self, point: complex) -> bool:
        if gap_between(self.symbol.bbox, _spot(point)) >= 0:
            return False
        starts, ends = ((side - point) * _RAYS for side in self._segments)  # with each ray along x
        is_met = ((starts.imag > 0) != (ends.imag > 0)) & (starts.real + ends.real > 0)
        return int(is_met.any(axis=1).sum()) >= _LEAST_RAYS

    @cached_property
    def _segments(self) -> tuple[Points, Points]:
        if not (ink := sample(self._ink)):
            return np.array([self.centre]), np.array([self.centre])
        starts = np.concatenate([stroke[:-1] for stroke in ink.strokes])
        ends = np.concatenate([stroke[1:] for stroke in ink.strokes])
        return ink.origin + ink.size * starts, ink.origin + ink.size * ends


def ends_of(connector: Placed, nearby: Sequence[Placed]) -> tuple[End, End]:
    """What is at its tail and at its head."""
    if not (tips := connector.tips):
        return End(), End()
    others = [other for other in nearby if other is not connector and connector.may_touch(other)]
    gaps = _gaps_to_shapes(connector, [other for other in others if not other.is_connector])
    source, target = _likeliest_pair(gaps, _LOOSE_END * abs(tips[1] - tips[0]))
    arrows = [other for other in others if other.symbol.label == "arrow" and other.tips]
    branches_from, merges_into = (
        _arrow_under(tip, arrows, min(gap.values(), default=connector.reach))
        for tip, gap in zip(tips, gaps, strict=True)
    )
    return End(source, branches_from), End(target, merges_into)


def parent_of(text: Placed, nearby: Sequence[Placed]) -> int | None:
    """The smallest shape around it, unless it is beside a connector in that shape; or else a connector."""
    around = (
        shape
        for shape in sorted(nearby, key=lambda shape: shape.size)
        if not shape.is_connector and text.size < _MOST_OVERFLOW * shape.size and shape.encloses(text.centre)
    )
    holder = next(around, None)
    left, top, right, bottom = text.symbol.bbox
    rim = [complex(x, y) for x in (left, text.centre.real, right) for y in (top, text.centre.imag, bottom)]
    beside = []
    for connector in nearby:
        if connector.is_connector and (not holder or _is_within(connector.symbol.bbox, holder.symbol.bbox)):
            gaps = connector.gaps_to(rim)
            if min(gaps) <= text.reach:
                beside.append((sum(gaps), connector.symbol.id))
    if beside:
        return min(beside)[1]
    return holder.symbol.id if holder else None


def _gaps_to_shapes(connector: Placed, shapes: Sequence[Placed]) -> list[dict[int, float]]:
    """For each tip, the shapes within reach."""
    found: list[dict[int, float]] = [{}, {}]
    for shape in shapes:
        reach = shape.reach + connector.reach
        is_inside = [shape.encloses(tip) for tip in connector.tips]
        if all(is_inside):  # a frame around the connector, or a mark within a shape
            continue
        for gaps, gap, inside in zip(found, shape.gaps_to(connector.tips), is_inside, strict=True):
            if gap <= reach or inside:
                gaps[shape.symbol.id] = min(gap, reach)
    return found


def _likeliest_pair(gaps: list[dict[int, float]], loose_end: float) -> tuple[int | None, int | None]:
    """The nearest shape to each tip, except that a short connector is near one shape at both."""
    choices = [[*near.items(), (None, max(near.values(), default=0) + loose_end)] for near in gaps]

    def cost(pair: tuple[tuple[int | None, float], ...]) -> float:
        (source, tail_gap), (target, head_gap) = pair
        is_loop = source is not None and source == target
        return tail_gap + head_gap + is_loop * abs(head_gap - tail_gap)

    (source, _), (target, _) = min(product(*choices), key=cost)
    return source, target


def _arrow_under(tip: complex, arrows: Sequence[Placed], shape_gap: float) -> int | None:
    touched = []
    for arrow in arrows:
        most_gap = _JUNCTION_GAP * min(shape_gap, *(abs(end - tip) for end in arrow.tips))
        if (
            gap_between(arrow.symbol.bbox, _spot(tip)) < most_gap
            and (gap := arrow.gaps_to([tip])[0]) < most_gap
        ):
            touched.append((gap, arrow.symbol.id))
    return min(touched)[1] if touched else None


def _spot(point: complex) -> Box:
    return point.real, point.imag, point.real, point.imag


def _is_within(inner: Box, outer: Box) -> bool:
    return outer[0] < inner[0] and outer[1] < inner[1] and inner[2] < outer[2] and inner[3] < outer[3]
