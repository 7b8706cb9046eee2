"""The shapes that editors have of their own, each of which a box, a direction and one length describe."""

import cmath
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sketchd.render.plane import Box, Points, heading, stretched

_QUARTER_STEPS = 12  # chords to a quarter of an ellipse, which keeps them within 0.3% of its radius


class Arc(NamedTuple):
    """Quarters of an ellipse, clockwise. The first quarter starts on the right."""

    centre: complex
    radii: complex
    first: int
    quarters: int

    def points(self, quarter_steps: int) -> list[complex]:
        steps = range(self.first * quarter_steps, (self.first + self.quarters) * quarter_steps + 1)
        spokes = (cmath.rect(1, step * math.pi / 2 / quarter_steps) for step in steps)
        return [self.centre + stretched(spoke, self.radii) for spoke in spokes]


class Form(NamedTuple):
    """Before it is turned, a triangle and a hexagon point to the right, and a cylinder's lid is on top."""

    kind: str
    centre: complex
    size: complex  # its width and height, before it is turned
    direction: complex = 1  # of its width
    # Half the height of a cylinder's lid. For a parallelogram, trapezoid or hexagon, it is how far the top
    # side starts from the box's corner, and is negative for a parallelogram that leans left.
    inset: float = 0

    def contours(self) -> list[Sequence[complex | Arc]]:
        """Before it is turned, and about its centre. The first is the closed outline."""
        x, y, inset = self.size.real / 2, self.size.imag / 2, self.inset
        match self.kind:
            case "ellipse":
                return [[Arc(0, self.size / 2, 0, 4)]]
            case "stadium":
                radius, first = min(x, y), 3 if x >= y else 0
                end, radii = complex(x - radius, y - radius), complex(radius, radius)
                return [[Arc(end, radii, first, 2), Arc(-end, radii, first + 2, 2)]]
            case "cylinder":
                base, radii = 1j * (y - inset), complex(x, inset)
                return [[Arc(-base, radii, 2, 2), Arc(base, radii, 0, 2)], [Arc(-base, radii, 0, 2)]]
        left, right = max(inset, 0), max(-inset, 0)
        corners = {
            "rectangle": [(-x, -y), (x, -y), (x, y), (-x, y)],
            "diamond": [(0, -y), (x, 0), (0, y), (-x, 0)],
            "parallelogram": [(left - x, -y), (x - right, -y), (x - left, y), (right - x, y)],
            "trapezoid": [(inset - x, -y), (x - inset, -y), (x, y), (-x, y)],
            "hexagon": [(inset - x, -y), (x - inset, -y), (x, 0), (x - inset, y), (inset - x, y), (-x, 0)],
            "triangle": [(-x, -y), (x, 0), (-x, y)],
        }
        return [[complex(*corner) for corner in corners[self.kind]]]

    @lru_cache(maxsize=256)  # noqa: B019, since a form is only a few numbers
    def lines(self) -> list[Points]:
        """Its contours in place, as polylines. They are shared, so do not change them."""
        flat = [
            [
                point
                for step in contour
                for point in (step.points(_QUARTER_STEPS) if isinstance(step, Arc) else [step])
            ]
            for contour in self.contours()
        ]
        flat[0].append(flat[0][0])
        return [self.centre + self.direction * np.array(points, dtype=complex) for points in flat]

    def local(self, point: complex) -> complex:
        """As shares of its width and height, from its top left corner."""
        offset = (point - self.centre) / self.direction
        return complex(offset.real / self.size.real + 0.5, offset.imag / self.size.imag + 0.5)

    @property
    def quarters(self) -> int:
        """The whole number of quarter turns that is nearest to its direction."""
        return round(cmath.phase(self.direction) / (math.pi / 2))

    def levelled(self) -> "Form":
        """The same box, with its width within 45 degrees of level."""
        size = complex(self.size.imag, self.size.real) if self.quarters % 2 else self.size
        return Form("rectangle", self.centre, size, self.direction / 1j**self.quarters)

    @property
    def box(self) -> Box:
        """Before it is turned, as editors store it."""
        return Box(self.centre - self.size / 2, self.centre + self.size / 2)


def form_of_box(box: Box) -> Form:
    """It has some width and height, even around a dot."""
    return Form("rectangle", box.centre, complex(max(box.size.real, 1), max(box.size.imag, 1)))


def nearest_form(corners: Sequence[complex], most_shift: float) -> Form | None:
    """For a clockwise polygon, the most nearly level form that moves no corner by over this share of it."""
    allowed = most_shift * abs(Box.around(corners).size)
    for form in sorted(_guesses(corners), key=lambda form: round(_tilt(form), 3)):
        shifts = np.abs(form.lines()[0] - np.array(corners)[:, None]).min(axis=1)
        if shifts.max() <= allowed < min(form.size.real, form.size.imag):
            return form
    return None


def _tilt(form: Form) -> float:
    """A tilt off both axes counts most. Then one with a level base is best, as people draw them."""
    base = form.direction * (1j if form.kind == "triangle" else 1)
    return abs(cmath.phase(base**4)) + 0.1 * abs(base.imag) - 0.01 * form.direction.real


def _guesses(corners: Sequence[complex]) -> Iterator[Form]:
    """With each side in turn as the top, or as a triangle's left side."""
    kinds = {3: ["triangle"], 4: ["parallelogram", "trapezoid"], 6: ["hexagon"]}.get(len(corners), [])
    for kind in kinds:
        for first in range(len(corners)):
            start, end = corners[first - 1], corners[first]
            direction = heading(start, end) * (1j if kind == "triangle" else 1)
            box = Box.around(corner / direction for corner in corners)
            before, after = (start / direction - box.low).real, (box.high - end / direction).real
            inset = before - after if kind == "parallelogram" else (before + after) / 2
            yield Form(kind, box.centre * direction, box.size, direction, 0 if kind == "triangle" else inset)
