"""Drawings of everyday shapes, from which the bundled model is trained."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from sketchd.ink.drawing import Drawing
from sketchd_training.synthesis.arrows import loose_arrow
from sketchd_training.synthesis.boxes import BOXES, polygon
from sketchd_training.synthesis.connectors import CONNECTORS
from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    bow,
    scatter,
    spread_between,
    stretched,
    stroke_of,
)
from sketchd_training.synthesis.hand import Hand, error_size
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.open_shapes import OPEN_SHARES, open_shape
from sketchd_training.synthesis.planning import shuffled

# Lines and ellipses are also letters and parts of other things, which must not outnumber them.
# Arrows and rectangles vary the most.
WEIGHTS = {"line": 3, "ellipse": 4, "arrow": 4, "rectangle": 3}
# Turned by any angle, a diamond is a parallelogram, and so is told from it only by standing upright.
_TURNED_SHARES = {
    "ellipse": 0.3,
    "hexagon": 0.15,
    "pentagon": 0.25,
    "polygon": 0.25,
    "rectangle": 0.45,
    "stadium": 0.15,
    "triangle": 0.35,
}
_THIN_SHARE = 0.12  # of rectangles are bars, up to 40 times as long as they are thick
# With their corners cut further, these would be lines, ellipses and curves.
_MOST_HASTE = {"arrow": 0.022, "hexagon": 0.02, "pentagon": 0.028, "polygon": 0.012, "polyline": 0.02}
_CAREFUL_POINTS = 500
# In heights of a box or sizes of an arrowhead. Larger errors would hide a thin box's gap or a small head.
_MOST_ERROR_SIZE = 9


def synthetic_shapes(per_label: int, seed: int = 0, ink: OpenInk | None = None) -> Iterator[Drawing]:
    """With `ink`, some are variations on real drawings."""
    rng = np.random.default_rng(seed)
    for label in OUTLINES:
        for _ in range(per_label * WEIGHTS.get(label, 1)):
            yield draw_shape(label, rng, ink)


def draw_shape(label: str, rng: Generator, ink: OpenInk | None = None) -> Drawing:
    return Drawing([stroke_of(curve) for curve in shape(label, Hand.random(rng), rng, ink)], label)


def shape(label: str, hand: Hand, rng: Generator, ink: OpenInk | None = None) -> Outline:
    """Its strokes in drawing order, at no particular size."""
    if ink is not None and rng.random() < OPEN_SHARES.get(label, 0):
        return open_shape(label, ink, rng)
    strokes = OUTLINES[label](rng)
    return careful(hand, label).draw(strokes, rng, min(error_size(strokes), _MOST_ERROR_SIZE))


def careful(hand: Hand, label: str) -> Hand:
    """Slowed down, if this shape needs sharp corners."""
    if label not in _MOST_HASTE:
        return hand
    return replace(hand, haste=min(hand.haste, _MOST_HASTE[label]), max_points=_CAREFUL_POINTS)


def _box(label: str, rng: Generator) -> Outline:
    least, most = BOXES[label].aspects
    is_regular = least < 1 and rng.random() < 0.35
    aspect = max(rng.normal(1.05, 0.1), least) if is_regular else spread_between(rng, least, most)
    turn = complex(np.exp(1j * rng.normal(0, 0.07)))
    if label == "rectangle" and rng.random() < _THIN_SHARE:
        aspect, turn = spread_between(rng, most, 40), any_heading(rng, 0.8)
    elif rng.random() < _TURNED_SHARES.get(label, 0):
        could_be_diamond = label == "rectangle" and 0.72 < aspect < 1.4
        turn = np.exp(1j * rng.uniform(-0.45, 0.45)) if could_be_diamond else any_heading(rng, 0.15)
    return [stroke * turn for stroke in BOXES[label].strokes(aspect, rng)]


def _connector(label: str, rng: Generator) -> Outline:
    return [CONNECTORS[label](rng)]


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
    "arrow": loose_arrow,
    "check": _check,
    "cross": _cross,
    "star": _star,
    **{label: partial(_connector, label) for label in CONNECTORS},
    **{label: partial(_box, label) for label in BOXES},
}
