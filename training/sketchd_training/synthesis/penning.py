"""What the pen and the digitizer do to writing: rounding, hooks, tremor, and coarse sampling."""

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
    tremor: float
    stride: int  # one point in this many is kept
    grid: float  # points are rounded to this, unless it is 0

    @classmethod
    def random(cls, rng: Generator, haste: float) -> Self:
        """`haste` is from 0 to 1."""
        return cls(
            rounding=int(rng.integers(1, 4) + haste * rng.uniform(2, 12)),
            hooks=rng.uniform(0, 0.8) ** 2,
            hook_size=spread_between(rng, 0.01, 0.055),
            tremor=spread_between(rng, 0.005, 0.02) if rng.random() < 0.12 else rng.uniform(0, 0.003),
            stride=int(rng.choice([1, 1, 1, 1, 2, 2, 2, 3, 4])),
            grid=spread_between(rng, 0.012, 0.07) if rng.random() < 0.25 else 0,
        )

    def trace(self, strokes: Outline, rng: Generator) -> Outline:
        strokes = [self._hooked(stroke, rng) for stroke in strokes]
        points, counts = np.concatenate(strokes), np.array([len(stroke) for stroke in strokes])
        ends = counts.cumsum()
        places = np.arange(len(points)) - np.repeat(ends - counts, counts)
        is_inner = places > 0
        is_inner[ends - 1] = False
        for _ in range(self.rounding):
            points[1:-1] += is_inner[1:-1] * np.diff(points, 2) / 4
        noise = rng.normal(0, self.tremor / 2, (len(points) + 3, 2)) @ (1, 1j)
        points += np.convolve(noise, np.ones(4), "valid")
        if self.grid:
            points = np.round(points / self.grid) * self.grid
        is_kept = ~is_inner | (places % self.stride == 0)
        return np.split(points[is_kept], is_kept.cumsum()[ends[:-1] - 1])

    def _hooked(self, stroke: Points, rng: Generator) -> Points:
        """The pen flicks as it lands or leaves. A hook has three points, so that it outlasts rounding."""
        if len(stroke) > 5 and rng.random() < self.hooks:
            stroke = np.append(stroke[0] + scatter(rng, self.hook_size) * np.arange(3, 0, -1), stroke)
        if len(stroke) > 5 and rng.random() < self.hooks:
            stroke = np.append(
                stroke, stroke[-1] + (scatter(rng, self.hook_size) + 0.01 - 0.01j) * np.arange(1, 4)
            )
        return stroke
