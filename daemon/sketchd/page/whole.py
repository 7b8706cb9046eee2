"""Read finished drawings: as pages, by the daemon's own stroke-by-stroke reader, or as one symbol each."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sketchd.errors import InkError
from sketchd.features.groups import as_groups
from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd.model.scoring import Model
from sketchd.page.links.diagram import Diagram
from sketchd.page.reading.reader import MIN_PEN_SYMBOL_MM, Reader
from sketchd.page.symbols import ink_of, make_symbol, with_geometry
from sketchd.protocol import Symbol

_BATCH_STROKES = 1024


def read_page(model: Model, drawing: Drawing, *, snap: bool = True) -> list[Symbol]:
    diagram = Diagram(Reader(model, min_size=MIN_PEN_SYMBOL_MM if drawing.is_in_mm else 0.0), snap=snap)
    for stroke_id, stroke in enumerate(drawing.strokes):
        diagram.add(stroke_id, stroke)
    return sorted(diagram.symbols(), key=lambda symbol: (symbol.strokes, symbol.parts or ()))


def read_isolated(
    model: Model, drawings: Iterable[Drawing], *, reject: bool = True, snap: bool = True
) -> Iterator[list[Symbol]]:
    """For each drawing, its symbol, or none if it is empty or rejected."""
    for batch in _batches(drawings):
        inked = [drawing for drawing in batch if drawing.strokes]
        results = _read_batch(model, inked, reject)
        for drawing in batch:
            symbols = next(results) if drawing.strokes else []
            yield [with_geometry(symbol, ink_of(symbol, drawing.strokes), snap=snap) for symbol in symbols]


def _read_batch(model: Model, drawings: Sequence[Drawing], reject: bool) -> Iterator[list[Symbol]]:
    pieces, groups = as_groups(drawings, model.manifest.recipe.units)
    log_gain, confidence = model.judge(model.shapes(groups))
    is_symbol = log_gain.max(axis=1) > 0
    if model.taught:
        log_odds = model.taught.log_odds(model.taught.likeness(groups), confidence.max(axis=1))
        if not reject and NO_SYMBOL in model.taught.labels:
            log_odds[:, model.taught.labels.index(NO_SYMBOL)] = -np.inf
        is_symbol |= log_odds.max(axis=1) > 0
        confidence = model.with_taught(confidence, log_odds)
    for start, end, accepted, shares in zip(groups.starts, groups.ends, is_symbol, confidence, strict=True):
        symbol = make_symbol(0, pieces[start:end], model.answers, shares) if accepted or not reject else None
        yield [symbol] if symbol and symbol.label != NO_SYMBOL else []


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
