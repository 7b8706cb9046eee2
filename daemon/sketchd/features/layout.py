"""How a group's units lie against each other, whatever its label."""

import numpy as np

from sketchd.features.arrays import Floats, squashed
from sketchd.features.groups import Groups

_FINE = 0.05  # diagonals


def layout(groups: Groups) -> Floats:
    """(groups, 15): size and count, and the extremes of gap, pen travel and size among the members."""
    owner, starts, last = groups.owner, groups.starts, groups.ends - 1
    boxes = (groups.member_boxes - groups.boxes[owner]) / groups.diagonal[owner, None]  # each edge in [-1, 0]
    extent = groups.extent / groups.diagonal[:, None]
    # An offset for each group keeps the running unions from reaching into the next.
    offset = 2.0 * owner[:, None]
    so_far = np.maximum.accumulate(boxes + offset) - offset
    to_come = np.maximum.accumulate((boxes - offset)[::-1])[::-1] + offset
    shared = np.minimum(so_far[:-1], to_come[1:])

    per_member = np.empty((len(owner), 3))
    per_member[1:, 0] = -(shared[:, :2] + shared[:, 2:] + extent[owner[1:]]).min(axis=1)  # gap if cut here
    per_member[1:, 1] = np.abs(groups.paths[1:, 0] - groups.paths[:-1, -1])  # travel in the air
    per_member[starts, :2] = 0
    per_member[:, 2] = np.hypot(*(boxes[:, :2] + boxes[:, 2:] + extent[owner]).T)
    highest = per_member.copy()
    highest[starts, 0] = -1
    ink = groups.total(np.abs(groups.segments.step).sum(axis=1))
    distances = (
        np.maximum.reduceat(highest, starts),
        np.minimum.reduceat(per_member[:, 2:], starts),
        per_member[np.minimum(starts + 1, last)],
        per_member[starts, 2:],
        per_member[last],
        extent,
        np.array((ink, groups.sizes)).T,
    )
    return squashed(np.concatenate(distances, axis=1), _FINE)
