"""What the HMMs see: one observation a primitive (Arandjelović and Sezgin 2011, section 3.3)."""

from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices
from sketchd.features.groups import Groups

_MAX_TURNS = 1.5  # going round more often makes it no more of an ellipse
_SAME_PLACE = 0.03  # diagonals; between boxes much nearer than this, the angle is noise and fades out


class Observations(NamedTuple):
    """Sequences of observations, one sequence after another."""

    kinds: Indices  # the discrete part
    values: Floats  # (observations, values), the continuous part
    lengths: Indices  # of each sequence


def primitive_observations(groups: Groups) -> Observations:
    """Kind; cosine and sine of the angle from the last primitive's box, length, axis ratio and extent.

    A group's first angle is taken from where the pen went down, so that a lone line has a direction.
    """
    rows = groups.units.primitives[groups.members]
    member, place = rows[:, :, 5].nonzero()
    primitives, owner = rows[member, place], groups.owner[member]
    lengths = np.bincount(owner)
    diagonal = groups.diagonal[owner]

    centre = primitives[:, :2].view(np.complex128)[:, 0]
    previous = np.empty_like(centre)
    previous[1:] = centre[:-1]
    previous[lengths.cumsum() - lengths] = groups.units.paths[groups.members[groups.starts], 0]
    offset = centre - previous
    offset /= np.abs(offset) + _SAME_PLACE * diagonal
    centre[:] = offset  # from here `primitives` holds the observations
    primitives[:, 2] /= diagonal
    np.minimum(np.maximum(primitives[:, 4], -_MAX_TURNS), _MAX_TURNS, out=primitives[:, 4])
    return Observations(primitives[:, 5].astype(np.intp) - 1, primitives[:, :5], lengths)
