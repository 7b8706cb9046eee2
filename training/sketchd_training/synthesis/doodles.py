"""Synthetic ink that is no symbol: scribbles, handwriting, little pictures and taps."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    bounds,
    bow,
    circular,
    ink_per_diagonal,
    scatter,
    spread_between,
    stretched,
    stroke_of,
    waves,
)
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.marks import block_arrow, brace
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.open_shapes import open_doodle
from sketchd_training.synthesis.phrases import phrase, weighted

_POINTS = 80
_LEAST_SCRIBBLE = 3.3  # diagonals of ink; the zigzags and waves among the shapes have under 3


def non_symbols(count: int, seed: int = 0, ink: OpenInk | None = None) -> Iterator[Drawing]:
    """Drawings that the bundled model must reject."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        yield Drawing([stroke_of(curve) for curve in non_symbol(rng, ink)], NO_SYMBOL)


def non_symbol(rng: Generator, ink: OpenInk | None = None) -> Outline:
    """A drawing that is none of the everyday shapes."""
    if ink is not None and rng.random() < 0.5:
        return open_doodle(ink, rng)
    if rng.random() < 0.2:
        return Hand.random(rng).draw(weighted({block_arrow: 1, brace: 1}, rng)(rng), rng)
    return picture(rng) if rng.random() < 0.55 else _scribble(rng)


def _scribble(rng: Generator) -> Outline:
    """A doodle with too much ink for a zigzag or a wave."""
    while ink_per_diagonal(curves := doodle(rng)) < _LEAST_SCRIBBLE:
        pass
    return curves


def doodle(rng: Generator) -> list[Points]:
    makers = (_wander, _wander, _tangle, _hatching, _coil)
    return makers[rng.integers(len(makers))](rng)


def writing(rng: Generator) -> list[Points]:
    """A short word or formula; never one letter, which may well be someone's symbol."""
    if rng.random() < 0.2:
        return _scrawl(rng) if rng.random() < 0.4 else _letters(rng)
    return Penmanship.random(rng).write([phrase(rng, rng.choice([2, 3, 3, 4, 5, 6]))], rng)


def picture(rng: Generator) -> list[Points]:
    """A body with limbs, petals or features, as in a quick sketch of a plant, an animal or a vehicle.

    Users' symbols are often such pictures, so only the bundled model is taught to reject them.
    """
    is_plain = rng.random() < 0.45
    body = stretched(
        circular(rng.uniform(0, 7), 2 * np.pi) if is_plain else _lobed(rng), spread_between(rng, 0.7, 2)
    )
    parts = [body]
    for _ in range(rng.integers(3, 9) if is_plain else rng.choice([0, 0, 1, 2, 3, 5])):
        root, kind = body[rng.integers(len(body))], rng.random()
        if kind < 0.4:
            parts.append(
                bow(
                    root,
                    root * (1 + spread_between(rng, 0.4, 2) * np.exp(scatter(rng, 0.3))),
                    rng.normal(0, 0.15),
                )
            )
        elif kind < 0.65:
            parts.append(bow(root, root * np.exp(1j * rng.uniform(0.3, 0.9)), -rng.uniform(0.6, 2)))
        elif kind < 0.85:
            parts.append(root * rng.uniform(0, 1.5) + rng.uniform(0.1, 0.6) * circular(0, 2 * np.pi))
        else:
            parts.append(root * rng.random() + glyph(rng) / 24)
    return Hand.random(rng).draw(parts, rng)


def tap(rng: Generator) -> list[Points]:
    """One point, or a few that tremble."""
    return [rng.normal(size=(rng.choice([1, 1, 2, 3, 6]), 2)).cumsum(axis=0) @ (1, 1j)]


def _wander(rng: Generator) -> list[Points]:
    """Smooth strokes that loop at random."""
    return [
        waves(rng, _POINTS, cycles) + 1j * waves(rng, _POINTS, cycles) + scatter(rng, 0.7)
        for cycles in rng.uniform(1.5, 6, rng.choice([1, 1, 1, 2, 3]))
    ]


