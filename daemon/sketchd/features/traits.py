"""What one unit looks like by itself, and how large it is against the ink before it."""

import math

import numpy as np

from sketchd.features.arrays import TINY, Floats, Mask, squashed
from sketchd.features.boxes import diagonals
from sketchd.features.units import Units

TRAITS = 36
BRIEF_TRAITS = 14  # the first ones, which are all that a unit is told of its neighbours
_LOG_LENGTH, _CHORD, _TWICE_AREA = 5, 6, 8  # the columns that `are_outlines` reads


def are_outlines(values: Floats) -> Mask:
    """From their traits, whether units go once round some room and end near their start.

    In diagonals, a circle is 2.2 long and a square 2.8. Twice the area is 0.8 and 1, and 0.5 for a triangle.
    """
    is_simple = (values[..., _LOG_LENGTH] < math.log1p(3.2)) & (values[..., _CHORD] < 0.35)
    are: Mask = is_simple & (values[..., _TWICE_AREA] > 0.4)
    return are


def traits(units: Units, usual: Floats, large: Floats, seen: Floats) -> Floats:
    """(units, TRAITS). `usual` and `large` are sizes of recent ink, and `seen` says of how much, up to 1."""
    boxes = units.boxes
    diagonal = diagonals(boxes)
    path = units.paths - units.paths[:, :1]
    path /= diagonal[:, None]
    step = path[:, 1:] - path[:, :-1]
    lengths = np.abs(step) + TINY
    length = lengths.sum(axis=1)
    axis = (step / lengths) ** 2  # the same for a heading and its reverse
    turns = np.angle(step[:, 2::2] * step[:, :-2:2].conj() + 1e-12)
    slant = np.vecdot(lengths, axis) / length

    extent = boxes[:, :2] + boxes[:, 2:]
    sizes = squashed(np.array((*extent.T, diagonal * length, diagonal, usual)), 0.02 * large)
    form = (
        np.log1p(length),
        np.abs(path[:, -1]),  # how far it ends from its start
        np.log1p(np.abs(turns).sum(axis=1)),
        np.abs(np.vecdot(path[:, 1:], step).imag),  # twice the area that it goes round
        slant.real,
        slant.imag,
        np.vecdot(lengths, axis * axis).real / length,  # how far it keeps to the horizontal and vertical
        np.abs(turns).max(axis=1),
        np.arcsinh(turns.sum(axis=1)),
        np.log1p(np.minimum(units.primitives[:, :, -1], 1.0).sum(axis=1)),  # how many primitives it has
        seen,
    )
    waypoints = np.ascontiguousarray(path[:, 4::4]).view(np.float64)
    end_headings = (step[:, 1 :: step.shape[1] - 3] * (step.shape[1] / length[:, None])).view(np.float64)
    return np.concatenate((sizes.T, np.array(form).T, waypoints, end_headings), axis=1)
