"""Invented symbols, in families of near relations, each drawn several times.

They stand in for whatever users will teach. From them a network learns what may differ between two drawings
of one symbol, and what makes another symbol.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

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
    curve_of,
    evenly,
    scatter,
    spread_between,
    stretched,
    stroke_of,
)
from sketchd_training.synthesis.doodles import glyph
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.lookalikes import TRIES, Tries
from sketchd_training.synthesis.planning import plan
from sketchd_training.synthesis.variation import distorted, in_another_order, redrawn

_OTHER_ORDER_SHARE = 0.25  # of the drawings of a symbol with several strokes
_OTHER_START_SHARE = 0.15  # of loops; one that is a symbol by itself may start anywhere
_DRAGGED_SHARE = 0.05  # of the same: the pen stays down between two strokes
_STRAY_DOT_SHARE = 0.06  # of the same
_REAL_SHARE = 0.5  # of parts
_RULED_SHARE = 0.06  # of drawings
_SHAKY_SHARE = 0.15  # of drawings
_MOST_PART_STROKES = 3
_HASTE = 0.4, 1.6  # the least and most by which a drawing's errors are multiplied


class _Part(NamedTuple):
    """Real ink has an outline for each try. An ideal part has one, which a synthetic hand traces."""

    outlines: Sequence[Outline]

    @property
    def box(self) -> tuple[complex, complex]:
        return bounds(self.outlines[0])

    def changed(self, change: Callable[[Points], Points]) -> "_Part":
        return _Part([[change(curve) for curve in outline] for outline in self.outlines])

    def moved(self, step: complex) -> "_Part":
        return self.changed(lambda curve: curve + step)


_Symbol = list[_Part]
_Maker = Callable[[Generator], Outline]


class Inventor:
    """Parts come from `real` ink, or are ideal shapes."""

    def __init__(self, real: Sequence[Tries], rng: Generator) -> None:
        self._real, self._rng = [each for each in real if len(each[0]) <= _MOST_PART_STROKES], rng

    def family(self) -> Iterator[list[list[Stroke]]]:
        """Drawings of a new symbol, and then of one that differs from it in a single way."""
        rng = self._rng
        more = rng.choice([0, 0, 0, 1, 1, 1, 2, 2, 3])
        symbol = [self._part(1, is_alone=not more)]
        for _ in range(more):
            symbol = self._with_another_part(symbol)
        for each in symbol, self._relative(symbol):
            yield [_drawn(each, attempt, rng) for attempt in range(TRIES)]

    def copies(self, tries: Tries) -> list[list[Stroke]]:
        """Drawings of a real symbol, varied as the invented ones are."""
        return [_slipped(outline, self._rng, self._rng.uniform(*_HASTE)) for outline in tries]

    def plain_strokes(self) -> Iterator[list[list[Stroke]]]:
        """Drawings of swipes in eight directions, and of both ways round a circle."""
        rng = self._rng
        headings = np.exp(0.25j * np.pi * (np.arange(8) + (rng.random() if rng.random() < 0.3 else 0)))
        ring = circular(0, 2 * np.pi)
        for curve in *(np.linspace(0, heading, 2) for heading in headings), ring, ring[::-1]:
            yield [_plain(curve, rng) for _ in range(TRIES)]

    def _relative(self, symbol: _Symbol) -> _Symbol:
        rng = self._rng
        change, chosen = rng.random(), int(rng.integers(len(symbol)))
        before, part, after = symbol[:chosen], symbol[chosen], symbol[chosen + 1 :]
        if len(_strokes(symbol)) == 1 and change < 0.25:
            return [part.changed(lambda curve: curve[::-1])]
        if change < 0.4:
            return self._with_another_part(symbol)
        if change < 0.5:
            turn = np.exp(0.25j * np.pi * rng.choice([1, -1, 2, -2, 4]))
            return [each.changed(lambda curve: curve * turn) for each in symbol]
        if change < 0.65 and len(symbol) > 1:
            return before + after
        centre, extent = part.box
        return [*before, self._part(abs(extent), is_alone=len(symbol) == 1).moved(centre), *after]

    def _with_another_part(self, symbol: _Symbol) -> _Symbol:
        """A copy of the last part beside it, or a new one inside, beside or joined to another."""
        rng = self._rng
        host = symbol[rng.integers(len(symbol))]
        (centre, extent), place = host.box, rng.random()
        if place < 0.2:
            step = any_heading(rng, 0.85) * abs(symbol[-1].box[1]) * rng.uniform(0.2, 1.1)
            return [*symbol, symbol[-1].moved(step)]
        part = self._part(abs(extent) * spread_between(rng, 0.25, 1.2))
        if place < 0.5:
            shift = centre + scatter(rng, 0.05 * abs(extent))
        elif place < 0.7:
            shift = centre + any_heading(rng, 0.8) * (abs(extent) + abs(part.box[1])) * rng.uniform(0.2, 0.5)
        else:
            shift = rng.choice(np.concatenate(host.outlines[0])) - rng.choice(part.outlines[0][0][[0, -1]])
        return [*symbol, part.moved(shift)]

    def _part(self, size: float, *, is_alone: bool = False) -> _Part:
        """Centred on 0, with this diagonal.

        A part that is alone is never a line or a circle. Those would come up again and again, and the network
        would learn to tell one line from another by its tremor. `plain_strokes` has each of them once.
        """
        rng = self._rng
        if rng.random() < _REAL_SHARE:
            outlines = self._real[rng.integers(len(self._real))]
        else:
            aspect, turn = spread_between(rng, 0.5, 2) if rng.random() < 0.6 else 1, any_heading(rng, 0.7)
            makers = _OUTLINES if is_alone else _PLAIN + _OUTLINES
            outline = makers[rng.integers(len(makers))](rng)
            outlines = [plan([stretched(path, aspect) * turn for path in outline], rng, lifts=0.2)]
        return _Part([_fitted(outline, size) for outline in outlines])


def _slipped(outline: Outline, rng: Generator, haste: float) -> list[Stroke]:
    """With the slips of a hand, and sometimes the noise of a poor digitizer."""
    (centre, extent), aspect = bounds(outline), np.exp(rng.normal(0, 0.14 * haste))
    curves = [centre + stretched(curve - centre, aspect) for curve in outline]
    if len(curves) > 1 and rng.random() < _DRAGGED_SHARE:
        at = rng.integers(len(curves) - 1)
        curves[at : at + 2] = [np.concatenate(curves[at : at + 2])]
    if len(curves) > 1 and rng.random() < _STRAY_DOT_SHARE:
        dot = rng.choice(np.concatenate(curves)) + scatter(rng, 0.03 * abs(extent))
        curves.insert(rng.integers(len(curves) + 1), np.array([dot, dot + scatter(rng, 0.01 * abs(extent))]))
    strokes = [*map(stroke_of, curves)]
    if len(strokes) > 1 and rng.random() < _OTHER_ORDER_SHARE:
        strokes = list(in_another_order(strokes, rng))
    strokes = distorted(redrawn(strokes, rng), rng, haste)
    return _shaky(strokes, abs(extent), rng) if rng.random() < _SHAKY_SHARE else strokes


def _shaky(strokes: Sequence[Stroke], size: float, rng: Generator) -> list[Stroke]:
    noise = size * spread_between(rng, 0.001, 0.014)
    curves = [evenly(curve_of(stroke), int(rng.integers(20, 60))) for stroke in strokes]
    return [stroke_of(curve + rng.normal(0, noise, (len(curve), 2)) @ (1, 1j)) for curve in curves]


def _plain(curve: Points, rng: Generator) -> list[Stroke]:
    """By hand, by a program, or by a mouse, which may keep to an axis exactly."""
    if rng.random() < 0.55:
        return _drawn([_Part([[curve * np.exp(1j * rng.normal(0, 0.06))]])], 0, rng)
    slant = rng.normal(0, 0.16) if rng.random() < 0.7 else 0
    ruled = [stroke_of(_begun_elsewhere(curve, rng) * np.exp(1j * slant))]
    return _shaky(ruled, abs(bounds([curve])[1]), rng) if rng.random() < 0.6 else ruled


def _drawn(symbol: _Symbol, attempt: int, rng: Generator) -> list[Stroke]:
    """By a new hand each time: all of a user's symbols are in one hand, so it must not tell them apart."""
    size, haste = abs(bounds(_strokes(symbol))[1]), rng.uniform(*_HASTE)
    is_ruled = rng.random() < _RULED_SHARE
    hand = Hand(rng.uniform(0.4, 2), spread_between(rng, 0.008, 0.06), rng.uniform(0, 0.7) ** 2)
    restarts = _OTHER_START_SHARE if len(_strokes(symbol)) > 1 else 0.7
    curves: Outline = []
    for part in symbol:
        if len(part.outlines) > 1:
            outline = part.outlines[attempt]
        else:
            outline = [_begun_elsewhere(c, rng) if rng.random() < restarts else c for c in part.outlines[0]]
            outline = outline if is_ruled else hand.draw(outline, rng, 0.8 * size)
        centre = part.box[0]
        shift, turn, skew = (scatter(rng, spread * haste) for spread in (0.02 * size, 0.07, 0.06))
        curves += [centre + shift + (1 + turn) * (c - centre) + skew * (c - centre).conj() for c in outline]
    if not is_ruled:
        swing, wave = scatter(rng, 0.02 * haste * size), any_heading(rng) * rng.uniform(4, 10) / size
        phase = rng.uniform(0, 7)
        curves = [curve + swing * np.sin((curve * wave).real + phase) for curve in curves]
    return _slipped(curves, rng, haste)


