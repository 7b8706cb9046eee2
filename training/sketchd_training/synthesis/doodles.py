"""Synthetic ink that is no symbol: scribbles, scrawl like handwriting, and taps."""

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import bounds, scatter, waves

_POINTS = 80


def doodle(rng: Generator) -> list[Points]:
    makers = (_wander, _wander, _tangle, _hatching)
    return makers[rng.integers(len(makers))](rng)


def writing(rng: Generator) -> list[Points]:
    return _scrawl(rng) if rng.random() < 0.2 else _letters(rng)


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


def _scrawl(rng: Generator) -> list[Points]:
    """A joined-up word: the pen swings while it drifts to the right."""
    swings = rng.uniform(3, 9)
    phase = np.linspace(0, 2 * np.pi * swings, 2 * _POINTS)
    x = phase * rng.uniform(0.15, 0.4) + 0.6 * np.sin(phase + waves(rng, len(phase), swings / 2))
    return [x + 1j * np.cos(phase) * np.exp(0.45 * waves(rng, len(phase), swings / 2))]


def _letters(rng: Generator) -> list[Points]:
    """A row of glyphs."""
    letters: list[Points] = []
    left = 0.0
    for _ in range(rng.choice([1, 2, 3, 4, 5])):
        glyph = _glyph(rng)
        centre, extent = bounds([glyph])
        width, height = rng.uniform(0.4, 1), rng.uniform(0.7, 1.5)
        x, y = (glyph - centre).real / extent.real, (glyph - centre).imag / extent.imag
        letters.append(left + (x + 0.5) * width + 1j * (y - 0.5) * height + scatter(rng, 0.1))
        left += width + rng.uniform(-0.3, 0.5)
    return letters


def _glyph(rng: Generator) -> Points:
    """A few lines and arcs, joined smoothly or at sharp turns, as letters are."""
    headings = [np.array([rng.uniform(0, 2 * np.pi)])]
    for _ in range(rng.integers(2, 6)):
        corner = rng.choice([0, 0, np.pi, rng.uniform(-np.pi, np.pi)]) + rng.normal(0, 0.25)
        bend = rng.normal(0, 0.4) if rng.random() < 0.35 else rng.choice([1, -1]) * rng.uniform(2, 6.5)
        headings.append(headings[-1][-1] + corner + np.linspace(0, bend, rng.integers(6, 20)))
    glyph: Points = np.exp(1j * np.concatenate(headings)).cumsum()
    return glyph
