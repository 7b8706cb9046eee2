"""Read finished drawings: as pages, by the daemon's own stroke-by-stroke reader, or as one symbol each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing
from sketchd.model.scoring import Model
from sketchd.page.document import Document
from sketchd.page.ink import Entry
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.isolated import classify_all
from sketchd.page.symbols import with_geometry
from sketchd.protocol import MIN_PEN_SYMBOL_MM, PageSettings, Symbol

_BATCH_STROKES = 1024

_Map = Callable[..., Iterable[list[list[Symbol]]]]


def read_page(model: Model, drawing: Drawing, *, snap: bool = True) -> list[Symbol]:
    document = Document(model, PageSettings(snap=snap), MIN_PEN_SYMBOL_MM if drawing.is_in_mm else 0.0)
    for stroke in drawing.strokes:
        document.add(Entry(stroke))
    return document.symbols.as_results()


def read_isolated(
    model: Model, drawings: Iterable[Drawing], *, reject: bool = True, snap: bool = True, mapper: _Map = map
) -> Iterator[list[Symbol]]:
    """For each drawing, its symbol, or none if it is empty or rejected. `mapper` runs the batches."""

    def read(batch: Sequence[Drawing]) -> list[list[Symbol]]:
        inked = [drawing for drawing in batch if drawing.strokes]
        found = iter(classify_all(model, inked, Filter(), reject=reject) if inked else ())
        return [
            [with_geometry(symbol, drawing.strokes, snap=snap)]
            if drawing.strokes and (symbol := next(found))
            else []
            for drawing in batch
        ]

    return chain.from_iterable(mapper(read, _batches(drawings)))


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
