"""Split strokes into lines, arcs and ellipses.

Along a line the pen's heading is constant, along an arc it changes steadily, and along an ellipse it also
swings twice a turn. Fitting those to every possible piece of a stroke is a projection, so it takes one
matrix product. Dynamic programming then picks the pieces that explain most, less a price for each.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices, Mask, Points
from sketchd.features.resampling import SEGMENTS

MAX_PRIMITIVES = 10  # a stroke; the outline of a star has ten sides

# In squared radians of heading, summed over segments.
_PIECE_PRICE = 0.8
_BEND_PRICE = 0.3
_SWING_PRICE = 0.3
_SHORT_STEP = 0.8
_MIN_SEGMENTS = 2
_MIN_ARC_SEGMENTS = 4
_MIN_ELLIPSE_SEGMENTS = 10
_MIN_ELLIPSE_TURNS = 0.8


class Kind(IntEnum):
    LINE = 0
    ARC = 1
    ELLIPSE = 2


class Primitives(NamedTuple):
    """The primitives of all strokes, in drawing order."""

    stroke: Indices
    start: Indices  # its first segment
    kind: Indices
    length: Floats
    centre: Points  # of its bounding box
    turns: Floats  # clockwise; 0 for a line
    axis_ratio: Floats  # minor to major; 0 but for an ellipse


# Every possible piece, longest first. So those that are long enough for a term come before the rest.
_PIECES = [
    (start, size) for size in range(SEGMENTS, _MIN_SEGMENTS - 1, -1) for start in range(SEGMENTS + 1 - size)
]
_LINES, _ARCS, _ELLIPSES = (
    sum(size >= least for _, size in _PIECES)
    for least in (_MIN_SEGMENTS, _MIN_ARC_SEGMENTS, _MIN_ELLIPSE_SEGMENTS)
)
_EMPTY, _BACKWARDS = _LINES, _LINES + 1  # empty pieces let a stroke use fewer than the most
_PIECE_AT = np.where(np.eye(SEGMENTS + 1), _EMPTY, _BACKWARDS)  # by start and end
_PIECE_AT[tuple(np.cumsum(_PIECES, axis=1).T)] = range(_LINES)


def _projections() -> tuple[Floats, Floats]:
    """A row for each term of each piece: levels, slopes, sines, cosines. And turns per unit of slope."""
    basis, turns_per_slope = np.zeros((4, _LINES, SEGMENTS)), np.zeros((_ARCS, 1))
    for size in range(_MIN_SEGMENTS, SEGMENTS + 1):
        along = (np.arange(size) + 0.5) / size
        terms = np.column_stack((np.ones(size), along, np.sin(4 * np.pi * along), np.cos(4 * np.pi * along)))
        orthonormal, scales = np.linalg.qr(terms[:, :size])
        pieces = _PIECE_AT.diagonal(size)
        for start, piece in enumerate(pieces):
            basis[:size, piece, start : start + size] = orthonormal.T
        turns_per_slope[pieces[pieces < _ARCS]] = 1 / (2 * np.pi * scales[1, 1])
    return np.vstack((basis[0], basis[1, :_ARCS], *basis[2:, :_ELLIPSES])), turns_per_slope


_BASIS, _TURNS_PER_SLOPE = (each.astype(np.float32) for each in _projections())


def fragment(paths: Points, most: int = MAX_PRIMITIVES) -> Primitives:
    """Fragment resampled strokes, (strokes, SEGMENTS + 1), into at `most` primitives each."""
    steps = paths[:, 1:] - paths[:, :-1]
    heading = np.zeros(steps.shape)
    np.angle(steps[:, 1:] * steps[:, :-1].conj()).cumsum(axis=1, out=heading[:, 1:])
    step_lengths = np.abs(steps)
    # A step across a corner comes out short, and with a heading that belongs to neither side.
    cuts_corner = step_lengths[:, 1:] < _SHORT_STEP * step_lengths.max(axis=1, keepdims=True)
    heading[:, 1:] = np.where(cuts_corner, heading[:, :-1], heading[:, 1:])

    gain, turns, is_bent = _fit_pieces(heading)
    stroke, start, end = _best_pieces(gain.take(_PIECE_AT, axis=0), most)
    piece = _PIECE_AT[start, end]
    as_arc = np.minimum(piece, _ARCS - 1), stroke
    bent, turned = is_bent[as_arc] & (piece < _ARCS), turns[as_arc]
    is_ellipse = (np.abs(turned) >= _MIN_ELLIPSE_TURNS) & (piece < _ELLIPSES)

    first = stroke * SEGMENTS + start
    length = np.add.reduceat(step_lengths.ravel(), first)
    # An ellipse's steps favour its major axis. This power of their imbalance is its axis ratio within 0.02.
    imbalance = np.abs(np.add.reduceat((steps**2 / (step_lengths + TINY)).ravel(), first)) / (length + TINY)
    axis_ratio = np.abs((1 - imbalance) / (1 + imbalance)) ** (2 / 3)
    xy = paths.view(np.float64)
    low = np.minimum.reduceat(np.minimum(xy[:, 2:], xy[:, :-2]).reshape(-1, 2), first)
    high = np.maximum.reduceat(np.maximum(xy[:, 2:], xy[:, :-2]).reshape(-1, 2), first)
    centre = (low + high).view(np.complex128)[:, 0] / 2
    kind = np.where(is_ellipse, Kind.ELLIPSE.value, bent)
    return Primitives(stroke, start, kind, length, centre, turned * bent, axis_ratio * is_ellipse)


def _fit_pieces(heading: Floats) -> tuple[Floats, Floats, Mask]:
    """Each piece's gain; and for those that may be arcs, their turns and whether they are. All by stroke."""
    # float32 is twice as quick. Centring changes no choice of pieces, and keeps the squares small enough.
    centred = (heading - heading[:, SEGMENTS // 2, None]).astype(np.float32)
    terms = _BASIS @ centred.T  # with strokes last, every step below runs along memory
    slopes = terms[_LINES : _LINES + _ARCS]
    turns = slopes * _TURNS_PER_SLOPE
    terms *= terms
    bend = np.maximum(slopes - _BEND_PRICE, 0)
    swing = terms[-2 * _ELLIPSES : -_ELLIPSES] + terms[-_ELLIPSES:] - _SWING_PRICE
    gain = terms[: _BACKWARDS + 1]
    gain[:_ARCS] += bend
    gain[:_ELLIPSES] += np.maximum(swing, 0) * (np.abs(turns[:_ELLIPSES]) >= _MIN_ELLIPSE_TURNS)
    gain -= _PIECE_PRICE
    gain[_EMPTY], gain[_BACKWARDS] = 0, -np.inf
    return gain, turns, bend > 0


def _best_pieces(gain: Floats, most: int) -> tuple[Indices, Indices, Indices]:
    """Stroke, start and end of the pieces with most total gain, which is given as (start, end, strokes)."""
    best = [gain[0]]  # best[k][end] covers segments [0, end) with k + 1 pieces or fewer
    while len(best) < most:
        improved = (gain + best[-1][:, None]).max(axis=0)
        if (improved == best[-1]).all():
            break
        best.append(improved)
    strokes = np.arange(gain.shape[2])
    cuts = np.zeros((len(strokes), len(best) + 1), dtype=np.intp)
    cuts[:, -1] = SEGMENTS
    for k in range(len(best) - 1, 0, -1):
        cuts[:, k] = (gain[:, cuts[:, k + 1], strokes] + best[k - 1]).argmax(axis=0)
    stroke, place = (cuts[:, 1:] > cuts[:, :-1]).nonzero()
    return stroke, cuts[stroke, place], cuts[stroke, place + 1]
