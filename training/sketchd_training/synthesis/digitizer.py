"""What a device does to ink: jitter, coarse sampling, rounding and unequal axes.

It treats a page's writing and drawing alike, so that rough ink is no sign of either.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import Outline, distances, spread_between, stretched

_MOST_POINTS = 400  # in a stroke; a long one is drawn faster


@dataclass(frozen=True)
class Digitizer:
    """Lengths are in heights of a capital letter."""

    step: float  # between samples
    jitter: float
    grid: float  # points are rounded to this, unless it is 0
    aspect: float

    @classmethod
    def random(cls, rng: Generator) -> Self:
        return cls(
            step=spread_between(rng, 0.03, 0.08) if rng.random() < 0.7 else rng.uniform(0.08, 0.25),
            jitter=spread_between(rng, 0.005, 0.03) if rng.random() < 0.35 else rng.uniform(0, 0.004),
            grid=spread_between(rng, 0.012, 0.07) if rng.random() < 0.3 else 0,
            aspect=np.exp(rng.normal(0, 0.06)),
        )

    def record(self, strokes: Outline, rng: Generator) -> Outline:
        return [self._record(stretched(stroke, self.aspect), rng) for stroke in strokes]

    def _record(self, stroke: Points, rng: Generator) -> Points:
        along = distances(stroke)
        count = min(int(along[-1] / self.step + rng.uniform(1, 2.5)), _MOST_POINTS)
        points: Points = np.interp(np.linspace(0, along[-1], count), along, stroke)
        noise = rng.normal(0, self.jitter / 2**0.5, 2 * count + 2).view(np.complex128)
        points += noise[1:] + noise[:-1]  # a device's errors last a little
        if self.grid:
            points[:] = np.round(points / self.grid) * self.grid
        return points
