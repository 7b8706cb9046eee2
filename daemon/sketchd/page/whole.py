"""Read finished drawings: as pages, by the daemon's own stroke-by-stroke reader, or as one symbol each."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sketchd.errors import InkError
from sketchd.features.groups import BATCH_MEMBERS, Groups
from sketchd.features.units import Units
from sketchd.ink.drawing import Drawing
from sketchd.model.scoring import Model
from sketchd.page.reader import Reader
from sketchd.page.symbols import Piece, make_symbol
from sketchd.protocol import Symbol


def read_page(model: Model, drawing: Drawing) -> list[Symbol]:
    reader = Reader(model)
    for stroke_id, stroke in enumerate(drawing.strokes):
        reader.add(stroke_id, stroke)
    return sorted(reader.symbols.values(), key=lambda symbol: (symbol.strokes, symbol.parts or ()))


def read_isolated(
    model: Model, drawings: Iterable[Drawing], *, reject: bool = True
) -> Iterator[list[Symbol]]:
    """For each drawing, its symbol, or none if it is empty or rejected."""
    for batch in _batches(drawings):
        inked = [drawing for drawing in batch if drawing.strokes]
        results = _read_batch(model, inked, reject)
        for drawing in batch:
            yield next(results) if drawing.strokes else []


def _read_batch(model: Model, drawings: Sequence[Drawing], reject: bool) -> Iterator[list[Symbol]]:
    units = Units.measure([stroke for drawing in drawings for stroke in drawing.strokes])
    groups = Groups(
        units, np.arange(len(units.rows)), np.array([len(drawing.strokes) for drawing in drawings])
    )
    log_gain, confidence = model.judge(groups, model.shapes(groups))
    for drawing, gain, shares in zip(drawings, log_gain.max(axis=1), confidence, strict=True):
        pieces = [Piece.whole(stroke_id, stroke) for stroke_id, stroke in enumerate(drawing.strokes)]
        yield [make_symbol(0, pieces, model.labels, shares)] if gain > 0 or not reject else []


def _batches(drawings: Iterable[Drawing]) -> Iterator[list[Drawing]]:
    batch: list[Drawing] = []
    strokes = 0
    try:
        for drawing in drawings:
            drawing.check_can_be_one_symbol()
            batch.append(drawing)
            if (strokes := strokes + len(drawing.strokes)) >= BATCH_MEMBERS:
                yield batch
                batch, strokes = [], 0
    except InkError:
        yield batch  # the drawings before a bad one still get their answers
        raise
    yield batch
