"""The many ways to draw an arrow, and the connectors that are shafts without a head."""

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    bow,
    corners,
    either_way,
    scatter,
    spread_between,
)
from sketchd_training.synthesis.planning import broken


def loose_arrow(rng: Generator) -> Outline:
    kind = rng.random()
    if kind < 0.25:
        shaft = elbows(rng) * any_heading(rng, 0.9)
        return arrow(shaft, min(spread_between(rng, 0.04, 0.25), 0.8 * abs(shaft[-1] - shaft[-2])), rng)
    if kind < 0.45:
        shaft = bow(0, 1, rng.normal(0, 0.18))
        if rng.random() < 0.25:
            shaft += 1j * rng.normal(0, 0.08) * np.sin(2 * np.pi * shaft.real)
        return arrow(shaft * any_heading(rng), spread_between(rng, 0.08, 0.4), rng)
    return arrow(np.array([0, any_heading(rng, 0.45)]), spread_between(rng, 0.08, 0.75), rng)


def elbows(rng: Generator) -> Points:
    """Two to four legs at right angles, the longest of length 1."""
    legs = rng.uniform(0.15, 1, rng.choice([2, 2, 2, 3, 3, 4]))
    side = rng.choice([1j, -1j])
    headings = np.where(rng.random(len(legs)) < 0.7, side, -side).cumprod()
    if len(legs) > 3:  # or it might close
        legs[[0, -1]] *= 0.3
    return np.concatenate(([0], (headings * legs / legs.max()).cumsum()))


def arrow(shaft: Points, head_size: float, rng: Generator) -> Outline:
    """Strokes in drawing order, with the head at the end of the shaft."""
    heading = np.exp(1j * (np.angle(shaft[-1] - shaft[-2]) + rng.normal(0, 0.1)))
    joined, apart = _head(rng)
    joined, *apart = (shaft[-1] + head_size * heading * part for part in (joined, *apart))
    body = broken(shaft, rng) if len(corners(shaft)) and rng.random() < 0.45 else [shaft]
    if len(joined):
        return [*body[:-1], np.append(body[-1], joined), *apart]
    if len(body) > 1 and rng.random() < 0.1:  # the leg with the head comes first
        return [body[-1], *apart, *(either_way(leg, rng) for leg in body[-2::-1])]
    if rng.random() < 0.08:
        body = [stroke[::-1] for stroke in body[::-1]]
    return [*apart, *body] if rng.random() < 0.05 else [*body, *apart]


def _head(rng: Generator) -> tuple[Points, Outline]:
    """What follows the shaft without a lift, and the other strokes. The shaft ends at 0, going along x."""
    opening = rng.uniform(0.3, 0.85)
    left, right = (-np.exp(side * 1j * opening + scatter(rng, 0.16)) for side in rng.permutation([1, -1]))
    miss = scatter(rng, 0.09)
    tip = miss + (rng.uniform(0.3, 1.2) if rng.random() < 0.25 else rng.uniform(-0.1, 0.35))
    base = miss + rng.uniform(0, 1)  # a closed head often sits on the end of the shaft
    triangle = np.roll([left, 0, right], rng.integers(3))
    styles: list[tuple[float, list[complex], Outline]] = [
        (40, [], [tip + np.array([left, 0, right])]),
        (9, [], [base + np.append(triangle, triangle[0] + miss)]),
        (3, [], [base + part for part in rng.permutation(np.array([[left, 0], [0, right], [left, right]]))]),
        (4, [], [base + np.array([left, 0, right]), base + np.array([left, right])][:: rng.choice([1, -1])]),
        (2, [], [base + np.array([left, 0, right, left, 0.2 * right, 0.7 * right, 0.6 * left, 0])]),
        (7, [], [miss + either_way(np.array([barb, 0]), rng) for barb in (left, right)]),
        (18, [left, tip / 2, right], []),
        (3, [left, miss, right, miss + 0.5 * right * rng.random()], []),
        (3, [left, right, miss], []),
        (3, [left, miss, right, left + miss], []),
        (4, [left], [either_way(np.array([miss, right]), rng)]),
    ]
    shares = np.array([share for share, _, _ in styles])
    _, joined, apart = styles[rng.choice(len(styles), p=shares / shares.sum())]
    return np.array(joined, complex), apart
