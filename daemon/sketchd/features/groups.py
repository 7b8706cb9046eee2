"""A batch of candidate symbols, and the measurements that several views of them share."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices, Points
from sketchd.features.boxes import diagonals
from sketchd.features.pieces import Piece, UnitKind, cut, measure
from sketchd.features.resampling import SEGMENTS
from sketchd.features.units import Units
from sketchd.ink.drawing import Drawing

_DOT_LENGTH = 0.02  # of the diagonal: ink that goes nowhere still weighs this much
BATCH_MEMBERS = 192


class Segments(NamedTuple):
    """The ink of each member, (members, SEGMENTS), in diagonals of its group."""

    middle: Points  # from the group's centre of mass
    step: Points
    weight: Floats  # sums to 1 over a group


class Groups:
    """Groups of units, from any drawings. A member is one unit's place in one group."""

    def __init__(self, units: Units, members: Indices, sizes: Indices) -> None:
        self.units = units
        self.members = members  # the rows of `units` in each group, one group after another
        self.sizes = sizes
        self.ends = sizes.cumsum()
        self.starts = self.ends - sizes
        self.owner = np.arange(len(sizes)).repeat(sizes)  # each member's group
        self.member_boxes = units.boxes[members]
        self.boxes = np.maximum.reduceat(self.member_boxes, self.starts)
        self.extent = self.boxes[:, :2] + self.boxes[:, 2:]
        self.diagonal = diagonals(self.boxes)

    def __len__(self) -> int:
        return len(self.sizes)

    def in_batches(self, score: Callable[["Groups"], Floats]) -> Floats:
        """The rows that `score` gives, with working arrays that stay small however many groups there are."""
        if len(self.members) <= BATCH_MEMBERS:
            return score(self)
        return np.vstack([score(self.batch(which)) for which in batches(self.sizes)])

    def batch(self, which: slice) -> "Groups":
        members = self.members[self.starts[which][0] : self.ends[which][-1]]
        return Groups(self.units, members, self.sizes[which])

    def total(self, per_member: Floats) -> Floats:
        """Sum over each group's members, along the first axis."""
        return np.add.reduceat(per_member, self.starts)

    @cached_property
    def membership(self) -> Floats:
        """(groups, members) of ones and zeros. For wide rows, multiplying by it is quicker than `total`."""
        return np.equal(self.owner, np.arange(len(self))[:, None]).astype(np.float32)

    @cached_property
    def paths(self) -> Points:
        """(members, SEGMENTS + 1), in diagonals from the group's first point."""
        paths = self.units.paths[self.members]
        paths -= paths[self.starts, :1][self.owner]
        paths *= (1 / self.diagonal)[self.owner, None]
        return paths

    @cached_property
    def segments(self) -> Segments:
        step = self.paths[:, 1:] - self.paths[:, :-1]
        middle = self.paths[:, :-1] + step * 0.5
        weight = np.abs(step) + _DOT_LENGTH / SEGMENTS
        weight /= self.total(weight.sum(axis=1))[self.owner, None]
        middle -= self.total(np.vecdot(weight, middle))[self.owner, None]
        return Segments(middle, step, weight)


def as_groups(drawings: Sequence[Drawing], kind: UnitKind) -> tuple[list[Piece], Groups]:
    """Each drawing, none of which is empty, as one group; and the pieces that are the groups' members."""
    strokes = [stroke for drawing in drawings for stroke in drawing.strokes]
    pieces = cut(strokes, [index for drawing in drawings for index in range(len(drawing.strokes))], kind)
    starts = [index for index, piece in enumerate(pieces) if piece.stroke_id == piece.first == 0]
    return pieces, Groups(measure(pieces, kind), np.arange(len(pieces)), np.diff(starts, append=len(pieces)))


def batches(sizes: Indices) -> Iterator[slice]:
    """Split many groups into batches whose working arrays stay small."""
    ends = sizes.cumsum()
    start = 0
    while start < len(sizes):
        stop = int(ends.searchsorted(ends[start] + BATCH_MEMBERS))
        yield slice(start, stop)
        start = stop
