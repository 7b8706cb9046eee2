"""The pen's course through a group, from its first stroke to its last."""

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.groups import Groups
from sketchd.features.resampling import SEGMENTS

_WAVES = (np.pi * np.arange(10)).astype(np.float32)
_ALONG = ((np.arange(SEGMENTS) + 0.5) / SEGMENTS).astype(np.float32)
_DOT_LENGTH = 0.02  # diagonals


def course(groups: Groups) -> Floats:
    """(groups, 40): the first cosine terms of its place and heading over time.

    Time goes by the square root of each stroke's length, so that small strokes count too.
    """
    middle, step, _ = groups.segments
    lengths = np.abs(step)
    share = np.sqrt(lengths.sum(axis=1) + _DOT_LENGTH)
    share /= groups.total(share)[groups.owner]
    begins = (share.cumsum() - share - groups.owner).astype(np.float32)
    shares = share.astype(np.float32)[:, None]
    waves = np.cos((begins[:, None] + shares * _ALONG)[:, :, None] * _WAVES)
    heading = step / (lengths + 1e-4)
    signals = np.array((4 * middle.real, 4 * middle.imag, heading.real, heading.imag), np.float32)
    terms = (signals.transpose(1, 0, 2) @ waves).reshape(len(step), -1)
    sums: Floats = groups.membership @ (terms * (shares / SEGMENTS))
    return sums
