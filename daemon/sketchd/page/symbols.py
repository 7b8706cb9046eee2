"""From scored ink to the symbols that users see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from sketchd.features.arrays import Floats
from sketchd.features.boxes import box_of, boxes_of
from sketchd.features.pieces import Piece
from sketchd.ink.drawing import NO_SYMBOL, Stroke
from sketchd.page.geometry.fitting import FITS, Fit, fit_geometry
from sketchd.page.geometry.moving import transformed
from sketchd.protocol import Alternative, Matrix, Symbol

_ALTERNATIVES = 3
_DIGITS = 4

S = TypeVar("S", bound=Symbol)


def make_symbols(
    ids: Iterable[int], groups: Sequence[Sequence[Piece]], labels: Sequence[str], confidence: Floats
) -> Iterator[Symbol]:
    """Pieces are in drawing order. `confidence` is (groups, labels), and negative where ruled out."""
    ranked = (-confidence).argsort(axis=1, stable=True)[:, : 1 + _ALTERNATIVES]
    boxes = boxes_of([[piece.ink() for piece in pieces] for pieces in groups])
    for pieces, box, order, values, symbol_id in zip(
        groups, boxes, ranked.tolist(), confidence.tolist(), ids, strict=False
    ):
        others = [
            Alternative(labels[index], round(values[index], _DIGITS))
            for index in order[1:]
            if values[index] >= 0 and labels[index] != NO_SYMBOL
        ]
        strokes, sureness = strokes_of(pieces), round(values[order[0]], _DIGITS)
        yield Symbol(symbol_id, labels[order[0]], sureness, strokes, box, tuple(others), parts_of(pieces))


def strokes_of(pieces: Sequence[Piece]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(attrgetter("stroke_id"), pieces)))


def parts_of(pieces: Sequence[Piece]) -> tuple[tuple[int, int, int], ...] | None:
    """None if they add up to whole strokes."""
    if all(map(attrgetter("is_whole"), pieces)):  # as nearly always
        return None
    held: list[Piece] = []
    for piece in pieces:
        if held and held[-1].stroke_id == piece.stroke_id and held[-1].last == piece.first:
            held[-1] = held[-1]._replace(last=piece.last)
        else:
            held.append(piece)
    if all(piece.last - piece.first + 1 == len(piece.stroke.xy) for piece in held):
        return None
    return tuple((piece.stroke_id, piece.first, piece.last) for piece in held)


def ink_of(symbol: Symbol, strokes: Mapping[int, Stroke] | Sequence[Stroke]) -> list[Floats]:
    """The points that it holds of each of its strokes."""
    if symbol.parts:
        return [strokes[stroke_id].xy[first : last + 1] for stroke_id, first, last in symbol.parts]
    return [strokes[stroke_id].xy for stroke_id in symbol.strokes]


def moved_with_ink(symbol: S, matrix: Matrix, strokes: Mapping[int, Stroke], *, snap: bool) -> S:
    """The symbol with a new box and geometry, once its `strokes` have been transformed by `matrix`."""
    box = box_of(Stroke(np.concatenate(ink_of(symbol, strokes), dtype=np.float64)))
    moved = with_geometry(replace(symbol, bbox=box, geometry=None), strokes, snap=snap)
    if symbol.geometry and not moved.geometry:  # stretched ink may no longer fit, as with a long arrowhead
        return replace(moved, geometry=transformed(symbol.geometry, matrix))
    return moved


def with_geometry(
    symbol: S, strokes: Mapping[int, Stroke] | Sequence[Stroke], *, snap: bool, fit: Fit | None = None
) -> S:
    """`fit` is one that its ink is known to support."""
    if fit:
        return replace(symbol, geometry=fit.geometry(snap=snap))
    geometry = symbol.label in FITS and fit_geometry(symbol.label, ink_of(symbol, strokes), snap=snap)
    return replace(symbol, geometry=geometry) if geometry else symbol
