"""The many ways to draw an arrow."""

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.connectors import elbows, s_bend, wave
from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    bow,
    circular,
    corners,
    distances,
    either_way,
    scatter,
    spread_between,
    stretched,
)
from sketchd_training.synthesis.planning import broken

_TWO_HEADS_SHARE = 0.13


def loose_arrow(rng: Generator) -> Outline:
    """With a head of size 1."""
    kind = rng.random()
    if kind < 0.32:
        shaft = _bent_shaft(rng)
    elif kind < 0.48:
        shaft = _curved_shaft(rng) * any_heading(rng) * spread_between(rng, 2.5, 16)
    else:
        length = spread_between(rng, 1.45, 9) if rng.random() < 0.88 else spread_between(rng, 9, 24)
        shaft = np.array([0, any_heading(rng, 0.45) * length])
    has_two_heads = rng.random() < _TWO_HEADS_SHARE * (1.5 if len(shaft) == 2 else 0.5)
    return arrow(shaft, 1, rng, has_two_heads)


def arrow(shaft: Points, head_size: float, rng: Generator, has_two_heads: bool = False) -> Outline:
    """Strokes in drawing order, with a head at the end of the shaft."""
    if has_two_heads:
        head_size = min(head_size, 0.3 * distances(shaft)[-1])
    style = rng.random()
    joined, *apart = _head_on(shaft, head_size, style, rng)
    body = broken(shaft, rng) if len(corners(shaft)) and rng.random() < 0.55 else [shaft]
    if len(body[-1]) == 2 and rng.random() < 0.09:
        body[-1:] = _extended(body[-1], head_size, rng)
    body[-1] = np.append(body[-1], joined)
    if has_two_heads:
        joined, *tail = _head_on(shaft[::-1], head_size, style, rng)
        if len(joined) and rng.random() < 0.5:  # the pen is at the far end by now, so this head is a stroke
            tail = [joined, *tail] if len(joined) > 2 else [np.append(shaft[0], joined), *tail]
        else:
            body[0] = np.append(joined[::-1], body[0])
        orders = ([*body, *apart, *tail], [*body, *tail, *apart], [*tail, *body, *apart])
        return orders[rng.choice([0, 0, 1, 1, 2])]
    if len(body) > 1 and rng.random() < 0.12:  # the leg with the head comes first
        return [body[-1], *apart, *(either_way(leg, rng) for leg in body[-2::-1])]
    if len(joined):
        return [*body, *apart]
    if len(body) > 1 and rng.random() < 0.1:
        body = [either_way(body[index], rng) for index in rng.permutation(len(body))]
    elif rng.random() < 0.08:
        body = [stroke[::-1] for stroke in body[::-1]]
    return [*apart, *body] if rng.random() < 0.05 else [*body, *apart]


def _bent_shaft(rng: Generator) -> Points:
    legs = np.diff(elbows(rng)) * spread_between(rng, 4, 40)
    for end in (0, -1):
        if (len(legs) > 2 and rng.random() < 0.4) or rng.random() < 0.12:  # a stub, out of a box or into one
            legs[end] *= rng.uniform(1.2, 3.5) / abs(legs[end])
    legs *= np.maximum(1.2 / np.abs(legs), 1) * np.exp(1j * rng.normal(0, 0.04, len(legs)))
    shaft: Points = np.append(0, legs.cumsum()) * any_heading(rng, 0.9)
    return shaft


def _curved_shaft(rng: Generator) -> Points:
    kind = rng.random()
    if kind < 0.6:
        return bow(0, 1, rng.normal(0, 0.2))
    if kind < 0.75:  # it turns back, as a loop from a box to itself does
        return 0.6 * circular(0, rng.choice([1, -1]) * rng.uniform(2.5, 5))
    return s_bend(rng) if kind < 0.95 else 2 * wave(rng)


def _extended(leg: Points, head_size: float, rng: Generator) -> Outline:
    """A leg that fell short, and the stroke that lengthens it."""
    start, end = leg
    stop = rng.uniform(0.1, 0.9)
    resumed = start + (end - start) * (stop * rng.uniform(0.6, 1)) + scatter(rng, 0.06 * head_size)
    return [np.array([start, start + (end - start) * stop]), np.array([resumed, end])]


def _head_on(shaft: Points, size: float, style: float, rng: Generator) -> Outline:
    """What follows the shaft without a lift (perhaps nothing), and then the head's other strokes."""
    heading = np.exp(1j * (np.angle(shaft[-1] - shaft[-2]) + rng.normal(0, 0.12)))
    joined, apart = _head(style, rng)
    return [shaft[-1] + size * heading * part for part in (joined, *apart)]


def _head(style: float, rng: Generator) -> tuple[Points, Outline]:
    """The shaft ends at 0, going along x. `style`, from 0 to 1, picks the kind of head."""
    opening = rng.uniform(0.3, 0.9)
    left, right = (-np.exp(side * 1j * opening + scatter(rng, 0.16)) for side in rng.permutation([1, -1]))
    miss = scatter(rng, 0.09)
    tip = miss + (rng.uniform(0.3, 1.2) if rng.random() < 0.25 else rng.uniform(-0.1, 0.35))
    base = miss + rng.uniform(0, 1)  # a closed head often sits on the end of the shaft
    vee, back = np.array([left, 0, right]), np.array([left, right])
    triangle = np.roll(vee, rng.integers(3))
    filling = np.resize(back, 7) * np.linspace(0.9, 0.15, 7) + rng.normal(0, 0.05, 7)
    blunt = rng.uniform(0.15, 0.4)
    rounded = np.array(
        [left, blunt * (left + 0.3j * left.imag), 0, blunt * (right + 0.3j * right.imag), right]
    )
    ring = stretched(0.45 * circular(rng.uniform(0, 7), rng.choice([1, -1]) * rng.uniform(5.8, 7.5)), 0.85)
    scrap = rng.integers(2)
    styles: list[tuple[float, list[complex], Outline]] = [
        (34, [], [tip + vee]),
        (6, [], [tip + rounded]),
        (8, [], [base + np.append(triangle, triangle[0] + miss)]),
        (4, [], [base - 0.45 + ring + 0.12 * ring.conj() ** 2 / 0.45]),  # a triangle drawn in haste
        (2, [], [base + part for part in rng.permutation(np.array([[left, 0], [0, right], back]))]),
        (5, [], [base + vee, base + back][:: rng.choice([1, -1])]),
        (2, [], [base + np.concatenate((vee, filling))]),
        (1, [], [base + np.append(vee, left), base + filling]),
        (7, [], [miss + either_way(np.array([barb, 0]), rng) for barb in back]),
        (2, [], [tip + vee, tip + miss + vee[scrap : scrap + 2] * rng.uniform(0.4, 1.1)]),
        (1, [], [tip + vee, miss + vee * rng.uniform(0.7, 1.2)]),
        (17, [left, tip / 2, right], []),
        (3, [left, miss, right, miss + 0.5 * right * rng.random()], []),
        (3, [left, right, miss], []),
        (3, [left, miss, right, left + miss], []),
        (1, [left, right, 0, *filling[::-1]], []),
        (4, [left], [either_way(np.array([miss, right]), rng)]),
    ]
    totals = np.cumsum([share for share, _, _ in styles])
    _, joined, apart = styles[totals.searchsorted(style * totals[-1])]
    return np.array(joined, complex), apart