def _begun_elsewhere(curve: Points, rng: Generator) -> Points:
    """If it is a loop. It still goes the same way round."""
    if abs(curve[0] - curve[-1]) > 0.25 * abs(bounds([curve])[1]):
        return curve
    return closed(np.roll(curve, rng.integers(len(curve))))


def _fitted(outline: Outline, size: float) -> Outline:
    centre, extent = bounds(outline)
    return [(curve - centre) * complex(size / abs(extent)) for curve in outline]


def _strokes(symbol: _Symbol) -> Outline:
    return [curve for part in symbol for curve in part.outlines[0]]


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


def _spiral(rng: Generator) -> Outline:
    ring = circular(0, rng.uniform(1.5, 3) * 2 * np.pi)
    return [ring * np.linspace(1, rng.uniform(0.05, 0.4), len(ring))]


def _bends(rng: Generator) -> Outline:
    """A few straight runs, in the eight directions of the compass."""
    count = rng.choice([2, 2, 2, 3, 3, 4])
    headings = rng.choice([-3, -2, -2, -1, 1, 2, 2, 3], count).cumsum() * np.pi / 4
    return [np.append(0, (np.exp(1j * headings) * rng.choice([0.5, 1, 1], count)).cumsum())]


def _rays(rng: Generator) -> Outline:
    count = rng.choice([2, 2, 2, 3])
    tips: Points = np.exp(1j * np.pi * np.arange(count) / count)
    return [np.array([-tip, tip]) for tip in tips]


_PLAIN: tuple[_Maker, ...] = (
    *[lambda _: [np.array([0j, 1])]] * 4,
    *[lambda _: [circular(0, 2 * np.pi)]] * 2,
)
_OUTLINES: tuple[_Maker, ...] = (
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
    _spiral,
    _bends,
    _bends,
)
