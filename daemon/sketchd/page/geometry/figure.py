"""A fitted outline, and how it becomes a `Geometry` in the page's coordinates."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sketchd.page.geometry.frame import Frame
from sketchd.page.geometry.heads import Head
from sketchd.protocol import Geometry, Point

_DIGITS = 4  # after the first of the shape's size
_BEND_STEPS = 0.25, 0.5, 0.75, 1
_FLAT_STEP = math.tau / 20  # a chord of this angle is within 1.3% of the radius from its arc


class Arc(NamedTuple):
    """Part of the ellipse in a frame, clockwise. The angles are those of the unstretched circle."""

    frame: Frame
    start: float
    sweep: float

    def at(self, share: float) -> complex:
        angle = self.start + share * self.sweep
        return self.frame.at(math.cos(angle), math.sin(angle))

    def points(self, most_angle: float) -> list[complex]:
        steps = max(1, math.ceil(self.sweep / most_angle))
        return [self.at(step / steps) for step in range(steps + 1)]


class Bend(NamedTuple):
    """A cubic Bézier curve from the point before it."""

    leaving: complex
    arriving: complex
    end: complex

    def at(self, start: complex, share: float) -> complex:
        rest = 1 - share
        pull = 3 * rest * share * (rest * self.leaving + share * self.arriving)
        return rest**3 * start + pull + share**3 * self.end


class Contour(NamedTuple):
    """What a pen draws without lifting. It goes straight to each point, and to the start of each arc."""

    steps: Sequence[complex | Arc | Bend]
    is_closed: bool = False

    def flattened(self) -> list[complex]:
        points: list[complex] = []
        for step in self.steps:
            if isinstance(step, Arc):
                points += step.points(_FLAT_STEP)
            elif isinstance(step, Bend):
                points += [step.at(points[-1], share) for share in _BEND_STEPS]
            else:
                points.append(step)
        return points + points[:1] if self.is_closed else points


@dataclass(frozen=True, slots=True)
class Figure:
    contours: Sequence[Contour]
    vertices: Sequence[complex] | None = None
    frame: Frame | None = None
    ends: tuple[complex, complex] | None = None  # tail and head
    cap: float | None = None
    heads: Sequence[Head] = ()  # their contours come after the shaft's
    is_dashed: bool = False


def polygon(corners: Sequence[complex], frame: Frame | None = None) -> Figure:
    return Figure([Contour(corners, is_closed=True)], corners, frame)


class Placement:
    """From a sample's coordinates to the page's, with no more digits than mean anything."""

    def __init__(self, origin: complex, size: float) -> None:
        self._origin, self._size = origin, size
        self._digits = _DIGITS - math.floor(math.log10(size))

    def geometry(self, kind: str, figure: Figure) -> Geometry:
        frame, ends = figure.frame, figure.ends
        return Geometry(
            kind,
            " ".join(command for contour in figure.contours for command in self._commands(contour)),
            vertices=tuple(map(self._point, figure.vertices)) if figure.vertices else None,
            centre=self._point(frame.centre) if frame else None,
            axes=self._axes(frame) if frame else None,
            angle=_degrees(frame.direction) if frame else None,
            tail=self._point(ends[0]) if ends else None,
            head=self._point(ends[1]) if ends else None,
            cap=None if figure.cap is None else self._length(figure.cap),
            heads=len(figure.heads) or None,
            dashed=figure.is_dashed or None,
        )

    def _commands(self, contour: Contour) -> Iterator[str]:
        for index, step in enumerate(contour.steps):
            reach = "L" if index else "M"
            if isinstance(step, Arc):
                # In quarters, since SVG finds the centre from the ends, and badly if they are opposite.
                start, *stops = step.points(math.pi / 2)
                yield f"{reach} {self._text(start)}"
                ellipse = "{} {} {}".format(*self._axes(step.frame), _degrees(step.frame.direction))
                yield from (f"A {ellipse} 0 1 {self._text(stop)}" for stop in stops)
            elif isinstance(step, Bend):
                yield "C " + " ".join(map(self._text, step))
            else:
                yield f"{reach} {self._text(step)}"
        if contour.is_closed:
            yield "Z"

    def _point(self, point: complex) -> Point:
        placed = self._origin + self._size * point
        return round(placed.real, self._digits) + 0.0, round(placed.imag, self._digits) + 0.0  # never -0.0

    def _text(self, point: complex) -> str:
        return "{} {}".format(*self._point(point))

    def _length(self, length: float) -> float:
        return round(self._size * length, self._digits)

    def _axes(self, frame: Frame) -> tuple[float, float]:
        return self._length(frame.half_width), self._length(frame.half_height)


def _degrees(direction: complex) -> float:
    return round(math.degrees(cmath.phase(direction)), 2) + 0.0
