"""Synthetic labelled pages: diagrams with handwriting, notes, and a few shapes by themselves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing, Stroke, TrueSymbol
from sketchd_training.synthesis.arrows import arrow
from sketchd_training.synthesis.boxes import BOXES
from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    bounds,
    corners,
    distances,
    evenly,
    scatter,
    spread_between,
    stroke_of,
)
from sketchd_training.synthesis.doodles import doodle, picture, tap
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.layout import Layout, Node
from sketchd_training.synthesis.phrases import phrase
from sketchd_training.synthesis.shapes import OUTLINES

_BOX_SHARES = {
    "rectangle": 0.3,
    "ellipse": 0.21,
    "diamond": 0.17,
    "parallelogram": 0.13,
    "stadium": 0.08,
    "cylinder": 0.04,
    "hexagon": 0.03,
    "triangle": 0.03,
    "pentagon": 0.01,
}


class _Item(NamedTuple):
    label: str
    curves: Outline
    when: float = 0.0  # items are drawn in this order


def synthetic_pages(strokes: int, seed: int = 0) -> Iterator[Drawing]:
    """Pages, until they have this many strokes between them."""
    rng = np.random.default_rng(seed)
    while strokes > 0:
        page = (diagram, few_shapes, notes)[rng.choice(3, p=(0.26, 0.4, 0.34))](rng)
        strokes -= len(page.strokes)
        yield page


def diagram(rng: Generator) -> Drawing:
    return _page(_Diagram(rng).items())


def few_shapes(rng: Generator) -> Drawing:
    """With no writing to show how large a letter would be."""
    hand = Hand.random(rng)
    items: list[_Item] = []
    for _ in range(rng.choice([1, 1, 1, 2, 3, 4, 6])):
        label = "line" if rng.random() < 0.12 else str(rng.choice(list(OUTLINES)))
        curves = _sized(hand.draw(OUTLINES[label](rng), rng), spread_between(rng, 5, 12))
        items.append(_Item(label, _clear_of(items, curves, rng)))
    return _page(items)


def notes(rng: Generator) -> Drawing:
    """No shape at all: handwriting with no box around it, doodles or taps."""
    penmanship = Penmanship.random(rng)
    is_tapping = rng.random() < 0.08
    items: list[_Item] = []
    for _ in range(rng.integers(1, 6) if is_tapping else rng.choice([1, 1, 1, 2])):
        if is_tapping:
            label, curves = NO_SYMBOL, _sized(tap(rng), 0.05)
        elif rng.random() < 0.25:
            make = picture if rng.random() < 0.6 else doodle
            label, curves = NO_SYMBOL, _sized(make(rng), spread_between(rng, 4, 12))
        else:
            lines = [phrase(rng, round(spread_between(rng, 2, 14))) for _ in range(rng.choice([1, 1, 1, 2]))]
            label, curves = TEXT, penmanship.write(lines, rng)
        items.append(_Item(label, _clear_of(items, curves, rng)))
    return _page(items)


class _Diagram:
    """One writer's page. Lengths are in heights of a capital letter."""

    def __init__(self, rng: Generator) -> None:
        self._rng, self._hand, self._penmanship = rng, Hand.random(rng), Penmanship.random(rng)
        self._text_share = rng.choice([0, 0.6, 1], p=(0.18, 0.12, 0.7))
        self._arrow_share = rng.choice([0.2, 0.85, 1], p=(0.07, 0.13, 0.8))
        self._box_height, self._head_size = spread_between(rng, 1.8, 4), spread_between(rng, 0.45, 1.3)
        # Counted in boxes: writing comes just after its box, before it, or when the rest is done.
        self._text_delay = rng.choice([0.1, -0.1, 1.7, 50], p=(0.65, 0.15, 0.08, 0.12))
        self._connector_delay = rng.choice([-0.5, 0.5, 2.5, 20], p=(0.55, 0.28, 0.1, 0.07))

    def items(self) -> list[_Item]:
        rng = self._rng
        node, box = self._box()
        layout, items = Layout(node, rng), self._placed(box, 0, 0)
        for step in range(1, rng.integers(3, 11)):
            node, box = self._box()
            if (route := layout.attach(node)) is not None:
                items += self._placed(box, node.centre, step)
                delay = self._connector_delay if rng.random() < 0.85 else rng.choice([-0.5, 0.5])
                items += self._connector(route, step + delay)
            if step > 1 and rng.random() < 0.35 and (route := layout.link()) is not None:
                items += self._connector(route, step + 0.3 + max(self._connector_delay, 0))
        while rng.random() < 0.3:
            label = NO_SYMBOL if rng.random() < 0.3 else str(rng.choice(list(OUTLINES)))
            curves = doodle(rng) if label == NO_SYMBOL else self._hand.draw(OUTLINES[label](rng), rng)
            curves = _clear_of(items, _sized(curves, spread_between(rng, 3, 10)), rng)
            items.append(_Item(label, curves, rng.uniform(1, 12)))
        return items

    def _box(self) -> tuple[Node, list[_Item]]:
        rng = self._rng
        label = str(rng.choice(list(_BOX_SHARES), p=list(_BOX_SHARES.values())))
        least, most = BOXES[label].aspects
        height, writing = self._box_height * np.exp(rng.normal(0, 0.15)), []
        if label == "ellipse" and rng.random() < 0.8 - 0.5 * self._text_share:  # a start or a junction
            aspect, height = spread_between(rng, 0.8, 1.3), height * rng.uniform(0.5, 1)
        elif rng.random() < self._text_share:
            longest = 15 if most > 3 and label not in ("ellipse", "stadium") else 7
            rows = rng.choice([1, 2, 3], p=(0.75, 0.2, 0.05)) if longest > 7 else 1
            text = self._penmanship.write(
                [phrase(rng, int(rng.integers(2, longest))) for _ in range(rows)], rng
            )
            needed = bounds(text)[1] / BOXES[label].room
            height = max(needed.imag * rng.uniform(0.9, 1.3), 0.8 * height, needed.real / most / 1.2)
            aspect = float(np.clip(needed.real * rng.uniform(0.9, 1.5) / height, max(least, 1), most * 1.2))
            offset = scatter(rng, 0.06 * height)
            writing = [_Item(TEXT, [curve + offset for curve in text], self._text_delay)]
        else:
            aspect = spread_between(rng, max(least, 0.9), min(most, 4))
            height *= 1.5 if aspect < 1.6 else 1
        turn = height * np.exp(1j * rng.normal(0, 0.025))
        curves = self._hand.draw([stroke * turn for stroke in BOXES[label].strokes(aspect, rng)], rng)
        return Node(curves), [_Item(label, curves), *writing]

    @staticmethod
    def _placed(items: Sequence[_Item], centre: complex, step: int) -> list[_Item]:
        return [
            _Item(label, [curve + centre for curve in curves], when + step) for label, curves, when in items
        ]

    def _connector(self, route: Points, when: float) -> list[_Item]:
        rng = self._rng
        route = route + scatter(rng, 0.15)
        length, is_bent = distances(route)[-1], len(corners(route)) > 0
        if len(route) < 6:
            route = route + rng.normal(0, 0.015 * min(length, 8), (len(route), 2)) @ (1, 1j)
        if rng.random() < self._arrow_share:
            head = min(self._head_size * np.exp(rng.normal(0, 0.2)), 0.6 * length)
            route = _shortened(route, head * rng.uniform(0, 0.6))
            label, strokes = "arrow", arrow(route, head, rng)
        else:
            bulge = length / abs(route[-1] - route[0])
            label = "polyline" if is_bent else "arc" if bulge > 1.04 else "line"
            strokes = [route[[0, -1]] if label == "line" else route]
        items = [_Item(label, self._hand.draw(strokes, rng, min(1.2 * length, 6)), when)]
        if rng.random() < 0.3 * self._text_share:
            text = self._penmanship.write([phrase(rng, rng.choice([1, 2, 2, 3, 3, 4, 4, 5]))], rng)
            before, place = evenly(route, 12)[rng.integers(1, 6) :][:2]
            across, extent = (
                1j * rng.choice([1, -1]) * (place - before) / abs(place - before),
                bounds(text)[1],
            )
            reach = abs(across.real) * extent.real + abs(across.imag) * extent.imag
            place += across * (reach / 2 + rng.uniform(0.1, 0.7))
            delay = rng.choice([0.01, -0.01, max(self._text_delay, 0.7)], p=(0.6, 0.1, 0.3))
            items.append(_Item(TEXT, [curve + place for curve in text], when + delay))
        return items


