"""Lay isolated symbols out as labelled pages, among doodles, so that training can see wrong groupings."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing, Stroke, TrueSymbol
from sketchd_training.synthesis.curves import bounds, curve_of, scatter, stroke_of
from sketchd_training.synthesis.doodles import doodle, tap, writing

_DOODLE_SHARE = 0.2
_WRITING_SHARE = 0.55  # of doodles
_TAP_SHARE = 0.03
_SAME_SPOT_SHARE = 0.9  # of the symbols, where the writer cannot see the page
_INSIDE_SHARE = 0.3  # of doodles and taps; people write in their boxes


def compose(drawings: Sequence[Drawing], rng: Generator, *, draws_over: bool = False) -> Drawing:
    """Place isolated drawings in the order given, only moving and scaling them. Doodles are listed last."""
    page = _Page(rng, draws_over)
    symbols = []
    doodles: list[TrueSymbol] = []
    for drawing in drawings:
        doodles += page.add_doodles()
        is_inside = drawing.word == TEXT and rng.random() < _INSIDE_SHARE
        symbols.append(page.add(drawing.strokes, str(drawing.word), inside=is_inside))
    doodles += page.add_doodles()
    return Drawing(page.strokes, symbols=symbols + doodles)


class _Page:
    def __init__(self, rng: Generator, draws_over: bool) -> None:
        self.strokes: list[Stroke] = []
        self._rng, self._draws_over = rng, draws_over
        self._size_spread = rng.uniform(0, 0.3) if draws_over else rng.uniform(0.05, 0.6)
        self._in_rows = rng.random() < 0.25
        self._centre, self._extent = 0j, 0j  # of the last ink placed

    def add_doodles(self) -> Iterator[TrueSymbol]:
        rng = self._rng
        while (chance := rng.random()) < _DOODLE_SHARE + _TAP_SHARE:
            if chance < _TAP_SHARE:
                curves, label, size = tap(rng), NO_SYMBOL, 0.01
            else:
                make, label = (writing, TEXT) if rng.random() < _WRITING_SHARE else (doodle, NO_SYMBOL)
                curves, size = make(rng), rng.uniform(0.3, 1.2)
            yield self.add([stroke_of(curve) for curve in curves], label, size, rng.random() < _INSIDE_SHARE)

    def add(
        self, strokes: Sequence[Stroke], label: str, size: float = 1.0, inside: bool = False
    ) -> TrueSymbol:
        rng = self._rng
        curves = [curve_of(stroke) for stroke in strokes]
        centre, extent = bounds(curves)
        size *= 0.5 * (abs(self._extent) or 1) if inside else np.exp(rng.normal(0, self._size_spread))
        scale = size / (abs(extent) or 1)
        if inside:
            place = self._centre + scatter(rng, 0.1 * abs(self._extent))
        else:
            if self._draws_over and rng.random() < _SAME_SPOT_SHARE:
                place = self._centre + scatter(rng, rng.uniform(0, 0.15))
            else:
                place = self._beside(extent * scale, size)
            self._centre, self._extent = place, extent * scale
        first = len(self.strokes)
        for curve, stroke in zip(curves, strokes, strict=True):
            self.strokes.append(stroke_of((curve - centre) * scale + place, stroke.t_ms))
        return TrueSymbol(label, tuple(range(first, len(self.strokes))))

    def _beside(self, extent: complex, size: float) -> complex:
        """A centre from which a box overlaps the last one a little, lies near it or lies far away."""
        rng = self._rng
        heading = np.exp(1j * (rng.normal(0, 0.1) if self._in_rows else rng.uniform(0, 2 * np.pi)))
        reach = (self._extent + extent) / 2
        touching = min(reach.real / (abs(heading.real) + 1e-9), reach.imag / (abs(heading.imag) + 1e-9))
        gaps = (
            -rng.uniform(0, 0.4) * touching,
            rng.uniform(0.02, 0.5) * size,
            (0.3 + rng.exponential(1.5)) * size,
        )
        return complex(self._centre + heading * (touching + gaps[rng.choice(3, p=(0.25, 0.4, 0.35))]))
