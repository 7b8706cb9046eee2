"""Invented symbols, in families of near relations, each drawn several times by one synthetic hand.

They stand in for whatever users will teach. From them a network learns what may differ between two drawings
of one symbol, and what makes another symbol.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from string import ascii_letters, digits

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd.ink.drawing import Stroke
from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    bounds,
    bow,
    circular,
    closed,
    scatter,
    spread_between,
    stretched,
    stroke_of,
)
from sketchd_training.synthesis.doodles import glyph
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.planning import plan
from sketchd_training.synthesis.variation import distorted, in_another_order, redrawn

_Symbol = list[Outline]  # its parts, each as the strokes that its inventor usually makes

_OTHER_ORDER_SHARE = 0.15  # of the drawings of a symbol with several strokes
_OTHER_START_SHARE = 0.15  # of loops; one that is a symbol by itself may start anywhere


def family(rng: Generator, drawings: int) -> Iterator[list[list[Stroke]]]:
    """Drawings of a new symbol, and then of one that differs from it in a single way."""
    symbol = [_part(rng, 1)]
    for _ in range(rng.choice([0, 0, 1, 1, 1, 2, 2, 3, 4])):
        symbol = _with_another_part(symbol, rng)
    hand = Hand(rng.uniform(0.5, 2), spread_between(rng, 0.008, 0.06), rng.uniform(0, 0.7) ** 2)
    for each in symbol, _relative(symbol, rng):
        yield [_drawn(each, hand, rng) for _ in range(drawings)]


def _drawn(symbol: _Symbol, hand: Hand, rng: Generator) -> list[Stroke]:
    size, haste = abs(bounds(_strokes(symbol))[1]), rng.uniform(0.4, 1.6)
    curves: Outline = []
    restarts = _OTHER_START_SHARE if len(_strokes(symbol)) > 1 else 0.7
    for part in symbol:
        part = [_begun_elsewhere(c, rng) if rng.random() < restarts else c for c in part]
        centre = bounds(part)[0]
        shift, turn, skew = (scatter(rng, spread * haste) for spread in (0.02 * size, 0.07, 0.06))
        curves += [centre + shift + (1 + turn) * (c - centre) + skew * (c - centre).conj() for c in part]
    hand = replace(hand, haste=hand.haste * spread_between(rng, 0.5, 2))
    ripple = (
        scatter(rng, 0.02 * haste * size),
        any_heading(rng) * rng.uniform(4, 10) / size,
        rng.uniform(0, 7),
    )
    strokes = [stroke_of(_rippled(curve, *ripple)) for curve in hand.draw(curves, rng, 0.8 * size)]
    if len(curves) > 1 and rng.random() < _OTHER_ORDER_SHARE:
        strokes = list(in_another_order(strokes, rng))
    return distorted(redrawn(strokes, rng), rng, haste)


def _begun_elsewhere(curve: Points, rng: Generator) -> Points:
    """If it is a loop. It still goes the same way round."""
    if abs(curve[0] - curve[-1]) > 0.25 * abs(bounds([curve])[1]):
        return curve
    return closed(np.roll(curve, rng.integers(len(curve))))


def _rippled(curve: Points, swing: complex, wave: complex, phase: float) -> Points:
    rippled: Points = curve + swing * np.sin((curve * wave).real + phase)
    return rippled


def _relative(symbol: _Symbol, rng: Generator) -> _Symbol:
    change, chosen = rng.random(), int(rng.integers(len(symbol)))
    before, part, after = symbol[:chosen], symbol[chosen], symbol[chosen + 1 :]
    centre, extent = bounds(part)
    if len(_strokes(symbol)) == 1 and change < 0.35:
        return [[part[0][::-1]]]
    if change < 0.45:
        return _with_another_part(symbol, rng)
    if change < 0.55:
        turn = np.exp(0.25j * np.pi * rng.integers(1, 8))
        return [[curve * turn for curve in each] for each in symbol]
    if change < 0.7 and len(symbol) > 1:
        return before + after
    return [*before, [curve + centre for curve in _part(rng, abs(extent))], *after]


def _with_another_part(symbol: _Symbol, rng: Generator) -> _Symbol:
    """A copy of the last part beside it, or a new one inside, beside or joined to another."""
    host = symbol[rng.integers(len(symbol))]
    (centre, extent), place = bounds(host), rng.random()
    if place < 0.2:
        step = any_heading(rng, 0.85) * abs(bounds(symbol[-1])[1]) * rng.uniform(0.2, 1.1)
        return [*symbol, [curve + step for curve in symbol[-1]]]
    part = _part(rng, abs(extent) * spread_between(rng, 0.25, 1.2))
    if place < 0.5:
        shift = centre + scatter(rng, 0.05 * abs(extent))
    elif place < 0.7:
        shift = centre + any_heading(rng, 0.8) * (abs(extent) + abs(bounds(part)[1])) * rng.uniform(0.2, 0.5)
    else:
        shift = rng.choice(np.concatenate(host)) - rng.choice(part[0][[0, -1]])
    return [*symbol, [curve + shift for curve in part]]


def _part(rng: Generator, size: float) -> Outline:
    """Centred on 0, with this diagonal."""
    if rng.random() < 0.15:
        letters = rng.choice(list(ascii_letters + digits + "?!#&%+="), rng.choice([1, 1, 1, 1, 2, 3]))
        strokes = Penmanship.random(rng).write(["".join(letters)], rng)
    else:
        aspect, turn = spread_between(rng, 0.5, 2) if rng.random() < 0.6 else 1, any_heading(rng, 0.7)
        outline = _OUTLINES[rng.integers(len(_OUTLINES))](rng)
        strokes = plan([stretched(path, aspect) * turn for path in outline], rng, lifts=0.25)
    centre, extent = bounds(strokes)
    return [(curve - centre) * complex(size / abs(extent)) for curve in strokes]


def _strokes(symbol: _Symbol) -> Outline:
    return [curve for part in symbol for curve in part]


def _polygon(sides: int) -> Points:
    return closed(np.exp(2j * np.pi * (np.arange(sides) + 0.5) / sides))


def _zigzag(rng: Generator) -> Outline:
    corners = np.arange(rng.integers(3, 8))
    return [corners * rng.uniform(0.3, 1) + (corners % 2) * complex(rng.normal(0, 0.4), 1)]


def _wave(rng: Generator) -> Outline:
    """With enough swing along it, a row of loops."""
    phase = np.linspace(0, rng.uniform(1, 3.5) * 2 * np.pi, 60)
    drift = phase * rng.uniform(0.15, 0.6)
    return [stretched(np.exp(1j * phase), rng.choice([0, 0, 0.4, 1])) + drift]


def _rays(rng: Generator) -> Outline:
    count = rng.choice([2, 2, 2, 3])
    tips: Points = np.exp(1j * np.pi * np.arange(count) / count)
    return [np.array([-tip, tip]) for tip in tips]


_OUTLINES: tuple[Callable[[Generator], Outline], ...] = (
    *[lambda _: [np.array([0j, 1])]] * 4,
    *[lambda _: [circular(0, 2 * np.pi)]] * 2,
    *[lambda rng: [_polygon(rng.choice([3, 3, 3, 4, 4, 4, 4, 5, 6]))]] * 3,
    lambda rng: [_polygon(rng.choice([3, 4]))[: rng.integers(3, 5)]],
    lambda rng: [bow(0, 1, rng.uniform(0.12, 1))],
    lambda rng: [circular(0, rng.uniform(3, 5.5))],
    lambda rng: [rng.integers(4, size=(2, 6)).cumsum(axis=1).T % 4 @ (1, 1j) + np.arange(6) * 0.01],
    lambda _: [np.array([0j, 1]), np.array([0.7 - 0.2j, 1, 0.7 + 0.2j])],
    lambda rng: [glyph(rng)],
    lambda rng: [glyph(rng)],
    _zigzag,
    _wave,
    _rays,
)
