"""The rows that training fits on: true symbols and wrong groupings, each on a page and in a fold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Indices, Mask
from sketchd.features.groups import Groups, batches
from sketchd.features.layout import neighbours_of
from sketchd.features.units import Units
from sketchd.ink.drawing import Drawing
from sketchd_training.examples import MAX_UNITS, Examples, longest_symbol, symbols_in
from sketchd_training.synthesis.pages import compose
from sketchd_training.synthesis.variation import vary

WRONG = -1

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

    def in_batches(self, rows: Indices) -> Iterator[tuple[Indices, Groups]]:
        for batch in batches(self.sizes[rows]):
            yield rows[batch], self.groups(rows[batch])


class _Page(NamedTuple):
    drawing: Drawing
    fold: int
    sources: Sequence[Drawing | None]  # for each symbol, the user's drawing, or None if it is a variation


def build_corpus(examples: Examples, rng: Generator) -> Corpus:
    originals = [symbol for fold in examples.folds for drawing in fold for symbol in symbols_in(drawing)]
    counts = Counter(symbol.word for symbol in originals)
    wanted = max(_MIN_PER_CLASS, _MIN_SYMBOLS / len(counts))
    variations = {label: max(wanted / count - 1, 1) for label, count in counts.items()}
    pages = [
        page
        for fold, drawings in enumerate(examples.folds)
        for page in _pages(drawings, fold, variations, rng)
    ]
    max_units = longest_symbol(
        [str(symbol.word) for symbol in originals], [len(s.strokes) for s in originals]
    )
    return _rows(pages, examples.labels, min(max_units, MAX_UNITS), rng)


def _pages(
    drawings: Sequence[Drawing], fold: int, variations: dict[str | None, float], rng: Generator
) -> Iterator[_Page]:
    """The fold's labelled pages, then pages composed of its other drawings and of variations on all its symbols."""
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
        sources = [source for drawing, source in placed if drawing.word is not None]
        yield _Page(compose([drawing for drawing, _ in placed], rng), fold, sources)


def _rows(pages: Sequence[_Page], labels: Sequence[str], max_units: int, rng: Generator) -> Corpus:
    units = Units.measure([stroke for page in pages for stroke in page.drawing.strokes])
    page_sizes = np.array([len(page.drawing.strokes) for page in pages])
    page_stops = page_sizes.cumsum()
    page_starts = page_stops - page_sizes
    page_of = np.arange(len(pages)).repeat(page_sizes)

    index_of = {label: index for index, label in enumerate(labels)}
    true_runs = [
        (first + min(symbol.strokes), len(symbol.strokes), index_of[symbol.label])
        for page, first in zip(pages, page_starts, strict=True)
        for symbol in page.drawing.symbols or ()
    ]
    true_starts, true_sizes, true_targets = np.array(true_runs).T
    sources = [source for page in pages for source in page.sources]

    is_wrong = np.arange(len(page_of))[:, None] + np.arange(1, max_units + 1) <= page_stops[page_of, None]
    fits = true_sizes <= max_units
    is_wrong[true_starts[fits], true_sizes[fits] - 1] = False
    wrong_starts, wrong_sizes = is_wrong.nonzero()
    wrong_sizes += 1

    symbol_of = np.full(len(page_of), -1)
    symbol_of[Groups.of_runs(units, true_starts, true_sizes).members] = np.arange(len(true_runs)).repeat(
        true_sizes
    )
    boundaries = np.concatenate(([0], (symbol_of[1:] != symbol_of[:-1]).cumsum()))
    crossed = boundaries[wrong_starts + wrong_sizes - 1] - boundaries[wrong_starts]
    # A run over several symbols is easy to reject, so fewer of those are kept.
    priority = rng.exponential(size=len(crossed)) * np.where(crossed == 0, 1, 3 * crossed)
    kept = np.sort(priority.argsort()[: min(_WRONG_PER_SYMBOL * len(true_runs), _MAX_WRONG)])

    starts = np.concatenate((true_starts, wrong_starts[kept]))
    sizes = np.concatenate((true_sizes, wrong_sizes[kept]))
    on_page = page_of[starts]
    return Corpus(
        units,
        max_units,
        starts,
        sizes,
        neighbours_of(starts, starts + sizes, page_starts[on_page], page_stops[on_page]),
        targets=np.concatenate((true_targets, np.full(len(kept), WRONG))),
        folds=np.array([page.fold for page in pages])[on_page],
        is_original=np.pad([source is not None for source in sources], (0, len(kept))),
        is_stray=np.pad(((crossed == 0) & (symbol_of[wrong_starts] < 0))[kept], (len(true_runs), 0)),
        writers=[source.writer for source in sources if source is not None],
    )
