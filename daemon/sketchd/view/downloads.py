"""A page as a file to keep."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from sketchd.ink.drawing import Drawing, Stroke, TrueSymbol
from sketchd.ink.lines import format_line
from sketchd.protocol import ExportFormat, PageStroke, Symbol
from sketchd.render import Exported, export
from sketchd.view.board import Board
from sketchd.view.errors import ViewError

Format = ExportFormat | Literal["board", "ndjson"]


def document(kind: Format, page: Board, *, tidy: bool) -> Exported:
    if page.is_empty:
        raise ViewError("there is nothing to download yet")
    match kind:
        case "board":
            return Exported(msgspec.json.encode(page).decode() + "\n", [])
        case "ndjson":
            return Exported(format_line(_labelled_page(page.symbols, page.strokes)) + "\n", [])
    return export(kind, page.symbols, page.strokes, tidy=tidy)


def _labelled_page(symbols: Sequence[Symbol], strokes: Sequence[PageStroke]) -> Drawing:
    """An ink file counts strokes from 0, whereas erasing leaves gaps in a page's ids."""
    places = {stroke.id: place for place, stroke in enumerate(strokes)}
    # A committed symbol outlives its ink.
    whole = {symbol.id: symbol for symbol in symbols if all(held in places for held in symbol.strokes)}
    labels = [
        TrueSymbol(
            symbol.label,
            tuple(places[held] for held in symbol.strokes),
            symbol.id,
            symbol.source if symbol.source in whole else None,
            symbol.target if symbol.target in whole else None,
        )
        for symbol in whole.values()
    ]
    return Drawing([Stroke.from_points(stroke.points) for stroke in strokes], symbols=labels)
