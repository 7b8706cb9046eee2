"""A page as a file to keep."""

from collections.abc import Sequence
from typing import Literal

from sketchd.ink.drawing import Drawing, Stroke, TrueSymbol
from sketchd.ink.lines import format_line
from sketchd.protocol import PageStroke, Symbol
from sketchd.render import to_dot, to_svg
from sketchd.view.errors import ViewError

Format = Literal["ndjson", "svg", "dot"]


def document(kind: Format, symbols: Sequence[Symbol], strokes: Sequence[PageStroke]) -> str:
    if not (symbols or strokes):
        raise ViewError("the page is empty")
    match kind:
        case "ndjson":
            return format_line(_labelled_page(symbols, strokes)) + "\n"
        case "svg":
            return to_svg(symbols, strokes) + "\n"
        case "dot":
            return to_dot(symbols) + "\n"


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