def _tangle(rng: Generator) -> list[Points]:
    """Straight runs between random corners, or a random walk."""
    corners: Points = rng.normal(size=(rng.integers(7, 40), 2)) @ (1, 1j)
    return [corners.cumsum() if len(corners) > 16 else corners]


def _hatching(rng: Generator) -> list[Points]:
    count = rng.integers(7, 22)
    across = np.resize([1, -1], count) * rng.uniform(0.6, 1.2, count)
    along = rng.uniform(0, rng.uniform(0.05, 0.6), count).cumsum()
    return [(along + 1j * across) * np.exp(1j * rng.uniform(0, 2 * np.pi))]


def _coil(rng: Generator) -> list[Points]:
    """Loops that drift along or grow, or a wave."""
    loops = rng.uniform(3, 10)
    along = np.linspace(0, 1, 2 * _POINTS)
    rings = stretched(np.exp(2j * np.pi * loops * along), rng.choice([0, rng.random(), 1]))
    radii = np.exp(0.2 * waves(rng, len(along), loops / 2)) * (1 - rng.uniform(0.3, 1) * along)
    return [(rings * radii + along * spread_between(rng, 0.7, 16)) * any_heading(rng, 0.5)]


def _lobed(rng: Generator) -> Points:
    """A cloud, a flower or a splash."""
    count = 2 * _POINTS
    along = np.linspace(0, rng.uniform(0.75, 1), count)
    lobes = rng.integers(3, 11)
    bumps = np.abs(np.sin(np.pi * lobes * along + 0.3 * waves(rng, count, 2)))
    depth = rng.uniform(0.3, 0.8) if lobes > 5 else rng.uniform(0.6, 0.9)
    radii = (1 - depth + depth * bumps**0.7) * np.exp(0.15 * waves(rng, count, 2))
    lobed: Points = radii * np.exp(2j * np.pi * along) * any_heading(rng)
    return lobed


def _scrawl(rng: Generator) -> list[Points]:
    """A joined-up word: the pen swings while it drifts to the right."""
    swings = rng.uniform(3, 9)
    phase = np.linspace(0, 2 * np.pi * swings, 2 * _POINTS)
    x = phase * rng.uniform(0.15, 0.4) + 0.6 * np.sin(phase + waves(rng, len(phase), swings / 2))
    return [x + 1j * np.cos(phase) * np.exp(0.45 * waves(rng, len(phase), swings / 2))]


def _letters(rng: Generator) -> list[Points]:
    """A row of made-up glyphs, which stand in for other alphabets."""
    letters: list[Points] = []
    left = 0.0
    for _ in range(rng.choice([1, 2, 3, 4, 5])):
        letter = glyph(rng)
        centre, extent = bounds([letter])
        width, height = rng.uniform(0.4, 1), rng.uniform(0.7, 1.5)
        x, y = (letter - centre).real / extent.real, (letter - centre).imag / extent.imag
        letters.append(left + (x + 0.5) * width + 1j * (y - 0.5) * height + scatter(rng, 0.1))
        left += width + rng.uniform(-0.3, 0.5)
    return letters


def glyph(rng: Generator) -> Points:
    """A few lines and arcs, joined smoothly or at sharp turns, as letters are."""
    headings = [np.array([rng.uniform(0, 2 * np.pi)])]
    for _ in range(rng.integers(2, 6)):
        corner = rng.choice([0, 0, np.pi, rng.uniform(-np.pi, np.pi)]) + rng.normal(0, 0.25)
        bend = rng.normal(0, 0.4) if rng.random() < 0.35 else rng.choice([1, -1]) * rng.uniform(2, 6.5)
        headings.append(headings[-1][-1] + corner + np.linspace(0, bend, rng.integers(6, 20)))
    curve: Points = np.exp(1j * np.concatenate(headings)).cumsum()
    return curve
