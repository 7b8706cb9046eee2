"""What a quick pen does to writing: it rounds corners, and flicks as it lands and leaves."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import Outline, scatter, spread_between


@dataclass(frozen=True)
class Penning:
    """Lengths are in heights of a capital. Unlike `Hand`, it works on many strokes at once, for speed."""

    rounding: int  # passes of smoothing
    hooks: float  # the chance of one at each end of a stroke
    hook_size: float  # between its points

    @classmethod
    def random(cls, rng: Generator, haste: float) -> Self:
        """`haste` is from 0 to 1."""
        return cls(
            rounding=int(rng.integers(1, 4) + haste * rng.uniform(2, 12)),
            hooks=rng.uniform(0, 0.8) ** 2,
            hook_size=spread_between(rng, 0.01, 0.055),
        )

    def trace(self, strokes: Outline, rng: Generator) -> Outline:
        """Their points should be about a twentieth apart."""
        strokes = [self._hooked(stroke, rng) for stroke in strokes]
        points, ends = np.concatenate(strokes), np.cumsum([len(stroke) for stroke in strokes])
        is_inner = np.ones(len(points), bool)
        is_inner[ends - 1] = is_inner[ends[:-1]] = False
        for _ in range(self.rounding):
            points[1:-1] += is_inner[1:-1] * np.diff(points, 2) / 4
        return np.split(points, ends[:-1])

    def _hooked(self, stroke: Points, rng: Generator) -> Points:
        """The pen flicks as it lands or leaves. A hook has three points, so that it outlasts rounding."""
        if len(stroke) > 5 and rng.random() < self.hooks:
            stroke = np.append(stroke[0] + scatter(rng, self.hook_size) * np.arange(3, 0, -1), stroke)
        if len(stroke) > 5 and rng.random() < self.hooks:
            stroke = np.append(
                stroke, stroke[-1] + (scatter(rng, self.hook_size) + 0.01 - 0.01j) * np.arange(1, 4)
            )
        return stroke
