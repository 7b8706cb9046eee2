"""A symbol as the rules for links see it: its ink, how far it reaches, and its distances to others.

Nothing is measured until a link needs it, and then only once: a symbol that moves gets a new `Linkable`.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Points
from sketchd.features.boxes import Box, gap_between
from sketchd.ink.drawing import TEXT
from sketchd.page.geometry.plane import distances, unit
from sketchd.page.geometry.sampling import sample
from sketchd.protocol import CONNECTORS, Symbol

# A symbol's reach is a margin around it. Two can be linked if their gap is at most the sum of their reaches.
_SHAPE_REACH = 0.25  # of its diagonal
_CONNECTOR_REACH = 0.15  # likewise
_TEXT_REACH = 1.5  # of its height, or of its width if that is less

# A point is inside a shape if most of the rays from it meet the shape's ink. Not all need to: ink has gaps.
_RAYS = np.exp(-2j * np.pi * (np.arange(16) + 0.5) / 16)[:, None]
_LEAST_RAYS = 13


class End(NamedTuple):
    """What is at one end of a connector."""

    shape: int | None = None
    arrow: int | None = None  # that it branches from or merges into
    text: int | None = None  # that it points at, where there is neither

    @property
    def is_joined(self) -> bool:
        return self.shape is not None or self.arrow is not None


LOOSE_ENDS = End(), End()
_SERIALS = count()


class Linkable:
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
        self.reach_box: Box = left - self.reach, top - self.reach, right + self.reach, bottom + self.reach
        geometry = symbol.geometry
        # A connector's tail and head. Other symbols have no tips.
        self.tips = [complex(*tip) for tip in (geometry.tail, geometry.head) if tip] if geometry else []
        self.ends = LOOSE_ENDS  # the `Linker` sets this for a connector
        self.container: Linkable | None = None  # and this for text: the smallest shape around it
        self._serial = next(_SERIALS)
        self._gaps: dict[int, list[float]] = {}  # by the other's serial, since an id outlasts a move
        self._insides: dict[int, list[bool]] = {}

    @property
    def search_boxes(self) -> list[Box]:
        """Where to look for symbols to link to. For a connector that is around each tip, not all along it."""
        reach = self.reach
        around_tips = [
            (tip.real - reach, tip.imag - reach, tip.real + reach, tip.imag + reach) for tip in self.tips
        ]
        return around_tips or [self.reach_box]

    @cached_property
    def headings(self) -> list[complex]:
        """The direction in which a connector leads out at each tip."""
        geometry = self.symbol.geometry
        path = (
            [complex(*vertex) for vertex in geometry.vertices]
            if geometry and geometry.vertices
            else self.tips
        )
        if path[0] != self.tips[0]:  # an arc's vertices are clockwise, whichever way it was drawn
            path = path[::-1]
        return [unit(path[0] - path[1]), unit(path[-1] - path[-2])]

    def may_touch(self, other: "Linkable") -> bool:
        """Whether either of this connector's tips is within reach of the other's `reach_box`."""
        return any(gap_to_box(other.reach_box, tip) <= self.reach for tip in self.tips)

    def gaps_to(self, other: "Linkable") -> list[float]:
        """To the other's ink, from each tip of a connector or from points all over text."""
        if other._serial not in self._gaps:
            points = np.array(self.tips or self._grid())
            self._gaps[other._serial] = distances(points, *other._segments).min(axis=0).tolist()
        return self._gaps[other._serial]

    def lies_in(self, other: "Linkable") -> list[bool]:
        """Whether the other's ink surrounds each tip of a connector, or the centre of text."""
        if other._serial not in self._insides:
            self._insides[other._serial] = list(map(other._encloses, self.tips or [self.centre]))
        return self._insides[other._serial]

    def keep_measurements_of(self, others: Iterable["Linkable"]) -> None:
        """Drop those of all other symbols, which have gone or are no longer near."""
        kept = {other._serial for other in others}
        for measured in self._gaps, self._insides:
            for serial in measured.keys() - kept:
                del measured[serial]

    def _grid(self) -> list[complex]:
        left, top, right, bottom = self.symbol.bbox
        return [
            complex(x, y) for x in (left, self.centre.real, right) for y in (top, self.centre.imag, bottom)
        ]

    def _encloses(self, point: complex) -> bool:
        if gap_to_box(self.symbol.bbox, point) >= 0:
            return False
        starts, ends = ((side - point) * _RAYS for side in self._segments)  # with each ray along x
        is_met = ((starts.imag > 0) != (ends.imag > 0)) & (starts.real + ends.real > 0)
        return int(is_met.any(axis=1).sum()) >= _LEAST_RAYS

    @cached_property
    def _segments(self) -> Points:
        """(2, segments): their starts and their ends."""
        if not (ink := sample(self._ink or [_stand_in(self.symbol)])):
            return np.full((2, 1), self.centre)
        starts = np.concatenate([stroke[:-1] for stroke in ink.strokes])
        ends = np.concatenate([stroke[1:] for stroke in ink.strokes])
        segments: Points = ink.origin + ink.size * np.array((starts, ends))
        return segments


def _stand_in(symbol: Symbol) -> Floats:
    """An outline for a committed symbol whose ink has been erased."""
    geometry, (left, top, right, bottom) = symbol.geometry, symbol.bbox
    if geometry and (vertices := geometry.vertices):
        return np.array(vertices if geometry.tail else (*vertices, vertices[0]))
    if geometry and geometry.kind == "ellipse" and geometry.centre and geometry.axes:
        turns = np.linspace(0, 2 * np.pi, 33)
        upright = geometry.axes[0] * np.cos(turns) + 1j * geometry.axes[1] * np.sin(turns)
        points = complex(*geometry.centre) + upright * np.exp(1j * np.radians(geometry.angle or 0))
        return np.column_stack((points.real, points.imag))
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])


def gap_to_box(box: Box, point: complex) -> float:
    return gap_between(box, (point.real, point.imag, point.real, point.imag))
