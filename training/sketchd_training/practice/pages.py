"""The pages that training learns from: the user's own, variations on them, and pages of loose symbols."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Floats
from sketchd.ink.drawing import TEXT, Drawing
from sketchd_training.examples.gathering import Examples
from sketchd_training.practice.symmetry import Symmetry
from sketchd_training.synthesis.habits import (
    Mark,
    marks_of,
    new_times,
    own_times,
    reordered,
    with_late_strokes,
)
from sketchd_training.synthesis.pages import compose
from sketchd_training.synthesis.variation import turn_page, vary, vary_page

_MIN_PER_CLASS = 200  # examples and their variations
_MIN_SYMBOLS = 4000
_FEW_EXAMPLES_SHARE = 0.5  # of that: still more variations on the same few drawings teach nothing new
_ENOUGH_SYMBOLS = 50_000  # with their variations; beyond that, few are varied
_LEAST_VARIED_SHARE = 0.1
_MAX_SHAPELESS_STROKES = 5000  # of each label, among the loose symbols
_PAGE_STROKES = 100_000  # labelled pages are varied until they have this many
_MAX_COPIES = 16
_TURNED_SHARE = 0.35  # of the copies
_MAX_ON_PAGE = 10
_DRAW_OVER_SHARE = 0.2  # of the pages of loose symbols
_SYNTHETIC_DRAW_OVER_SHARE = 0.7  # of isolated synthetic shapes, since no synthetic page has any
_REPEAT_SHARE = 0.4  # of the symbols on those

_Loose = tuple[Drawing, Drawing | None]  # a symbol, and the user's drawing unless it is a variation


class Page(NamedTuple):
    marks: Sequence[Mark]
    times_ms: Floats
    labels: Sequence[str]  # of each item
    sources: Sequence[Drawing | None]  # of each item: the user's drawing, or None if it is made up
    fold: int
    # Synthetic pages are laid out as notes are. Spare ones only hold isolated synthetic shapes, so densely
    # that the context networks would learn from them to take letters for shapes.
    kind: Literal["practice", "synthetic", "spare"] = "practice"


def practice_pages(examples: Examples, rng: Generator, *, varied: bool) -> list[Page]:
    """The user's pages and their variations come first, and any spare ones last."""
    real = list(_labelled_pages(examples, rng, varied))
    synthetic = list(_synthetic_pages(examples, rng))
    symbols = [symbol for fold in examples.folds for drawing in fold for symbol in drawing.isolated()]
    counts = Counter(symbol.word for symbol in symbols)
    in_all = _MIN_SYMBOLS * (_FEW_EXAMPLES_SHARE if examples.are_few else 1)
    wanted = max(_MIN_PER_CLASS, in_all / len(counts))
    least = min(max(_ENOUGH_SYMBOLS / len(symbols) - 1, _LEAST_VARIED_SHARE), 1)
    variations = {label: max(wanted / count - 1, least) * varied for label, count in counts.items()}
    for label in counts.keys() & examples.shapeless:
        strokes = sum(len(symbol.strokes) for symbol in symbols if symbol.word == label)
        variations[label] = min(variations[label], _MAX_SHAPELESS_STROKES / strokes)
    composed = [
        page
        for fold, held in enumerate(examples.folds)
        for page in _composed(_loose(held, variations, rng), fold, examples.labels, rng, _DRAW_OVER_SHARE)
    ]
    spare: list[Page] = []
    for fold, held in enumerate(examples.synthetic):
        isolated: list[_Loose] = [(each, each) for each in held if not each.symbols]
        on_one_spot = rng.random(len(isolated)) < _SYNTHETIC_DRAW_OVER_SHARE
        composed += _composed(list(compress(isolated, on_one_spot)), fold, examples.labels, rng, 1)
        side_by_side = _composed(list(compress(isolated, ~on_one_spot)), fold, examples.labels, rng, 0)
        spare += [page._replace(kind="spare") for page in side_by_side]
    kinds = real, synthetic, composed, spare
    return [pages[index] for pages in kinds for index in rng.permutation(len(pages))]


def _synthetic_pages(examples: Examples, rng: Generator) -> Iterator[Page]:
    for fold, held in enumerate(examples.synthetic):
        for page in (drawing for drawing in held if drawing.symbols):
            marks, labels = marks_of(page), [symbol.label for symbol in page.symbols or ()]
            yield Page(marks, new_times(marks, rng), labels, [None] * len(labels), fold, "synthetic")


