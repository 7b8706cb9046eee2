"""The accidents of real ink, added to finished strokes. Lengths are in heights of a capital letter."""

import numpy as np
from numpy.random import Generator

from sketchd_training.synthesis.curves import (
    Outline,
    bounds,
    circular,
    distances,
    evenly,
    moved,
    scatter,
    sized,
)
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.phrases import weighted
from sketchd_training.synthesis.shapes import shape

_STRAY_SHARE = 0.008  # of written strokes are followed by a dot that means nothing
_LOOKALIKE_SHARE = 0.03  # of written strokes
_LOOKALIKES = {"ellipse": 6, "cross": 6, "line": 3, "triangle": 2, "arc": 2} | dict.fromkeys(
    ("check", "curve", "polyline", "rectangle"), 1
)


def with_lookalikes(writing: Outline, hand: Hand, rng: Generator) -> Outline:
    """Some letters become neat little shapes, as o, x and Δ often are. Only their context can tell."""
    if len(writing) < 3:
        return writing
    strokes: Outline = []
    for stroke, chance in zip(writing, rng.random(len(writing)).tolist(), strict=True):
        if chance < _LOOKALIKE_SHARE and 0.4 < abs((box := bounds([stroke]))[1]) < 1.9:
            lookalike = shape(weighted(_LOOKALIKES, rng), hand, rng)
            strokes += moved(sized(lookalike, abs(box[1]) * rng.uniform(0.9, 1.35)), box[0])
        else:
            strokes.append(stroke)
    return strokes


def neatened(writing: Outline, rng: Generator) -> Outline:
    """As a very tidy writer's, or a mouse's: bars are straight, and noughts are true ellipses."""
    strokes = []
    for stroke in writing:
        (centre, extent), chord, length = bounds([stroke]), abs(stroke[-1] - stroke[0]), distances(stroke)[-1]
        if chord > 0.88 * length:
            stroke = stroke[[0, -1]]
        elif (
            chord < 0.35 * abs(extent) and 1.9 < length / abs(extent) < 2.7 and min(extent.real, extent.imag)
        ):
            ring = circular(float(np.angle(stroke[0] - centre)), -rng.uniform(6.1, 7)) / 2
            stroke = centre + ring.real * extent.real + 1j * ring.imag * extent.imag
        strokes.append(stroke)
    return strokes


def with_stray_dot(writing: Outline, rng: Generator) -> Outline:
    if rng.random() >= _STRAY_SHARE * len(writing):
        return writing
    after = int(rng.integers(len(writing))) + 1
    return [*writing[:after], rng.choice(writing[after - 1], 1) + scatter(rng, 0.4), *writing[after:]]


def with_false_starts(strokes: Outline, share: float, rng: Generator) -> Outline:
    """The pen bounces as it lands, and leaves a dot or a scrap where the stroke then begins."""
    bounced: Outline = []
    for stroke, chance in zip(strokes, rng.random(len(strokes)).tolist(), strict=True):
        if chance < share:
            bounced.append(stroke[0] + scatter(rng, 0.08) + np.array([0, scatter(rng, 0.06)]))
        bounced.append(stroke)
    return bounced


def with_mended_ends(outline: Outline, rng: Generator) -> Outline:
    """One or two ends of its strokes fall short, and are finished afterwards."""
    strokes = list(outline)
    for index in rng.permutation(len(outline))[: rng.integers(1, 3)].tolist():
        way = rng.choice([1, -1])
        points = evenly(outline[index][::way], 200)
        mended = min(round(200 * rng.uniform(0.2, 1.3) / (distances(points)[-1] + 0.1)) + 2, 60)
        strokes[index] = points[: 200 - int(mended * rng.random())][::way]
        strokes.append(points[-mended:] + scatter(rng, 0.05))
    return strokes
