"""One person's way of writing and drawing on a page. Lengths are in heights of a capital letter."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing
from sketchd_training.synthesis import passages
from sketchd_training.synthesis.arrows import arrow
from sketchd_training.synthesis.blemishes import (
    neatened,
    with_false_starts,
    with_lookalikes,
    with_mended_ends,
    with_stray_dot,
)
from sketchd_training.synthesis.boxes import BOXES
from sketchd_training.synthesis.curves import (
    Outline,
    bounds,
    corners,
    curve_of,
    distances,
    evenly,
    moved,
    scatter,
    sized,
    spread_between,
)
from sketchd_training.synthesis.digitizer import Digitizer
from sketchd_training.synthesis.doodles import non_symbol
from sketchd_training.synthesis.glyphs import STEP
from sketchd_training.synthesis.hand import Hand, error_size
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.items import Item
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.phrases import one_of, phrase
from sketchd_training.synthesis.shapes import careful, shape
from sketchd_training.synthesis.variation import vary

_LATE_SHARE = 0.13  # of boxes and arrows are finished after other ink: twice the real share, for practice
_NEAT_SHARE = 0.18  # of writers
_NEED_CORNERS = "hexagon", "pentagon", "polygon", "polyline"
_MENDED_SHARE = 0.07  # of boxes have a corner closed or gone over
_STRAIGHT = 1.04  # a path up to this many times as long as its chord is meant as a line
_LETTERS = "ABCDEFGHKMNPQRSTXYZabcdefghknpqrstuvxyz0123456789123456"


class Author:
    def __init__(self, rng: Generator, ink: OpenInk | None = None, symbols: Sequence[Drawing] = ()) -> None:
        self.rng, self._ink, self.symbols = rng, ink, symbols
        self.hand, self._penmanship = Hand.random(rng), Penmanship.random(rng, ink)
        self.head_size = spread_between(rng, 0.3, 1.2)
        self._roominess = spread_between(rng, 0.85, 1.45)  # of boxes, against what their writing needs

    def write(self, *choices: str) -> Item:
        """One of these texts."""
        return Item(TEXT, self._penmanship.write([one_of(choices, self.rng)], self.rng))

    def letter(self) -> Item:
        return self.write(*_LETTERS, "10", "12", "q0", "q1", "v2", "S1", "#1")

    def word(self) -> Item:
        return Item(TEXT, passages.word(self._penmanship, self.rng))

    def phrase(self) -> Item:
        """A few words or a statement, as fills a box, in up to three lines."""
        rng = self.rng
        lines = [
            phrase(rng, int(rng.integers(3, 13))) for _ in range(rng.choice([1, 2, 3], p=(0.72, 0.23, 0.05)))
        ]
        return Item(TEXT, self._penmanship.write(lines, rng))

    def tag(self) -> Item:
        """Such as "1" or "yes", for beside a connector."""
        return Item(TEXT, passages.label(self._penmanship, self.rng))

    def passage(self, least: int, most: int) -> Item:
        """With a number of strokes that is about in this range."""
        strokes = round(spread_between(self.rng, least, most))
        return Item(TEXT, passages.passage(self._penmanship, self.rng, strokes))

    def shape(self, label: str, diagonal: float) -> Item:
        """Any of the everyday shapes at any angle, or a doodle for `none`."""
        rng, ink = self.rng, self._ink
        curves = non_symbol(rng, ink) if label == NO_SYMBOL else shape(label, self.hand, rng, ink)
        return Item(label, sized(curves, diagonal))

    def symbol(self, diagonal: float) -> Item:
        """A variation on one of `symbols`."""
        example = self.symbols[int(self.rng.integers(len(self.symbols)))]
        return Item(str(example.word), sized([*map(curve_of, vary(example.strokes, self.rng))], diagonal))

    def mark(self, strokes: Outline) -> Item:
        """Ink that has no label."""
        size = max(abs(bounds([stroke])[1]) for stroke in strokes)
        return Item(NO_SYMBOL, [self.hand.trace(stroke, min(size, 6), self.rng) for stroke in strokes])

    def box(self, label: str, width: float, height: float) -> Item:
        """Upright, and centred on 0."""
        rng = self.rng
        turn = height * np.exp(1j * rng.normal(0, 0.025))
        strokes = [stroke * turn for stroke in BOXES[label].strokes(width / height, rng)]
        size = min(error_size(strokes), 6 * height)
        curves = careful(self.hand, label).draw(strokes, rng, size)
        if len(curves) < 5 and rng.random() < _MENDED_SHARE:
            curves = with_mended_ends(curves, rng)
        return self._interrupted(Item(label, curves), [0.15, 0.15, 0.15, 0.7])

    def box_around(self, label: str, text: Item, least_height: float = 0, tightness: float = 1) -> Item:
        """The writing may fill it or run over its sides."""
        rng = self.rng
        (centre, extent), (least, most) = bounds(text.curves), BOXES[label].aspects
        roominess = max(self._roominess / tightness, 0.78)
        width = extent.real / BOXES[label].room * roominess * rng.uniform(0.88, 1.15) + rng.uniform(0.2, 0.9)
        height = max(extent.imag, 0.9) / BOXES[label].room * roominess * rng.uniform(0.9, 1.2) + 0.3
        if label == "diamond":  # real ones are nearly square, however wide their words
            height = max(height, min(width / spread_between(rng, 1, 2.6), rng.uniform(5, 8)))
            width *= rng.uniform(0.8, 1)
        height = max(height, least_height, width / most / 1.4)
        least = 1.8 if label == "parallelogram" else max(least, 0.9)
        box = self.box(label, max(width, height * least), height)
        return box._replace(curves=moved(box.curves, centre + scatter(rng, 0.05 * height)))

    def line(self, start: complex, end: complex) -> Item:
        error = 0.015 * min(abs(end - start), 15)
        return self.connector(np.array([start + scatter(self.rng, error), end + scatter(self.rng, error)]))

    def connector(self, route: Points) -> Item:
        """Without a head. It is labelled by its form."""
        label, length = _form_of(route), distances(route)[-1]
        route = route[[0, -1]] if label == "line" else route
        size = min(1.2 * length, 4 + 0.25 * length)
        return Item(label, careful(self.hand, label).draw([route], self.rng, size))

    def arrow(self, route: Points, has_two_heads: bool = False) -> Item:
        rng, length = self.rng, distances(route)[-1]
        head = min(self.head_size * np.exp(rng.normal(0, 0.2)), 0.6 * length)
        strokes = arrow(trimmed(route, 0, head * rng.uniform(0, 0.6)), head, rng, has_two_heads)
        curves = careful(self.hand, "arrow").draw(strokes, rng, min(1.2 * length, 9 * head))
        return self._interrupted(Item("arrow", curves), [0.02, 0.02, 0.7, 0.7, 1.5, 4, 30])

    def along(self, route: Points, text: Item) -> Item:
        """The text, moved to just beside the route. It may touch."""
        rng = self.rng
        before, place = evenly(route, 12)[rng.integers(0, 6 if rng.random() < 0.75 else 10) :][:2]
        across = 1j * (place - before) / abs(place - before)
        across *= (
            -1 if rng.random() < (0.85 if across.imag > 0.5 else 0.15 if across.imag < -0.5 else 0.5) else 1
        )
        centre, extent = bounds(text.curves)
        reach = abs(across.real) * extent.real + abs(across.imag) * extent.imag
        place += across * (reach / 2 + rng.uniform(-0.05, 0.75))
        return text._replace(curves=moved(text.curves, place - centre))

    def inked(self, items: Sequence[Item]) -> list[Item]:
        """As one pen and one device leave them."""
        rng, digitizer = self.rng, Digitizer.random(self.rng)
        is_ruled = not self.hand.unsteadiness  # a program drew it, so it needs no device
        is_neat = is_ruled or rng.random() < _NEAT_SHARE
        is_hasty = not is_neat and rng.random() < 0.6  # then arrowheads are as rounded as letters
        bounces = rng.choice([0.003, 0.015, 0.06], p=(0.5, 0.35, 0.15))
        inked = []
        for item in items:
            curves = item.curves
            if item.label == TEXT:
                curves = neatened(curves, rng) if is_neat else curves
                curves = with_stray_dot(with_lookalikes(curves, self.hand, rng), rng)
            elif is_hasty and item.label not in _NEED_CORNERS:
                dense = [evenly(curve, min(int(distances(curve)[-1] / STEP), 300) + 2) for curve in curves]
                curves = self._penmanship.penning.trace(dense, rng)
            if len(items) > 1 and not is_ruled:
                curves = with_false_starts(curves, bounces, rng)
            inked.append(item._replace(curves=curves if is_ruled else digitizer.record(curves, rng)))
        return inked

    def _interrupted(self, item: Item, delays: Sequence[float]) -> Item:
        rng = self.rng
        if len(item.curves) < 2 or rng.random() >= _LATE_SHARE:
            return item
        return item._replace(late=int(rng.integers(1, len(item.curves))), delay=float(rng.choice(delays)))


def trimmed(route: Points, start: float, end: float) -> Points:
    """With its first and last steps shortened by about this much, or lengthened if it is negative."""
    route = route.astype(complex)
    steps = route[[1, -2]] - route[[0, -1]]
    route[[0, -1]] += steps * np.minimum(np.array([start, end]) / np.abs(steps), 0.3)
    return route


def _form_of(route: Points) -> str:
    if len(corners(route)):
        return "polyline"
    if distances(route)[-1] < _STRAIGHT * abs(route[-1] - route[0]):
        return "line"
    steps = np.diff(route)
    bends = np.angle(steps[1:] / steps[:-1])
    return "curve" if min(bends[bends > 0].sum(), -bends[bends < 0].sum()) > 0.3 else "arc"
