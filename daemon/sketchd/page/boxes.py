"""Bounding boxes, in the page's coordinates."""

import numpy as np

from sketchd.ink.drawing import Stroke

Box = tuple[float, float, float, float]  # xmin, ymin, xmax, ymax


def box_of(*strokes: Stroke) -> Box:
    xy = np.concatenate(
        [stroke.xy for stroke in strokes]
    ).T.copy()  # rows are several times quicker to reduce
    (left, top), (right, bottom) = xy.min(axis=1).tolist(), xy.max(axis=1).tolist()
    return left, top, right, bottom


def gap_between(a: Box, b: Box) -> float:
    """The wider of the gaps across and down. It is negative if the boxes overlap."""
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])


def longer_side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])
