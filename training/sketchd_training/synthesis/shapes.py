"""Synthetic drawings of everyday shapes, from which the bundled model is trained."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from sketchd.ink.drawing import Drawing
from sketchd_training.synthesis.arrows import elbows, loose_arrow
from sketchd_training.synthesis.boxes import BOXES, polygon
from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    bow,
    circular,
    either_way,
    scatter,
    spread_between,
    stretched,
    stroke_of,
)
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.planning import shuffled

# Lines and ellipses are also letters and parts of other things, which must not outnumber them.
# Arrows vary the most.
_WEIGHTS = {"line": 3, "ellipse": 4, "arrow": 3}
# Turned by any angle, a diamond is a parallelogram, and so is told from it only by standing upright.
_TURNED_SHARES = {
    "ellipse": 0.3,
    "hexagon": 0.15,
    "pentagon": 0.25,
    "rectangle": 0.12,
    "stadium": 0.15,
    "triangle": 0.35,
}


def synthetic_shapes(per_label: int, seed: int = 0) -> Iterator[Drawing]:
    rng = np.random.default_rng(seed)
    for label in OUTLINES:
        for _ in range(per_label * _WEIGHTS.get(label, 1)):
            yield draw_shape(label, rng)


def draw_shape(label: str, rng: Generator) -> Drawing:
    curves = Hand.random(rng).draw(OUTLINES[label](rng), rng)
    return Drawing([stroke_of(curve) for curve in curves], label)


def _box(label: str, rng: Generator) -> Outline:
    least, most = BOXES[label].aspects
    is_regular = least < 1 and rng.random() < 0.35
    aspect = max(rng.normal(1.05, 0.1), least) if is_regular else spread_between(rng, least, most)
    turn = np.exp(1j * rng.normal(0, 0.07))
    would_be_diamond = label == "rectangle" and 0.6 < aspect < 1.7
    if rng.random() < _TURNED_SHARES.get(label, 0) and not would_be_diamond:
        turn = any_heading(rng, 0.35)
    return [stroke * turn for stroke in BOXES[label].strokes(aspect, rng)]


def _line(rng: Generator) -> Outline:
    return [np.array([0, any_heading(rng, 0.3)])]


def _arc(rng: Generator) -> Outline:
    if rng.random() < 0.3:
        curve = bow(0, 1, rng.uniform(0.13, 0.6))
    else:
        curve = stretched(circular(rng.uniform(0, 7), rng.uniform(1.3, 4.6)), rng.uniform(1, 1.4))
    return [either_way(curve, rng) * any_heading(rng, 0.3)]


def _polyline(rng: Generator) -> Outline:
    if rng.random() < 0.5:
        return [elbows(rng) * any_heading(rng, 0.9)]
    legs = rng.uniform(0.4, 1, rng.choice([2, 2, 3, 3, 4, 5]))
    bends = rng.uniform(0.8, 2.4, len(legs)) * np.resize([1, -1], len(legs)) * rng.choice([1, -1])
    path = np.concatenate(([0], (legs * np.exp(1j * bends.cumsum())).cumsum())) * any_heading(rng)
    middle = path[1] - (path[0] + path[-1]) / 2
    is_like_check = len(legs) == 2 and middle.imag > 0.7 * abs(middle)
    return [-path if is_like_check else path]


def _star(rng: Generator) -> Outline:
    if rng.random() < 0.6:
        vertices, sloppiness = np.exp(4j * np.pi * np.arange(5) / 5), 0.09
    else:
        count = 2 * rng.choice([5, 5, 5, 5, 6, 7])
        radii, sloppiness = np.resize([1, rng.uniform(0.33, 0.55)], count), 0.05
        vertices = np.exp(2j * np.pi * np.arange(count) / count) * radii
    vertices = stretched(-1j * vertices * np.exp(1j * rng.normal(0, 0.2)), spread_between(rng, 0.7, 1.4))
    return polygon(vertices + rng.normal(0, 0.12) * vertices.imag, rng, sloppiness, lifts=0.08)


def _check(rng: Generator) -> Outline:
    short = rng.uniform(0.17, 0.6) * np.exp(-1j * rng.uniform(1.75, 2.65))
    long = np.exp(-1j * rng.uniform(0.65, 1.3))
    flourish = rng.random() * (rng.random() < 0.55)
    path = np.concatenate((bow(short, 0, -0.45 * flourish * rng.random()), bow(0, long, -0.13 * flourish)))
    if rng.random() < 0.15:  # the pen comes up into it
        path = np.append(short + rng.uniform(0.05, 0.2) * np.exp(1j * rng.uniform(1.9, 2.8)), path)
    return [path[::-1] if rng.random() < 0.08 else path]


def _cross(rng: Generator) -> Outline:
    is_upright = rng.random() < 0.15
    slant = np.pi / 4 if is_upright else rng.uniform(0.55, 1.1)
    turn = np.exp(0.25j * np.pi * is_upright)
    bars = [
        np.array([-1, 1]) * turn * np.exp(side * 1j * slant + scatter(rng, 0.1)) + scatter(rng, 0.09)
        for side in (1, -1)
    ]
    bars = shuffled(bars, rng)
    return [np.concatenate(bars)] if not is_upright and rng.random() < 0.06 else bars


OUTLINES: dict[str, Callable[[Generator], Outline]] = {
    "arc": _arc,
    "arrow": loose_arrow,
    "check": _check,
    "cross": _cross,
    "line": _line,
    "polyline": _polyline,
    "star": _star,
    **{label: partial(_box, label) for label in BOXES},
}
