"""Synthetic labelled pages: handwriting, diagrams, both together, and shapes by themselves.

As in real notes, most strokes are handwriting. Lengths are in heights of a capital letter.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd_training.synthesis import figures, graphs
from sketchd_training.synthesis.author import Author
from sketchd_training.synthesis.curves import bounds, sized, spread_between
from sketchd_training.synthesis.doodles import tap
from sketchd_training.synthesis.items import Item, beside, bounds_of, clear_of, page_of, shifted, then
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.phrases import weighted
from sketchd_training.synthesis.shapes import OUTLINES, WEIGHTS

_Maker = Callable[[Author], list[Item]]

_MOST_STROKES = 250
_OWN_SYMBOL_SHARE = 0.35  # of loose things, if there are such symbols
_SHAPES = {label: WEIGHTS.get(label, 1) ** 0.7 for label in OUTLINES}
_DIAGRAMS: dict[_Maker, float] = {
    graphs.flowchart: 12,
    graphs.entities: 6,
    graphs.network: 5,
    graphs.linked_words: 3.5,
    figures.table: 1.6,
    figures.plot: 1.4,
    figures.timeline: 1,
    figures.nested_boxes: 1.3,
    figures.divided_box: 1.3,
    figures.ringed_word: 1.5,
    figures.separated: 0.8,
    figures.annotated: 1.2,
    figures.dashed: 0.4,
}


def synthetic_pages(
    strokes: int, seed: int = 0, ink: OpenInk | None = None, symbols: Sequence[Drawing] = ()
) -> Iterator[Drawing]:
    """Pages, until they have this many strokes between them.

    With `ink`, real glyphs and shapes are used. Variations on `symbols` lie among the loose shapes.
    """
    rng = np.random.default_rng(seed)
    while strokes > 0:
        author = Author(rng, ink, symbols)
        page = page_of(author.inked(weighted(_PAGES, rng)(author)))
        if len(page.strokes) <= _MOST_STROKES:
            strokes -= len(page.strokes)
            yield page


def diagram(rng: Generator) -> Drawing:
    """A flowchart."""
    return page_of(graphs.flowchart(Author(rng)))


def _few_words(author: Author) -> list[Item]:
    """Never one narrow stroke: an O or a 1 with nothing beside it is a shape."""
    while True:
        text = author.word() if author.rng.random() < 0.4 else author.passage(3, 24)
        extent = bounds(text.curves)[1]
        if len(text.curves) > 2 or extent.real > 1.3 * max(extent.imag, 1):
            return [text]


def _notes(author: Author) -> list[Item]:
    items = [author.passage(15, 200)]
    return _with_writing(author, items) if author.rng.random() < 0.25 else items


def _diagram(author: Author) -> list[Item]:
    rng = author.rng
    items = weighted(_DIAGRAMS, rng)(author)
    if rng.random() < 0.25:
        items = _with_writing(author, items)
    while rng.random() < 0.15:
        extra = clear_of(
            _loose(author, spread_between(rng, 3.5, 10)), items, spread_between(rng, 0.8, 6), rng
        )
        items = then(items, extra)
    return items


def _with_writing(author: Author, items: list[Item]) -> list[Item]:
    """A title or a passage above or to the left, a passage below or to the right, or both."""
    rng = author.rng
    has_before = rng.random() < 0.7
    if has_before:
        text = author.passage(8, 60)
        if rng.random() < 0.35:
            title, scale = author.phrase(), rng.uniform(1, 1.7)
            text = title._replace(curves=[curve * scale for curve in title.curves])
        side = -1j if rng.random() < 0.8 else -1
        items = then(beside([text], items, side, spread_between(rng, 0.7, 4)), items)
    if not has_before or rng.random() < 0.4:
        text = author.passage(8, 60)
        if rng.random() < 0.4:
            return then(items, clear_of([text], items, spread_between(rng, 0.5, 3), rng))
        items = then(
            items, beside([text], items, 1j if rng.random() < 0.5 else 1, spread_between(rng, 0.7, 4))
        )
    return items


def _loose(author: Author, size: float) -> list[Item]:
    """A shape, a doodle or a pair of strokes, which is joined to nothing."""
    rng = author.rng
    if author.symbols and rng.random() < _OWN_SYMBOL_SHARE:
        return [author.symbol(size)]
    kind = rng.random()
    if kind < 0.09:
        return (figures.junction if kind < 0.06 else figures.directed_line)(author)
    return [author.shape(NO_SYMBOL if kind < 0.15 else weighted(_SHAPES, rng), size)]


def _illustrated(author: Author) -> list[Item]:
    """Shapes or doodles among writing, some with a caption."""
    rng = author.rng
    items = [author.passage(6, 50)] if rng.random() < 0.75 else []
    for _ in range(rng.integers(1, 5)):
        size = spread_between(rng, 3.5, 14)
        parts = [author.shape(NO_SYMBOL, size)] if rng.random() < 0.15 else _loose(author, size)
        if not items or rng.random() < 0.45:
            side = weighted({1j: 3, 1 + 0j: 2, -1j: 1, -1 + 0j: 1}, rng)
            caption = beside([author.word()], parts, side, rng.uniform(0.4, 1.5))
            parts = then(parts, caption) if rng.random() < 0.75 else then(caption, parts)
        items = then(items, clear_of(parts, items, spread_between(rng, 0.8, 5), rng))
    return items


def _one_shape(author: Author) -> list[Item]:
    return _loose(author, spread_between(author.rng, 3, 12))


def _several_shapes(author: Author) -> list[Item]:
    """With no writing to show how large a letter would be. They lie further apart than letters do."""
    rng = author.rng
    size = spread_between(rng, 4, 12)
    variety, gap = rng.choice([0.1, 0.3, 0.6]), size * spread_between(rng, 0.25, 1.3)
    label = weighted(_SHAPES, rng) if rng.random() < 0.15 else None
    row_length = rng.integers(3, 7) if rng.random() < 0.4 else 0
    items: list[Item] = []
    row: list[Item] = []
    for index in range(round(spread_between(rng, 1.6, 12))):
        diagonal = size * np.exp(rng.normal(0, variety))
        parts = _loose(author, diagonal) if label is None else [author.shape(label, diagonal)]
        if not row_length or not items:
            parts = clear_of(parts, items, gap * rng.uniform(0.6, 1.4), rng)
        elif index % row_length:
            parts = shifted(
                beside(parts, row, 1, gap * rng.uniform(0.8, 1.3)), 1j * rng.normal(0, 0.08 * size)
            )
        else:
            parts, row = shifted(beside(parts, items, 1j, gap), -bounds_of(items)[1].real / 2 + size / 2), []
        items, row = then(items, parts), [*row, *parts]
    return items


def _taps(author: Author) -> list[Item]:
    rng = author.rng
    items: list[Item] = []
    for _ in range(rng.integers(1, 6)):
        items += clear_of([Item(NO_SYMBOL, sized(tap(rng), 0.05))], items, spread_between(rng, 0.8, 8), rng)
    return items


# Shares of pages. Those of one shape or one word have few strokes, and so must be many.
_PAGES: dict[_Maker, float] = {
    _diagram: 33,
    _notes: 3.5,
    _few_words: 38,
    _illustrated: 4,
    _one_shape: 30,
    _several_shapes: 11,
    _taps: 1,
}
