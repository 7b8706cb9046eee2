"""How two units lie against each other, in place and time."""

import numpy as np

from sketchd.features.arrays import Floats, Points, limited, squashed, to_segments
from sketchd.features.boxes import diagonals

OUTLINE_POINTS = 17
PAIR_VALUES = 24
PLACE_VALUES = 21  # the first ones, which are lengths

_FINE = 0.02  # of the larger unit
_BRIEF_PAUSE_MS, _LONG_PAUSE_MS = 200, 10_000


def pairs(outlines: Points, boxes: Floats, times_ms: Floats) -> Floats:
    """(pairs, PAIR_VALUES), from arrays whose first axis is the newer unit and the older one."""
    count, sizes = outlines.shape[1], diagonals(boxes)
    size = sizes.max(axis=0)[:, None]
    # Far from each other, or beside a dot, float32 would overflow.
    near = limited((outlines - outlines[0, :, :1]).view(np.float64) / size, 1e3)
    points = near.astype(np.float32).view(np.complex64)
    reach = _distances(points, points[::-1])
    tips = points[:, :, :: OUTLINE_POINTS - 1]
    tip_to_tip = tips[0, :, :, None] - tips[1, :, None]
    shared = boxes.min(axis=0)

    lengths = np.concatenate(
        (
            (boxes[0] - boxes[1]) / size,  # how far each edge lies from the other's
            (shared[:, :2] + shared[:, 2:]) / size,  # the overlap across and down, or the gap
            sizes.T / size,
            reach[:, :, 0].T,  # from each one's start to the other's ink
            reach[:, :, -1].T,  # and from its end
            reach.sum(axis=2).T / OUTLINE_POINTS,  # and on average
            reach.min(axis=(0, 2))[:, None],
            np.abs(tip_to_tip).reshape(count, 4),
            tip_to_tip[:, 0, 1:].view(np.float32),  # the pen's travel in the air
        ),
        axis=1,
    )
    values = np.empty((count, PAIR_VALUES))
    values[:, :PLACE_VALUES] = squashed(lengths, _FINE)
    values[:, -3] = waited = pause(times_ms[1, :, 1], times_ms[0, :, 0])
    values[:, -2] = waited > 0
    values[:, -1] = 1  # tells a pair from the zeros that stand for none
    return values


def pause(up_ms: Floats, down_ms: Floats) -> Floats:
    """The time in the air on a logarithmic scale, or 0 if it is not known or runs backwards."""
    known = np.minimum(np.fmax(down_ms - up_ms, 0), _LONG_PAUSE_MS)
    scaled: Floats = np.log1p(known / _BRIEF_PAUSE_MS)
    return scaled


def _distances(points: Points, lines: Points) -> Floats:
    """From each point to the nearest place on its polyline."""
    starts = lines.transpose(2, 0, 1)[..., None]  # segments first, which is the quickest axis to reduce
    nearest: Floats = to_segments(points, starts[:-1], starts[1:]).min(axis=0)
    return nearest
