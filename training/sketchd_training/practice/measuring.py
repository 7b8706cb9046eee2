"""Measure many pieces of ink at once, as `sketchd.features.pieces.measure` would."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sketchd.features.arrays import Indices, slices
from sketchd.features.pieces import Piece, UnitKind, cut, measure
from sketchd.features.units import BATCH_STROKES, Units
from sketchd.ink.drawing import Stroke
from sketchd_training.workers import in_parallel

_TASK_PIECES = 16 * BATCH_STROKES

_Doubles = NDArray[np.float64]


def measure_on_every_core(pieces: Sequence[Piece], kind: UnitKind) -> Units:
    parts = list(slices(len(pieces), _TASK_PIECES))
    rows = np.empty((len(pieces), measure(pieces[:1], kind).rows.shape[1]))
    measured = in_parallel(_measure, ((*_packed(pieces[part]), kind) for part in parts))
    for part, units in zip(parts, measured, strict=True):
        rows[part] = units.rows
    return Units(rows)


def _packed(pieces: Sequence[Piece]) -> tuple[_Doubles, _Doubles, Indices]:
    """All points, their times and where each piece ends: thousands of small arrays are slow to send."""
    strokes = [piece.ink() for piece in pieces]
    times = [np.full(len(each.xy), np.nan) if each.t_ms is None else each.t_ms for each in strokes]
    return (
        np.concatenate([each.xy for each in strokes]),
        np.concatenate(times),
        np.cumsum([len(each) for each in times]),
    )


def _measure(xy: _Doubles, t_ms: _Doubles, ends: Indices, kind: UnitKind) -> Units:
    xy, t_ms = np.asarray(xy), np.asarray(t_ms)  # slices of a shared array are slow to make
    strokes = [
        Stroke(xy[start:end], None if np.isnan(t_ms[start]) else t_ms[start:end])
        for start, end in pairwise([0, *ends.tolist()])
    ]
    return measure(cut(strokes, range(len(strokes)), "strokes"), kind)
