"""Vary a real example as another hand might have drawn it.

Orientation and drawing direction change little or not at all, since classes may differ in nothing else.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from sketchd.ink.drawing import Stroke
from sketchd_training.synthesis.curves import bounds, curve_of, scatter, stroke_of


def vary(strokes: Sequence[Stroke], rng: Generator) -> list[Stroke]:
    curves, times = [curve_of(stroke) for stroke in strokes], [stroke.t_ms for stroke in strokes]
    centre, extent = bounds(curves)
    curves = [(curve - centre) / (abs(extent) or 1) for curve in curves]

    chosen = int(rng.integers(len(curves)))
    habit, curve, time = rng.random(), curves[chosen], times[chosen]
    if habit < 0.08:  # going over a stroke again
        curves.insert(chosen + 1, curve + scatter(rng, 0.012))
        times.insert(chosen + 1, time)
    elif habit < 0.16 and len(curve) >= 8:  # lifting the pen on the way
        cut = int(rng.uniform(0.25, 0.75) * len(curve))
        curves[chosen : chosen + 1] = curve[: cut + 1], curve[cut:]
        times[chosen : chosen + 1] = (None, None) if time is None else (time[: cut + 1], time[cut:])

    turn = np.exp(1j * rng.normal(0, 0.07))
    skew = scatter(rng, 0.07)  # stretch and shear
    bends = rng.normal(0, 0.1, (3, 2)) @ (1, 1j)
    varied = []
    for curve in curves:
        moved = curve + scatter(rng, 0.012) + scatter(rng, 0.035) * (curve - curve.mean())
        x, y = moved.real, moved.imag
        varied.append(
            turn * (moved + skew * moved.conj() + bends[0] * x * x + bends[1] * x * y + bends[2] * y * y)
        )
    return [stroke_of(curve, time) for curve, time in zip(varied, times, strict=True)]
