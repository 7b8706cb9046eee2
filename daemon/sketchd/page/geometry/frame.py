"""A tilted box: the centre, axes and angle of a symmetric shape."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from sketchd.features.arrays import Points
from sketchd.page.geometry.plane import sides_of, unit
from sketchd.page.geometry.snapping import SNAP_RATIO, SNAP_TILT, levelled, nearest_axis


class Frame(NamedTuple):
    centre: complex
    half_width: float
    half_height: float
    direction: complex  # of its width

    @classmethod
    def around(cls, hull: list[complex], directions: Sequence[complex] = ()) -> Self:
        """The box of least area in these directions, or else in any: that is along a side of the hull."""
        tried = np.array(directions or [unit(side) for side in sides_of(hull)], dtype=complex)
        xy = (np.array(hull)[:, None] * tried.conj()).view(np.float64)
        low, high = xy.min(axis=0).view(np.complex128), xy.max(axis=0).view(np.complex128)
        half = (high - low) / 2
        best = int((half.real * half.imag).argmin())
        direction, extent = tried.item(best), half.item(best)
        return cls((low.item(best) + extent) * direction, extent.real, extent.imag, direction)

    def at(self, x: float, y: float) -> complex:
        """The sides are at -1 and 1."""
        return self.centre + complex(x * self.half_width, y * self.half_height) * self.direction

    def local(self, points: Points) -> Points:
        """Along its width and height, from its centre."""
        return (points - self.centre) * self.direction.conjugate()

    def turned(self, quarter: complex) -> "Frame":
        """The same box, with its direction multiplied by 1, i, -1 or -i."""
        width, height = self.half_width, self.half_height
        return Frame(
            self.centre, *((height, width) if quarter.imag else (width, height)), self.direction * quarter
        )

    def upright(self) -> "Frame":
        """The same box, with its width within 45 degrees of level."""
        return self.turned(nearest_axis(self.direction).conjugate())

    def level(self) -> "Frame":
        return self._replace(direction=levelled(self.direction, SNAP_TILT))

    def evened(self) -> "Frame":
        """A square, if it nearly is one."""
        shorter, longer = sorted((self.half_width, self.half_height))
        mean = (shorter + longer) / 2
        return self._replace(half_width=mean, half_height=mean) if shorter >= SNAP_RATIO * longer else self
