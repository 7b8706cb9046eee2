"""How the ink turns, whichever way up it is. That shows the corners and small heads which maps blur away."""

import numpy as np

from sketchd.features.arrays import TINY, Floats
from sketchd.features.groups import Groups

_HARMONICS = np.arange(2, 13, 2)  # the heading of a hexagon's sides repeats six times in a turn
_TURNS = np.array([0.05, 0.12, 0.3, 0.7, 1.5, 2.3])  # radians, from one segment to the next
_TIP_SEGMENTS = np.array([3, 6])


def turning(groups: Groups) -> Floats:
    """(groups, 14): its heading's harmonics, its share of sharp turns, and how far its tips fold back."""
    _, step, weight = groups.segments
    lengths = np.abs(step) + TINY
    heading = step / lengths
    harmonics = np.abs(groups.total((weight[:, None] @ heading[:, :, None] ** _HARMONICS)[:, 0]))
    turns = np.abs(np.angle(heading[:, 1:] * heading[:, :-1].conj() + 1e-12))
    exceeds = np.minimum(np.maximum(turns[:, :, None] / _TURNS - 0.5, 0), 1)  # softly, so noise flips nothing
    shares = groups.total((weight[:, None, 1:] @ exceeds)[:, 0])
    paths = groups.paths
    chords = np.minimum(
        np.abs(paths[:, _TIP_SEGMENTS] - paths[:, :1]), np.abs(paths[:, -1 - _TIP_SEGMENTS] - paths[:, -1:])
    )
    folds = np.maximum.reduceat(lengths.mean(axis=1)[:, None] * _TIP_SEGMENTS - chords, groups.starts)
    return np.concatenate((harmonics, np.sqrt(shares), np.sqrt(np.maximum(folds, 0) + 1e-3)), axis=1)
