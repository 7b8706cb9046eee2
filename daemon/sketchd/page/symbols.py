"""From scored ink to the symbols that users see."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from sketchd.features.arrays import Floats
from sketchd.features.pieces import Piece
from sketchd.ink.drawing import NO_SYMBOL, Stroke
from sketchd.page.boxes import box_of
from sketchd.page.geometry.fitting import fit_geometry
from sketchd.protocol import Alternative, Symbol

_ALTERNATIVES = 3
_DIGITS = 4


def make_symbol(symbol_id: int, pieces: Sequence[Piece], labels: Sequence[str], confidence: Floats) -> Symbol:
    """`pieces` are in drawing order. `confidence` is for each label, and negative if that is ruled out."""
    values = confidence.tolist()
    ranked = sorted(range(len(labels)), key=values.__getitem__, reverse=True)[: 1 + _ALTERNATIVES]
    label, surest = labels[ranked[0]], round(values[ranked[0]], _DIGITS)
    others = [
        Alternative(labels[i], round(values[i], _DIGITS))
        for i in ranked[1:]
        if values[i] >= 0 and labels[i] != NO_SYMBOL
    ]
    held: list[Piece] = []
    for piece in pieces:
        if held and held[-1].stroke_id == piece.stroke_id and held[-1].last == piece.first:
            held[-1] = held[-1]._replace(last=piece.last)
        else:
            held.append(piece)
    is_whole = all(piece.is_whole for piece in held)
    parts = None if is_whole else tuple((piece.stroke_id, piece.first, piece.last) for piece in held)
    strokes = tuple({piece.stroke_id: None for piece in held})
    bbox = box_of(*[piece.ink() for piece in held])
    return Symbol(symbol_id, label, surest, strokes, bbox, tuple(others), parts)


def ink_of(symbol: Symbol, strokes: Mapping[int, Stroke] | Sequence[Stroke]) -> list[Floats]:
    """The points that it holds of each of its strokes."""
    if symbol.parts:
        return [strokes[stroke_id].xy[first : last + 1] for stroke_id, first, last in symbol.parts]
    return [strokes[stroke_id].xy for stroke_id in symbol.strokes]


def with_geometry(symbol: Symbol, ink: Sequence[Floats], *, snap: bool) -> Symbol:
    geometry = fit_geometry(symbol.label, ink, snap=snap)
    return replace(symbol, geometry=geometry) if geometry else symbol
