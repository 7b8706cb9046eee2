"""Vary a real example as another hand might have drawn it.

Orientation and drawing direction change little or not at all, since classes may differ in nothing else.
"""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd.ink.drawing import Stroke
from sketchd_training.synthesis.curves import bounds, curve_of, scatter, stroke_of
from sketchd_training.synthesis.habits import Mark


def vary(strokes: Sequence[Stroke], rng: Generator) -> list[Stroke]:
    """One symbol, by itself."""
    return _distorted(_redrawn(strokes, rng), rng, strength=1)


def vary_page(marks: Sequence[Mark], rng: Generator) -> list[Mark]:
    """Each symbol changes less than it would alone, so that it still meets its neighbours."""
    varied = []
    for item, run in groupby(marks, key=lambda mark: mark.item):
        strokes, _, pauses = zip(*run, strict=True)
        redrawn = _distorted(_redrawn(strokes, rng), rng, strength=0.5)
        known = pauses if len(redrawn) == len(strokes) else (pauses[0], *[np.nan] * (len(redrawn) - 1))
        varied += [Mark(stroke, item, pause) for stroke, pause in zip(redrawn, known, strict=True)]
    warp = _warp([curve_of(mark.stroke) for mark in varied], rng, turn=0.03, skew=0.09, bend=0.08)
    return [mark._replace(stroke=stroke_of(warp(curve_of(mark.stroke)), mark.stroke.t_ms)) for mark in varied]


def _redrawn(strokes: Sequence[Stroke], rng: Generator) -> list[Stroke]:
    """Sometimes with a stroke gone over again, broken, or joined to the next."""
    redrawn = list(strokes)
    size = abs(bounds([curve_of(stroke) for stroke in strokes])[1])
    chosen = int(rng.integers(len(strokes)))
    habit, curve, time = rng.random(), curve_of(strokes[chosen]), strokes[chosen].t_ms

    def part(points: slice, shift: complex = 0) -> Stroke:
        return stroke_of(curve[points] + shift, None if time is None else time[points])

    cut = int(rng.uniform(0.25, 0.75) * len(curve))
    if habit < 0.05:
        redrawn.insert(chosen + 1, part(slice(None), scatter(rng, 0.012 * size)))
    elif habit < 0.1:  # a touch-up, once the symbol is done
        start = int(rng.integers(len(curve) - cut // 2))
        redrawn.append(part(slice(start, start + max(cut // 2, 1)), scatter(rng, 0.012 * size)))
    elif habit < 0.17 and len(curve) >= 8:
        redrawn[chosen : chosen + 1] = part(slice(cut + 1)), part(slice(cut, None))
    elif 0.17 <= habit < 0.35 and chosen + 1 < len(strokes):
        following = curve_of(strokes[chosen + 1])
        if abs(following[0] - curve[-1]) < 0.08 * size:
            redrawn[chosen : chosen + 2] = [stroke_of(np.concatenate((curve, following)))]
    return redrawn


def _distorted(strokes: Sequence[Stroke], rng: Generator, strength: float) -> list[Stroke]:
    curves = [curve_of(stroke) for stroke in strokes]
    size = abs(bounds(curves)[1])
    warp = _warp(curves, rng, turn=0.07 * strength, skew=0.07 * strength, bend=0.1 * strength)
    moved = (
        curve + strength * (scatter(rng, 0.012 * size) + scatter(rng, 0.035) * (curve - curve.mean()))
        for curve in curves
    )
    return [stroke_of(warp(curve), stroke.t_ms) for curve, stroke in zip(moved, strokes, strict=True)]


def _warp(
    curves: Sequence[Points], rng: Generator, turn: float, skew: float, bend: float
) -> Callable[[Points], Points]:
    """A random turn, stretch, shear and bend, about the middle of these curves."""
    centre, extent = bounds(curves)
    size = abs(extent) or 1
    turning, skewing = np.exp(1j * rng.normal(0, turn)), scatter(rng, skew)
    xx, xy, yy = rng.normal(0, bend, (3, 2)) @ (1, 1j) / size

    def warp(curve: Points) -> Points:
        offset = curve - centre
        x, y = offset.real, offset.imag
        warped: Points = centre + turning * (
            offset + skewing * offset.conj() + xx * x * x + xy * x * y + yy * y * y
        )
        return warped

    return warp