def _labelled_pages(examples: Examples, rng: Generator, varied: bool) -> Iterator[Page]:
    pages = [
        (page, fold) for fold, held in enumerate(examples.folds) for page in held if page.symbols is not None
    ]
    if not pages:
        return
    by_label: dict[str | None, list[Drawing]] = {label: [] for label in examples.labels}
    for symbol in (symbol for held in examples.folds for drawing in held for symbol in drawing.isolated()):
        by_label.get(symbol.word, []).append(symbol)
    by_label = {label: symbols for label, symbols in by_label.items() if symbols}
    symmetry = Symmetry(list(by_label.values()))
    # Pages that show a rare label get more of the copies.
    usual = np.median([len(symbols) for symbols in by_label.values()])
    rarity = {label: np.clip(np.sqrt(usual / len(symbols)), 1, 3) for label, symbols in by_label.items()}
    worth = np.array(
        [max((rarity.get(each.label, 1) for each in page.symbols or ()), default=1) for page, _ in pages]
    )
    strokes = np.array([len(page.strokes) for page, _ in pages])
    copies = worth * min((_PAGE_STROKES - strokes.sum()) / (worth @ strokes), _MAX_COPIES) * varied

    for (page, fold), count in zip(pages, copies + rng.random(len(pages)), strict=True):
        marks, labels = marks_of(page), [symbol.label for symbol in page.symbols or ()]
        yield Page(marks, own_times(marks), labels, [page] * len(labels), fold)
        is_writing = [label == TEXT for label in labels]
        for _ in range(int(count)):
            copy = vary_page(marks, [symmetry.reverses and not writing for writing in is_writing], rng)
            if symmetry.turns and rng.random() < _TURNED_SHARE:
                copy = turn_page(copy, symmetry.turns[rng.integers(len(symmetry.turns))], is_writing)
            copy = with_late_strokes(
                reordered(copy, labels, rng), [label in by_label for label in labels], rng
            )
            yield Page(copy, new_times(copy, rng), labels, [None] * len(labels), fold)


def _loose(drawings: Sequence[Drawing], variations: dict[str | None, float], rng: Generator) -> list[_Loose]:
    """The isolated drawings and variations on all symbols, each with its source."""
    loose: list[_Loose] = [(each, each) for each in drawings if each.symbols is None]
    for symbol in (symbol for drawing in drawings for symbol in drawing.isolated()):
        copies = int(variations[symbol.word] + rng.random())
        loose += [(replace(symbol, strokes=vary(symbol.strokes, rng)), None) for _ in range(copies)]
    return loose


def _with_repeats(symbols: Sequence[_Loose], shapes: Sequence[str], rng: Generator) -> Iterator[_Loose]:
    """The same symbol twice on one spot is two symbols, however much it looks like one gone over."""
    for symbol, source in symbols:
        yield symbol, source
        while symbol.word in shapes and rng.random() < _REPEAT_SHARE:
            yield replace(symbol, strokes=vary(symbol.strokes, rng)), None


def _composed(
    loose: Sequence[_Loose], fold: int, shapes: Sequence[str], rng: Generator, draw_over_share: float
) -> Iterator[Page]:
    cuts = rng.integers(1, _MAX_ON_PAGE + 1, len(loose)).cumsum()
    for chosen in np.split(rng.permutation(len(loose)), cuts[cuts < len(loose)]) if loose else ():
        placed, draws_over = [loose[index] for index in chosen], rng.random() < draw_over_share
        if draws_over:
            placed = list(_with_repeats(placed, shapes, rng))
        drawings, sources = zip(*placed, strict=True)
        page = compose(drawings, rng, draws_over=draws_over)
        labels = [symbol.label for symbol in page.symbols or ()]
        starts = {symbol.strokes[0] for symbol in page.symbols or ()}  # those pauses were never made
        marks = [
            mark._replace(pause_ms=np.nan) if index in starts else mark
            for index, mark in enumerate(marks_of(page))
        ]
        marks = with_late_strokes(marks, [label in shapes and not draws_over for label in labels], rng)
        padded = [*sources, *[None] * (len(labels) - len(sources))]
        yield Page(marks, new_times(marks, rng, draws_over=draws_over), labels, padded, fold)
