"""Read finished drawings: as pages, by the daemon's own stroke-by-stroke reader, or as one symbol each."""

from collections.abc import Sequence

import numpy as np

from sketchd.features.groups import Groups, batches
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


def read_isolated(model: Model, drawings: Sequence[Drawing], *, reject: bool = True) -> list[list[Symbol]]:
    """For each drawing, its symbol, or none if it is empty or rejected."""
    results: list[list[Symbol]] = [[] for _ in drawings]
    inked = [
        (drawing.strokes, result)
        for drawing, result in zip(drawings, results, strict=True)
        if drawing.strokes
    ]
    sizes = np.array([len(strokes) for strokes, _ in inked], dtype=np.intp)
    for batch in batches(sizes):
        units = Units.measure([stroke for strokes, _ in inked[batch] for stroke in strokes])
        groups = Groups(units, np.arange(len(units.rows)), sizes[batch])
        log_gain, confidence = model.judge(groups, model.shapes(groups))
        for (strokes, result), gain, shares in zip(
            inked[batch], log_gain.max(axis=1), confidence, strict=True
        ):
            if gain > 0 or not reject:
                pieces = [Piece.whole(stroke_id, stroke) for stroke_id, stroke in enumerate(strokes)]
                result.append(make_symbol(0, pieces, model.labels, shares))
    return results
