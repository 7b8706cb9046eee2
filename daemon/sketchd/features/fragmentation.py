"""Split strokes into lines, arcs and ellipses.

Along a line the pen's heading is constant, along an arc it changes steadily, and along an ellipse it also
swings twice a turn. Fitting those to every possible piece of a stroke is a projection, so it takes one
matrix product. Dynamic programming then picks the pieces that explain most, less a price for each.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices, Points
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


_ENDS, _STARTS = np.tril_indices(SEGMENTS + 1, -_MIN_SEGMENTS)  # of every possible piece
_PIECE_AT = np.zeros((SEGMENTS + 1, SEGMENTS + 1), dtype=np.intp)
_PIECE_AT[_ENDS, _STARTS] = range(len(_ENDS))
_IN_TABLE = _ENDS * (SEGMENTS + 1) + _STARTS
_NO_GAIN = np.where(
    np.eye(SEGMENTS + 1), 0, -np.inf
).ravel()  # empty pieces let a stroke use fewer than the most


def _projections() -> tuple[Floats, Floats]:
    """Each piece's orthonormal basis, (segments, 4 terms * pieces), and its turns per unit of slope."""
    basis, turns_per_slope = np.zeros((SEGMENTS, 4, len(_ENDS))), np.zeros(len(_ENDS))
    for size in range(_MIN_SEGMENTS, SEGMENTS + 1):
        along = (np.arange(size) + 0.5) / size
        terms = np.column_stack((np.ones(size), along, np.sin(4 * np.pi * along), np.cos(4 * np.pi * along)))
        used = 4 if size >= _MIN_ELLIPSE_SEGMENTS else 2 if size >= _MIN_ARC_SEGMENTS else 1
        orthonormal, scales = np.linalg.qr(terms[:, :used])
        for start, piece in enumerate(_PIECE_AT.diagonal(-size)):
            basis[start : start + size, :used, piece] = orthonormal
            turns_per_slope[piece] = 1 / (2 * np.pi * scales[1, 1]) if used > 1 else 0
    return basis.reshape(SEGMENTS, -1), turns_per_slope


_BASIS, _TURNS_PER_SLOPE = _projections()


def fragment(paths: Points, most: int = MAX_PRIMITIVES) -> Primitives:
    """Fragment resampled strokes, (strokes, SEGMENTS + 1), into at `most` primitives each."""
    steps = paths[:, 1:] - paths[:, :-1]
    heading = np.zeros(steps.shape)
    np.angle(steps[:, 1:] * steps[:, :-1].conj()).cumsum(axis=1, out=heading[:, 1:])
    step_lengths = np.abs(steps)
    # A step across a corner comes out short, and with a heading that belongs to neither side.
    cuts_corner = step_lengths[:, 1:] < _SHORT_STEP * step_lengths.max(axis=1, keepdims=True)
    heading[:, 1:] = np.where(cuts_corner, heading[:, :-1], heading[:, 1:])

    terms = (heading @ _BASIS).reshape(len(paths), 4, -1)
    turns = terms[:, 1] * _TURNS_PER_SLOPE
    terms *= terms
    bend = np.maximum(terms[:, 1] - _BEND_PRICE, 0)
    closed = np.abs(turns) >= _MIN_ELLIPSE_TURNS
    swing = np.maximum(terms[:, 2] + terms[:, 3] - _SWING_PRICE, 0) * closed
    gain = _NO_GAIN[None].repeat(len(paths), axis=0)
    gain[:, _IN_TABLE] = terms[:, 0] + bend + swing - _PIECE_PRICE

    stroke, start, end = _best_pieces(gain.reshape(len(paths), SEGMENTS + 1, -1), most)
    piece = stroke, _PIECE_AT[end, start]
    bent, is_ellipse = bend[piece] > 0, closed[piece] & (end - start >= _MIN_ELLIPSE_SEGMENTS)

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
    return Primitives(stroke, start, kind, length, centre, turns[piece] * bent, axis_ratio * is_ellipse)


def _best_pieces(gain: Floats, most: int) -> tuple[Indices, Indices, Indices]:
    """Stroke, start and end of the pieces with most total gain, which is given as (strokes, end, start)."""
    best = [gain[:, :, 0]]  # best[k][:, end] covers segments [0, end) with k + 1 pieces or fewer
    while len(best) < most:
        improved = (gain + best[-1][:, None]).max(axis=2)
        if (improved == best[-1]).all():
            break
        best.append(improved)
    strokes = np.arange(len(gain))
    cuts = np.zeros((len(gain), len(best) + 1), dtype=np.intp)
    cuts[:, -1] = SEGMENTS
    for k in range(len(best) - 1, 0, -1):
        cuts[:, k] = (gain[strokes, cuts[:, k + 1]] + best[k - 1]).argmax(axis=1)
    stroke, place = (cuts[:, 1:] > cuts[:, :-1]).nonzero()
    return stroke, cuts[stroke, place], cuts[stroke, place + 1]
