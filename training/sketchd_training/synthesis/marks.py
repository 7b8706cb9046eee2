"""Marks that are common in diagrams but have no label, so that they must stay ink."""

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.boxes import polygon
from sketchd_training.synthesis.curves import Outline, any_heading, circular, evenly, spread_between, waves


def block_arrow(rng: Generator) -> Outline:
    length, neck, point = spread_between(rng, 0.6, 3), rng.uniform(0.15, 0.3), rng.uniform(0.4, 0.9)
    half = np.array([-length + 1j * neck, 1j * neck, 0.55j])
    outline = np.concatenate((half, [point], half[::-1].conj())) * any_heading(rng, 0.8)
    return polygon(outline, rng, 0.025, lifts=0.4)


def brace(rng: Generator) -> Outline:
    arm, quarter = spread_between(rng, 1, 12), circular(0, np.pi / 2)
    # From the middle point it curves into the arm, and at the arm's end it curves away again.
    half = np.concatenate((1 - quarter.conj(), 1 + arm + 2j - 1j * quarter))
    other = -half[::-1].conj() * rng.uniform(0.85, 1.15)
    turn = any_heading(rng, 0.95)
    return [np.concatenate((other, half)) * turn]


def blob(rng: Generator) -> Outline:
    """A dot of diameter 1, filled in by circling."""
    rings = circular(rng.uniform(0, 7), rng.choice([1, -1]) * rng.uniform(12, 35))
    radii = np.linspace(0.5, rng.uniform(0, 0.3), len(rings))[:: rng.choice([1, -1])]
    return [rings * radii + 0.07 * (waves(rng, len(rings), 3) + 1j * waves(rng, len(rings), 3))]


def dashes(path: Points, count: int, rng: Generator) -> Outline:
    points = evenly(path, 10 * count)
    return [points[start : start + rng.integers(5, 9)] for start in range(0, len(points), 10)]