def _shortened(route: Points, by: float) -> Points:
    last = route[-1] - route[-2]
    return np.append(route[:-1], route[-1] - last * min(by / abs(last), 0.4))


def _sized(curves: Outline, diagonal: float) -> Outline:
    centre, extent = bounds(curves)
    scale = complex(diagonal / (abs(extent) or 1))
    return [(curve - centre) * scale for curve in curves]


def _clear_of(items: Sequence[_Item], curves: Outline, rng: Generator) -> Outline:
    """Moved away from the last item until it overlaps none."""
    boxes = [bounds(item.curves) for item in items]
    place, extent = boxes[-1][0] if boxes else 0, bounds(curves)[1]
    step, margin = any_heading(rng, 0.6), spread_between(rng, 0.8, 8)
    while any(
        abs((place - centre).real) < (extent + other).real / 2 + margin
        and abs((place - centre).imag) < (extent + other).imag / 2 + margin
        for centre, other in boxes
    ):
        place += step
    return [curve + place for curve in curves]


def _page(items: Sequence[_Item]) -> Drawing:
    strokes: list[Stroke] = []
    symbols = []
    for label, curves, _ in sorted(items, key=lambda item: item.when):
        symbols.append(TrueSymbol(label, tuple(range(len(strokes), len(strokes) + len(curves)))))
        strokes += map(stroke_of, curves)
    return Drawing(strokes, symbols=symbols)
