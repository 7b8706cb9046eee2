"""The rows that training fits on: true symbols and wrong groupings, each on a page and in a fold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Indices, Mask
from sketchd.features.groups import Groups, batches
from sketchd.features.layout import neighbours_of
from sketchd.features.pieces import UnitKind, cut, measure
from sketchd.features.units import Units
from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd.model.recipe import Recipe
from sketchd.model.validity import Grouping
from sketchd_training.examples import Examples, symbols_in
from sketchd_training.synthesis.pages import compose
from sketchd_training.synthesis.variation import vary

WRONG = -1
MAX_STROKES = 24  # in a symbol on a page; the cost of a new stroke grows with the square of this
_MAX_UNITS = {"strokes": MAX_STROKES, "primitives": 2 * MAX_STROKES}

_MIN_PER_CLASS = 200  # examples and their variations
_MIN_SYMBOLS = 4000
_WRONG_PER_SYMBOL = 4
_MAX_WRONG = 100_000
_MAX_ON_PAGE = 8


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each row is a run of units."""

    units: Units
    max_units: int
    starts: Indices
    sizes: Indices
    neighbours: Indices
    targets: Indices  # a label's index, or WRONG
    folds: Indices
    is_original: Mask  # a symbol just as the user gave it
    is_stray: Mask  # holds no ink of any symbol
    writers: list[str | None]  # of the original rows

    def groups(self, rows: Indices) -> Groups:
        return Groups.of_runs(self.units, self.starts[rows], self.sizes[rows])

    def size_bounds(self) -> tuple[tuple[int, int], ...]:
        """The least and most units in each class's examples."""
        by_class = (self.sizes[self.targets == target] for target in range(self.targets.max() + 1))
        return tuple((int(sizes.min()), int(sizes.max())) for sizes in by_class)

    def in_batches(self, rows: Indices) -> Iterator[tuple[Indices, Groups]]:
        for batch in batches(self.sizes[rows]):
            yield rows[batch], self.groups(rows[batch])


class _Page(NamedTuple):
    drawing: Drawing
    fold: int
    sources: Sequence[Drawing | None]  # for each symbol, the user's drawing, or None if it is a variation


def build_corpus(examples: Examples, recipe: Recipe, rng: Generator) -> Corpus:
    """A recipe that does not learn to group gets no variations or wrong groupings."""
    learns_to_group = isinstance(recipe.validity, Grouping)
    counts = Counter(
        symbol.word for fold in examples.folds for drawing in fold for symbol in symbols_in(drawing)
    )
    wanted = max(_MIN_PER_CLASS, _MIN_SYMBOLS / len(counts))
    variations = {label: max(wanted / count - 1, 1) * learns_to_group for label, count in counts.items()}
    pages = [
        page
        for fold, drawings in enumerate(examples.folds)
        for page in _pages(drawings, fold, variations, rng)
    ]
    return _rows(pages, examples.labels, recipe.units, _WRONG_PER_SYMBOL * learns_to_group, rng)


def _pages(
    drawings: Sequence[Drawing], fold: int, variations: dict[str | None, float], rng: Generator
) -> Iterator[_Page]:
    """The fold's labelled pages, then pages made of its other drawings and of variations on its symbols."""
    loose: list[tuple[Drawing, Drawing | None]] = []
    for drawing in drawings:
        symbols = symbols_in(drawing)
        if drawing.symbols is None:
            loose.append((drawing, drawing))
        else:
            runs = [max(true.strokes) - min(true.strokes) < len(true.strokes) for true in drawing.symbols]
            page = replace(
                drawing, symbols=[true for true, run in zip(drawing.symbols, runs, strict=True) if run]
            )
            yield _Page(page, fold, [drawing] * sum(runs))
            loose += [(symbol, drawing) for symbol, run in zip(symbols, runs, strict=True) if not run]
        for symbol in symbols:
            copies = int(variations[symbol.word] + rng.random())
            loose += [(replace(symbol, strokes=vary(symbol.strokes, rng)), None) for _ in range(copies)]

    order = rng.permutation(len(loose))
    cuts = rng.integers(1, _MAX_ON_PAGE + 1, len(loose)).cumsum()
    for chosen in np.split(order, cuts[cuts < len(loose)]) if loose else ():
        placed = [loose[index] for index in chosen]
        yield _Page(compose([drawing for drawing, _ in placed], rng), fold, [source for _, source in placed])


