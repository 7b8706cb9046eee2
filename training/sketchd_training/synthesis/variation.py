"""Vary a real example as another hand might have drawn it.

Orientation and drawing direction change little or not at all, since classes may differ in nothing else.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd.ink.drawing import Stroke
from sketchd_training.synthesis.curves import bounds, curve_of, scatter, stroke_of
from sketchd_training.synthesis.habits import NO_ITEM, Mark

_MEETING = 0.12  # of a symbol's diagonal: ends this near could have been one stroke


class Turn(NamedTuple):
    factor: complex
    mirrored: bool

    def of_curve(self, curve: Points) -> Points:
        return self.factor * (curve.conj() if self.mirrored else curve)

    def of_stroke(self, stroke: Stroke) -> Stroke:
        return stroke_of(self.of_curve(curve_of(stroke)), stroke.t_ms)


def backwards(stroke: Stroke) -> Stroke:
    return Stroke(stroke.xy[::-1], stroke.t_ms)


def vary(strokes: Sequence[Stroke], rng: Generator) -> list[Stroke]:
    """One symbol, by itself."""
    return distorted(redrawn(strokes, rng), rng, strength=1)


def turn_page(marks: Sequence[Mark], turn: Turn, is_writing: Sequence[bool]) -> list[Mark]:
    """Writing moves with the rest but stays upright."""
    turned = []
    for item, run in groupby(marks, key=lambda mark: mark.item):
        held = list(run)
        curves = [curve_of(mark.stroke) for mark in held]
        if item != NO_ITEM and is_writing[item]:
            centre = np.array(bounds(curves)[0])
            curves = [curve + turn.of_curve(centre) - centre for curve in curves]
        else:
            curves = list(map(turn.of_curve, curves))
        turned += [
            mark._replace(stroke=stroke_of(curve, mark.stroke.t_ms))
            for mark, curve in zip(held, curves, strict=True)
        ]
    return turned


def vary_page(marks: Sequence[Mark], may_reverse: Sequence[bool], rng: Generator) -> list[Mark]:
    """Each symbol changes less than it would alone, so that it still meets its neighbours."""
    varied = []
    for item, run in groupby(marks, key=lambda mark: mark.item):
        strokes, _, pauses = zip(*run, strict=True)
        if item != NO_ITEM and may_reverse[item] and rng.random() < 0.3:
            strokes = in_another_order(strokes, rng)
        again = distorted(redrawn(strokes, rng), rng, strength=0.5)
        known = pauses if len(again) == len(pauses) else (pauses[0], *[np.nan] * (len(again) - 1))
        varied += [Mark(stroke, item, pause) for stroke, pause in zip(again, known, strict=True)]
    warp = _warp([curve_of(mark.stroke) for mark in varied], rng, turn=0.03, skew=0.09, bend=0.08)
    return [mark._replace(stroke=stroke_of(warp(curve_of(mark.stroke)), mark.stroke.t_ms)) for mark in varied]


def in_another_order(strokes: Sequence[Stroke], rng: Generator) -> tuple[Stroke, ...]:
    """Some strokes backwards, and then either shuffled or joined wherever their ends meet."""
    changed = [backwards(stroke) if rng.random() < 0.4 else stroke for stroke in strokes]
    if rng.random() < 0.5:
        return tuple(changed[index] for index in rng.permutation(len(changed)))
    reach = _MEETING * abs(bounds([curve_of(stroke) for stroke in strokes])[1])
    curves = [curve_of(changed[0])]
    for curve in map(curve_of, changed[1:]):
        ways = [
            (first, second) for first in (curves[-1], curves[-1][::-1]) for second in (curve, curve[::-1])
        ]
        first, second = min(ways, key=lambda way: abs(way[0][-1] - way[1][0]))
        if abs(first[-1] - second[0]) < reach:
            curves[-1] = np.concatenate((first, second))
        else:
            curves.append(curve)
    return tuple(map(stroke_of, curves))


def redrawn(strokes: Sequence[Stroke], rng: Generator) -> list[Stroke]:
    """Sometimes with a stroke gone over again, broken, or joined to the next."""
    again = list(strokes)
    size = abs(bounds([curve_of(stroke) for stroke in strokes])[1])
    chosen = int(rng.integers(len(strokes)))
    habit, curve, time = rng.random(), curve_of(strokes[chosen]), strokes[chosen].t_ms

    def part(points: slice, shift: complex = 0) -> Stroke:
        return stroke_of(curve[points] + shift, None if time is None else time[points])

    cut = int(rng.uniform(0.25, 0.75) * len(curve))
    if habit < 0.02:  # seldom, since a doubled line may be what tells two symbols apart
        again.insert(chosen + 1, part(slice(None), scatter(rng, 0.012 * size)))
    elif habit < 0.08:  # a touch-up, once the symbol is done
        start = int(rng.integers(len(curve) - cut // 2))
        again.append(part(slice(start, start + max(cut // 2, 1)), scatter(rng, 0.012 * size)))
    elif habit < 0.17 and len(curve) >= 8:
        again[chosen : chosen + 1] = part(slice(cut + 1)), part(slice(cut, None))
    elif 0.17 <= habit < 0.35 and chosen + 1 < len(strokes):
        following = curve_of(strokes[chosen + 1])
        if abs(following[0] - curve[-1]) < _MEETING * size:
            again[chosen : chosen + 2] = [stroke_of(np.concatenate((curve, following)))]
    return again


def distorted(strokes: Sequence[Stroke], rng: Generator, strength: float) -> list[Stroke]:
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
