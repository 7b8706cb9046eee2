"""How a group's units lie against each other and against their neighbours, whatever its label."""

import numpy as np

from sketchd.features.arrays import Floats, Indices
from sketchd.features.groups import Groups
from sketchd.features.resampling import SEGMENTS

BEFORE, AFTER = 2, 1  # neighbours in reading order that count as context
NO_UNIT = -1
CONTEXT_VALUES = 11 * (BEFORE + AFTER)

_FINE = 0.05  # diagonals; distances are linear below this and logarithmic above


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
    squashed: Floats = np.arcsinh(np.concatenate(distances, axis=1) / _FINE)
    return squashed


def context(groups: Groups, neighbours: Indices) -> Floats:
    """(groups, CONTEXT_VALUES): place, gap and size of each neighbour, or zeros where it is NO_UNIT.

    `neighbours` is (groups, BEFORE + AFTER) rows of the groups' units.
    """
    own, theirs = groups.boxes[:, None], groups.units.boxes[neighbours]
    shared = np.minimum(own, theirs)
    extent = theirs[:, :, :2] + theirs[:, :, 2:]
    paths = groups.units.paths
    tips = paths[:, ::SEGMENTS][neighbours][groups.owner].reshape(len(groups.owner), -1, 1)
    # From either end of each neighbour to the nearest of the group's ink.
    reach = np.abs(tips - paths[groups.members, None, ::4]).min(axis=2)

    values = np.zeros((*neighbours.shape, 11))
    values[:, :, :4] = theirs - own
    values[:, :, 4:6] = shared[:, :, :2] + shared[:, :, 2:]
    values[:, :, 6:8] = extent
    values[:, :, 8:10] = np.minimum.reduceat(reach, groups.starts).reshape(len(groups), -1, 2)
    values /= _FINE * groups.diagonal[:, None, None]
    values[:, :, 10] = 10
    np.minimum(np.maximum(np.arcsinh(values), -7), 7, out=values)  # beside a dot, everything is vast
    values[neighbours == NO_UNIT] = 0
    return values.reshape(len(groups), -1)


def neighbours_of(starts: Indices, ends: Indices, first: Indices | int, stop: Indices | int) -> Indices:
    """The neighbours of the runs of units [start, end), on pages that hold the units [first, stop)."""
    around = np.concatenate((starts + _BEFORE_OFFSETS, ends + _AFTER_OFFSETS))
    return np.where((around >= first) & (around < stop), around, NO_UNIT).T


_BEFORE_OFFSETS = np.arange(-BEFORE, 0)[:, None]
_AFTER_OFFSETS = np.arange(AFTER)[:, None]