def _rows(
    pages: Sequence[_Page], labels: Sequence[str], kind: UnitKind, wrong_per_symbol: int, rng: Generator
) -> Corpus:
    strokes = [stroke for page in pages for stroke in page.drawing.strokes]
    pieces = cut(strokes, range(len(strokes)), kind)
    units = measure(pieces, kind)
    first_unit = np.searchsorted([piece.stroke_id for piece in pieces], np.arange(len(strokes) + 1))
    first_stroke = np.cumsum([0, *(len(page.drawing.strokes) for page in pages)])
    page_bounds = first_unit[first_stroke]
    page_of = np.arange(len(pages)).repeat(np.diff(page_bounds))

    index_of = {label: index for index, label in enumerate(labels)} | {NO_SYMBOL: WRONG}
    true_runs = [
        (
            first_unit[first + symbol.strokes[0]],
            first_unit[first + symbol.strokes[-1] + 1],
            index_of[symbol.label],
        )
        for page, first in zip(pages, first_stroke[:-1], strict=True)
        for symbol in page.drawing.symbols or ()
    ]
    true_starts, true_ends, targets = np.array(true_runs).T
    true = Groups.of_runs(units, true_starts, true_ends - true_starts)
    sources = [source for page in pages for source in page.sources]
    is_original = np.array([source is not None for source in sources]) & (targets != WRONG)
    max_units = min(_longest_symbol(true.sizes[is_original], targets[is_original]), _MAX_UNITS[kind])

    count = min(wrong_per_symbol * len(true), _MAX_WRONG)
    wrong_starts, wrong_sizes, is_stray = _wrong_runs(true, page_bounds[page_of + 1], max_units, count, rng)
    starts, sizes = np.concatenate((true_starts, wrong_starts)), np.concatenate((true.sizes, wrong_sizes))
    on_page = page_of[starts]
    return Corpus(
        units,
        max_units,
        starts,
        sizes,
        neighbours_of(starts, starts + sizes, page_bounds[on_page], page_bounds[on_page + 1]),
        targets=np.pad(targets, (0, len(is_stray)), constant_values=WRONG),
        folds=np.array([page.fold for page in pages])[on_page],
        is_original=np.pad(is_original, (0, len(is_stray))),
        is_stray=np.concatenate((targets == WRONG, is_stray)),
        writers=[source.writer for source in compress(sources, is_original) if source],
    )


def _longest_symbol(sizes: Indices, targets: Indices) -> int:
    """The most units to try as one symbol: one more than any class commonly has."""
    by_class = (sizes[targets == target] for target in np.unique(targets))
    return max(int(np.quantile(theirs, 0.99, method="higher")) for theirs in by_class) + 1


def _wrong_runs(
    true: Groups, page_stops: Indices, max_units: int, count: int, rng: Generator
) -> tuple[Indices, Indices, Mask]:
    """The starts and sizes of `count` runs that are no symbol, and whether each holds only stray ink."""
    is_wrong = np.arange(len(page_stops))[:, None] + np.arange(max_units) < page_stops[:, None]
    fits = true.sizes <= max_units
    is_wrong[true.members[true.starts[fits]], true.sizes[fits] - 1] = False
    starts, beyond = is_wrong.nonzero()

    symbol_of = np.full(len(page_stops), -1)
    symbol_of[true.members] = true.owner
    boundaries = np.concatenate(([0], (symbol_of[1:] != symbol_of[:-1]).cumsum()))
    crossed = boundaries[starts + beyond] - boundaries[starts]
    # A run over several symbols is easy to reject, so fewer of those are kept.
    priority = rng.exponential(size=len(crossed)) * np.where(crossed == 0, 1, 3 * crossed)
    kept = np.sort(priority.argsort()[:count])
    return starts[kept], beyond[kept] + 1, ((crossed == 0) & (symbol_of[starts] < 0))[kept]
