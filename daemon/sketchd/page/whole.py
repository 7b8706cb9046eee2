"""Read finished drawings: as pages, by the daemon's own reader, or as one symbol each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from sketchd.ink.batches import in_batches
from sketchd.ink.drawing import Drawing
from sketchd.model.scoring import Model
from sketchd.page.document import Document
from sketchd.page.ink import Entry
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.isolated import classify_all
from sketchd.page.symbols import with_geometry
from sketchd.protocol import MIN_PEN_SYMBOL_MM, PageSettings, Symbol

_BATCH_STROKES = 1024


def read_page(model: Model, drawing: Drawing, *, snap: bool = True) -> list[Symbol]:
    document = Document(model, PageSettings(snap=snap), MIN_PEN_SYMBOL_MM if drawing.is_in_mm else 0.0)
    document.add_finished({document.ink.entries.new_id(): Entry(stroke) for stroke in drawing.strokes})
    return document.symbols.as_results()


def read_isolated(
    model: Model, drawings: Iterable[Drawing], *, reject: bool = True, snap: bool = True
) -> Iterator[list[Symbol]]:
    """For each drawing, its symbol, or none if it is empty or rejected."""

    def read(batch: Sequence[Drawing]) -> list[list[Symbol]]:
        inked = [drawing for drawing in batch if drawing.strokes]
        found = iter(classify_all(model, inked, Filter(), reject=reject) if inked else ())
        return [
            [with_geometry(symbol, drawing.strokes, snap=snap)]
            if drawing.strokes and (symbol := next(found))
            else []
            for drawing in batch
        ]

    return chain.from_iterable(map(read, in_batches(drawings, _checked_size, _BATCH_STROKES)))


def _checked_size(drawing: Drawing) -> int:
    drawing.check_can_be_one_symbol()
    return len(drawing.strokes)
