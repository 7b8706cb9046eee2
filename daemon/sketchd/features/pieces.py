"""Cut strokes into the units that a model groups: whole strokes, or their primitives."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, slices
from sketchd.features.fragmentation import MAX_PRIMITIVES, fragment
from sketchd.features.resampling import resample
from sketchd.features.units import BATCH_STROKES, Units
from sketchd.ink.drawing import Stroke

UnitKind = Literal["strokes", "primitives"]


class Piece(NamedTuple):
    """The points of a stroke from `first` to `last`, both included."""

    stroke_id: int
    stroke: Stroke
    first: int
    last: int
    is_whole: bool  # stored, since a block of text asks it of each piece at each stroke

    def ink(self) -> Stroke:
        if self.is_whole:
            return self.stroke
        points = slice(self.first, self.last + 1)
        return Stroke(self.stroke.xy[points], None if self.stroke.t_ms is None else self.stroke.t_ms[points])


def cut(strokes: Sequence[Stroke], ids: Sequence[int], kind: UnitKind) -> list[Piece]:
    """Each stroke's pieces in order, of which only the first begins at point 0."""
    if kind == "strokes":
        return [
            Piece(id_, stroke, 0, len(stroke.xy) - 1, True) for id_, stroke in zip(ids, strokes, strict=True)
        ]
    corners = [found for batch in slices(len(strokes), BATCH_STROKES) for found in _corners(strokes[batch])]
    return [
        Piece(id_, stroke, first, last, not inner)
        for id_, stroke, inner in zip(ids, strokes, corners, strict=True)
        for first, last in pairwise((0, *inner, len(stroke.xy) - 1))
    ]


def measure(pieces: Sequence[Piece], kind: UnitKind) -> Units:
    return Units.measure([piece.ink() for piece in pieces], 1 if kind == "primitives" else MAX_PRIMITIVES)


def times_ms(pieces: Sequence[Piece]) -> Floats:
    """(pieces, 2): when each began and ended, or NaN."""
    return np.array(
        [
            (np.nan, np.nan)
            if (times := piece.stroke.t_ms) is None
            else (times[piece.first], times[piece.last])
            for piece in pieces
        ]
    )


def _corners(strokes: Sequence[Stroke]) -> list[list[int]]:
    """For each stroke, the points other than its ends that are nearest to where its primitives meet."""
    paths, places = resample(strokes)
    found = fragment(paths)
    nearest = np.rint(places[found.stroke, found.start]).astype(int)
    corners: list[set[int]] = [set() for _ in strokes]
    for index, start, point in zip(
        found.stroke.tolist(), found.start.tolist(), nearest.tolist(), strict=True
    ):
        if start > 0 and 0 < point < len(strokes[index].xy) - 1:
            corners[index].add(point)
    return [sorted(points) for points in corners]
