"""A hand that traces ideal strokes. All synthetic shapes, handwriting and users' outlines go through it."""

from dataclasses import dataclass
from statistics import median
from typing import Self

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    bounds,
    corners,
    distances,
    scatter,
    spread_between,
    turns,
    waves,
    without_repeats,
)

_RULER_SHARE = 0.07  # of hands are a program's or a ruler's
_BLUR_STEPS = 1.5  # samples in one deviation of the smoothing


@dataclass(frozen=True)
class Hand:
    unsteadiness: float  # about 1; 0 leaves strokes as they are
    haste: float  # how far corners are cut, as a share of the size
    hooks: float  # the chance of one at each end of a stroke
    max_points: int = 240  # in a stroke; a long one is smoothed more, to keep to it

    @classmethod
    def random(cls, rng: Generator) -> Self:
        if rng.random() < _RULER_SHARE:
            return cls(0, 0, 0)
        return cls(rng.uniform(0.25, 1.5), spread_between(rng, 0.006, 0.04), rng.uniform(0, 0.7) ** 2)

    def draw(self, strokes: Outline, rng: Generator, size: float | None = None) -> Outline:
        """One symbol, perhaps with a touch-up. Errors grow with `size`, which is by default its own."""
        if not self.unsteadiness:
            return strokes
        size = error_size(strokes) if size is None else size
        curves = [self.trace(stroke, size, rng) for stroke in strokes]
        if len(curves) > 1 and rng.random() < 0.08:
            after = int(rng.integers(len(curves)))
            curves.insert(int(rng.integers(after, len(curves))) + 1, _touch_up(curves[after], size, rng))
        return curves

    def trace(self, stroke: Points, size: float, rng: Generator) -> Points:
        line = without_repeats(stroke) / size
        if len(line) < 2 or not self.unsteadiness:
            return stroke
        line = self._misjudged(line, rng)
        curve = self._followed(line, rng)
        length = distances(line)[-1]
        for depth, cycles in (0.007, 0.7), (0.0018, 3.5):
            across, down = (waves(rng, len(curve), cycles * length) for _ in range(2))
            curve += depth * self.unsteadiness * (across + 1j * down)
        for _ in range(2):
            curve = (_hooked(curve, min(length, 1), rng) if rng.random() < self.hooks else curve)[::-1]
        return curve * size

    def _misjudged(self, line: Points, rng: Generator) -> Points:
        """Each end falls short or overshoots."""
        ends, inward = [0, -1], line[[1, -2]] - line[[0, -1]]
        errors = rng.normal(0, 0.016 * self.unsteadiness, 2) / np.abs(inward)
        line[ends] += inward * np.clip(errors, -0.4, 0.4)
        return line

    def _followed(self, line: Points, rng: Generator) -> Points:
        """Sampled in time. Sides bow, and a corner stays sharp only if the pen slows down for it."""
        along = distances(line)
        runs = np.diff(along[[0, *corners(line), -1]])
        blur = max(min(self.haste, 0.3 * median(runs.tolist())), _BLUR_STEPS * along[-1] / self.max_points)
        waits = np.zeros(len(line))
        waits[1:-1] = blur * turns(line) * rng.exponential(0.8, len(line) - 2)
        leaves = along + waits.cumsum()
        times = np.column_stack((leaves - waits, leaves)).ravel()
        ticks = np.linspace(0, times[-1], int(times[-1] / blur * _BLUR_STEPS) + 4)
        places = np.interp(ticks, times, np.arange(len(times)) // 2)
        side = np.minimum(places.astype(int), len(line) - 2)
        share, steps = places - side, np.diff(line)
        bows = rng.normal(0, 0.07 * self.unsteadiness, len(steps)) / np.maximum(np.abs(steps), 1)
        curve: Points = line[side] + steps[side] * (share + 1j * bows[side] * share * (1 - share))
        for _ in range(round(2 * _BLUR_STEPS**2)):
            curve[1:-1] = (curve[:-2] + 2 * curve[1:-1] + curve[2:]) / 4
        return curve


def error_size(strokes: Outline) -> float:
    """The size that errors grow with. People aim better across a thin shape than its length would suggest."""
    extent = bounds(strokes)[1]
    return min(abs(extent), 0.5 * abs(extent) + 1.5 * min(extent.real, extent.imag))


def _hooked(curve: Points, reach: float, rng: Generator) -> Points:
    """The pen flicks as it lands or leaves, or goes back over its ink."""
    if rng.random() < 0.2:
        back = curve[-2 : -2 - max(int(len(curve) * rng.uniform(0, 0.12)), 1) : -1]
        return np.append(curve, back + scatter(rng, 0.006))
    return np.append(curve, curve[-1] + any_heading(rng) * reach * spread_between(rng, 0.008, 0.05))


def _touch_up(curve: Points, size: float, rng: Generator) -> Points:
    """A dab where the stroke ended, or part of it again."""
    count = 2 if rng.random() < 0.4 else int(len(curve) * rng.uniform(0.15, 1)) + 2
    return curve[-count:] + scatter(rng, 0.01 * size)
