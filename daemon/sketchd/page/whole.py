"""Read finished drawings: as pages, by the daemon's own stroke-by-stroke reader, or as one symbol each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise, repeat

import numpy as np

from sketchd.errors import InkError
from sketchd.features.groups import as_groups
from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd.model.scoring import Model
from sketchd.page.document import Document
from sketchd.page.reading.reader import Reader
from sketchd.page.symbols import make_symbols, with_geometry
from sketchd.protocol import MIN_PEN_SYMBOL_MM, PageSettings, Symbol

_BATCH_STROKES = 1024

_Map = Callable[..., Iterable[list[list[Symbol]]]]


def read_page(model: Model, drawing: Drawing, *, snap: bool = True) -> list[Symbol]:
    reader = Reader(model, min_size=MIN_PEN_SYMBOL_MM if drawing.is_in_mm else 0.0)
    document = Document(reader, PageSettings(snap=snap))
    for stroke in drawing.strokes:
        document.add(stroke)
    return document.symbols.as_results()


def read_isolated(
    model: Model, drawings: Iterable[Drawing], *, reject: bool = True, snap: bool = True, mapper: _Map = map
) -> Iterator[list[Symbol]]:
    """For each drawing, its symbol, or none if it is empty or rejected. `mapper` runs the batches."""

    def read(batch: Sequence[Drawing]) -> list[list[Symbol]]:
        found = _symbols(model, [drawing for drawing in batch if drawing.strokes], reject)
        return [
            [with_geometry(symbol, drawing.strokes, snap=snap)]
            if drawing.strokes and (symbol := next(found))
            else []
            for drawing in batch
        ]

    return chain.from_iterable(mapper(read, _batches(drawings)))


def _symbols(model: Model, drawings: Sequence[Drawing], reject: bool) -> Iterator[Symbol | None]:
    pieces, groups = as_groups(drawings, model.manifest.recipe.units)
    log_gain, confidence = model.judge(model.shapes(groups))
    is_symbol = log_gain.max(axis=1) > 0
    if model.taught:
        log_odds = model.taught.log_odds(model.taught.likeness(groups), confidence.max(axis=1))
        if not reject and NO_SYMBOL in model.taught.labels:
            log_odds[:, model.taught.labels.index(NO_SYMBOL)] = -np.inf
        is_symbol |= log_odds.max(axis=1) > 0
        confidence = model.with_taught(confidence, log_odds)
    held = [pieces[start:end] for start, end in pairwise([0, *groups.ends.tolist()])]
    symbols = make_symbols(repeat(0), held, model.answers, confidence)
    for symbol, accepted in zip(symbols, is_symbol.tolist(), strict=True):
        yield symbol if (accepted or not reject) and symbol.label != NO_SYMBOL else None


def _batches(drawings: Iterable[Drawing]) -> Iterator[list[Drawing]]:
    batch: list[Drawing] = []
    strokes = 0
    try:
        for drawing in drawings:
            drawing.check_can_be_one_symbol()
            batch.append(drawing)
            if (strokes := strokes + len(drawing.strokes)) >= _BATCH_STROKES:
                yield batch
                batch, strokes = [], 0
    except InkError:
        yield batch  # the drawings before a bad one still get their answers
        raise
    yield batch
