"""Bounding boxes, in the page's coordinates.

A single box is a `Box`, as users see it. An array holds each box as a row of -xmin, -ymin, xmax, ymax, so
that the union of boxes is the maximum of their rows. Stored models were fitted to that layout.
"""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from sketchd.features.arrays import TINY, Floats
from sketchd.ink.drawing import Stroke

Box = tuple[float, float, float, float]  # xmin, ymin, xmax, ymax


def boxes_of(inks: Sequence[Sequence[Stroke]]) -> list[Box]:
    if len(inks) == 1:
        return [box_of(*inks[0])]
    xy = np.concatenate([stroke.xy for ink in inks for stroke in ink])
    starts = list(accumulate((sum([len(stroke.xy) for stroke in ink]) for ink in inks[:-1]), initial=0))
    lows, highs = np.minimum.reduceat(xy, starts).tolist(), np.maximum.reduceat(xy, starts).tolist()
    return [(left, top, right, bottom) for (left, top), (right, bottom) in zip(lows, highs, strict=True)]


def box_of(*strokes: Stroke) -> Box:
    xs, ys = np.concatenate([stroke.xy for stroke in strokes]).T
    return xs.item(xs.argmin()), ys.item(ys.argmin()), xs.item(xs.argmax()), ys.item(ys.argmax())


def gap_between(a: Box, b: Box) -> float:
    """The wider of the gaps across and down. It is negative if the boxes overlap."""
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])


def longer_side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def diagonal_of(box: Box) -> float:
    return math.hypot(box[2] - box[0], box[3] - box[1])


def as_row(box: Box) -> tuple[float, float, float, float]:
    return -box[0], -box[1], box[2], box[3]


def diagonals(rows: Floats) -> Floats:
    """Of an array of boxes. They are never zero, so other lengths may be divided by them."""
    corners = rows.view(np.complex128)
    lengths: Floats = np.abs(corners[..., 0] + corners[..., 1]) + TINY
    return lengths
