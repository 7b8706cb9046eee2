"""Synthetic pages, each with the examples that its author has taught."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.boxes import box_of, boxes_of
from sketchd.ink.drawing import TEXT, Drawing, Stroke, TrueSymbol
from sketchd_training.synthesis.curves import bounds, curve_of, moved, sized, stroke_of
from sketchd_training.synthesis.diagrams import synthetic_pages
from sketchd_training.synthesis.invention import Inventor
from sketchd_training.synthesis.lookalikes import TRIES, Tries
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.pages import compose

_LABELS = 20  # taught at once. Most users teach fewer, but each label yields few false matches to learn from.
_REAL_SHARE = 0.3  # of symbols
_DIAGRAM_STROKES = 900  # in a trial's notes and diagrams
_COMPOSED_PAGES, _MOST_COMPOSED = 16, 6  # in a trial, and symbols on each
_REPLACED_SHARE = 0.3  # of a diagram's shapes


class Trial(NamedTuple):
    examples: list[Drawing]
    pages: list[Drawing]  # labelled


def trials(ink: OpenInk | None, real: Sequence[Tries], rng: Generator) -> Iterator[Trial]:
    inventor = Inventor(real, rng)
    while True:
        examples, tries = [], []
        for label in map(str, range(_LABELS)):
            is_real = rng.random() < _REAL_SHARE
            inks = inventor.copies(real[int(rng.integers(len(real)))]) if is_real else next(inventor.family())
            drawings, taught = [Drawing(ink, label) for ink in inks], rng.choice([1, 1, TRIES - 1])
            examples += drawings[:taught]
            tries += drawings[taught:]
        diagrams = synthetic_pages(_DIAGRAM_STROKES, int(rng.integers(2**32)), ink)
        pages = [_with_shapes_replaced(page, tries, rng) for page in diagrams]
        for size in rng.integers(1, _MOST_COMPOSED + 1, _COMPOSED_PAGES):
            pages.append(compose([tries[index] for index in rng.permutation(len(tries))[:size]], rng))
        yield Trial(examples, pages)


def _with_shapes_replaced(page: Drawing, tries: Sequence[Drawing], rng: Generator) -> Drawing:
    """Taught symbols take the place of some shapes and of the ink inside them, so connectors meet them."""
    inks = [[stroke] for stroke in page.strokes]  # what is drawn in place of each stroke
    boxes, symbols = np.array(boxes_of(inks)), list(page.symbols or ())
    for index, symbol in enumerate(symbols):
        strokes = [stroke for at in symbol.strokes for stroke in inks[at]]
        if symbol.label == TEXT or not strokes or rng.random() > _REPLACED_SHARE:
            continue
        centre, extent = bounds([*map(curve_of, strokes)])
        if min(extent.real, extent.imag) < abs(extent) / 3:  # a connector
            continue
        box, planted = box_of(*strokes), tries[int(rng.integers(len(tries)))]
        for inside in np.flatnonzero(((boxes[:, :2] >= box[:2]) & (boxes[:, 2:] <= box[2:])).all(axis=1)):
            inks[inside] = []
        curves = sized([*map(curve_of, planted.strokes)], abs(extent) * rng.uniform(0.6, 1))
        inks[symbol.strokes[0]] = [*map(stroke_of, moved(curves, centre - bounds(curves)[0]))]
        symbols[index] = TrueSymbol(str(planted.word), symbol.strokes)
    return _renumbered(inks, symbols)


def _renumbered(inks: Sequence[Sequence[Stroke]], symbols: Sequence[TrueSymbol]) -> Drawing:
    starts = np.cumsum([0, *map(len, inks)]).tolist()
    held = ([new for old in each.strokes for new in range(starts[old], starts[old + 1])] for each in symbols)
    kept = [TrueSymbol(each.label, tuple(own)) for each, own in zip(symbols, held, strict=True) if own]
    return Drawing([stroke for ink in inks for stroke in ink], symbols=kept)
