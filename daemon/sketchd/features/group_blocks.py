"""The named blocks of features for a proposed group in its place on a page.

A model lists the blocks that its grouping network reads. So a block may be added, but never changed.
No block names a label, so the network learns one rule for all of them.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices, squashed
from sketchd.features.boxes import diagonals
from sketchd.features.context import IS_WRITING, SAME_SYMBOL, Context, Proposal
from sketchd.features.pairs import OUTLINE_POINTS, pause
from sketchd.features.sheet import NO_UNIT

_FINE = 0.05  # of a group's diagonal
_LETTER_SIZES = 1.5  # the letters of a word differ in size by about this factor, and lie about this far apart
_FEW_NEIGHBOURS = 0.5  # added to their total weight, so that one faint neighbour counts for little


class PlacedGroups:
    """Proposals on a sheet. Each row of `members` is padded with its last unit."""

    def __init__(self, context: Context, proposals: Sequence[Proposal]) -> None:
        self.context, sheet = context, context.sheet
        groups, self.log_priors, early = zip(*proposals, strict=True)
        most = max(map(len, groups))
        self.members = np.array([units + units[-1:] * (most - len(units)) for units in groups])
        self.sizes, self.early = np.array([len(units) for units in groups]), np.array(early)
        self.boxes = sheet.boxes.take(self.members.T, axis=0).max(axis=0)
        self.diagonal = diagonals(self.boxes)
        self.is_member = np.arange(most) < self.sizes[:, None]
        self.shares = self.is_member / self.sizes[:, None]
        # The ends of its last run, which is all of it unless it has late strokes.
        self.start, self.last = self.members[np.arange(len(groups)), self.early], self.members[:, -1]
        before, after = sheet.preceding[self.start], sheet.following[self.last]
        self.neighbours = np.array(
            (before, sheet.preceding[before], after, sheet.following[after]), np.intp
        ).T

    def role_evidence(self) -> Floats:
        """(groups, labels): the mean log probability that a member is part of each label."""
        logs = np.log(self.context.in_each_label(self.members) + 1e-3)
        evidence: Floats = (self.shares[:, None] @ logs)[:, 0]
        return evidence

    @cached_property
    def writing_beside(self) -> Floats:
        """From 0 to 1: how much handwriting lies close beside each group, and is about as large or larger.

        It is near 1 for a letter in a word, and near 0 for a shape that is large against the writing.
        """
        sheet, members = self.context.sheet, self.members
        others: Indices = np.concatenate(
            (sheet.partners.take(members[:, 0], axis=0), self.neighbours[:, 2:]), axis=1
        )
        own, theirs = self.boxes[:, None], sheet.boxes.take(others, axis=0)
        shared, sizes = np.minimum(own, theirs), _LETTER_SIZES * diagonals(theirs)
        overlaps = shared[:, :, :2] + shared[:, :, 2:]  # across and down; a gap is negative
        nearness = np.exp(np.minimum(np.minimum(overlaps[:, :, 0], overlaps[:, :, 1]), 0) / sizes)
        weights = np.minimum(sizes / self.diagonal[:, None], 1) ** 2 * nearness
        weights *= (others != NO_UNIT) & (theirs > own).any(axis=2)  # not its members, nor what it encloses
        chances = 1 / (1 + np.exp(-self.context.writing[:, IS_WRITING][others]))
        share: Floats = np.vecdot(weights, chances) / (weights.sum(axis=1) + _FEW_NEIGHBOURS)
        return share

    def rows(self, blocks: Sequence[str], winners: Indices) -> Floats:
        """These blocks, side by side. `winners` are the labels that the groups' shapes suggest."""
        values = [GROUP_BLOCKS[name].measure(self, winners) for name in blocks]
        return np.concatenate(values, axis=1, dtype=np.float32)


def _proposal(groups: PlacedGroups, _: Indices) -> Floats:
    """How likely the affinities make it, how late its late strokes are, and its size against recent ink."""
    sheet, is_late = groups.context.sheet, groups.early > 0
    skipped = sheet.positions[groups.last] - sheet.positions[groups.members[:, 0]] + 1 - groups.sizes
    values = (
        groups.log_priors,
        is_late,
        np.log1p(skipped * is_late),
        np.log(groups.sizes / np.maximum(groups.sizes - groups.early, 1)),
        squashed(groups.diagonal, 0.02 * sheet.scales[groups.last]),
    )
    return np.array(values).T


def _cohesion(groups: PlacedGroups, _: Indices) -> Floats:
    """How firmly the members hold together, and how firmly to other ink."""
    members, context = groups.members, groups.context
    units = np.concatenate((members, groups.neighbours[:, 2:]), axis=1)  # with the two units after it
    affinities = context.affinities.take(units, axis=0)[..., SAME_SYMBOL]
    is_inside = (context.sheet.partners.take(units, axis=0) == members.T[:, :, None, None]).any(axis=0)
    inside = affinities * is_inside
    inward = inside.max(axis=2)
    of_members, of_next = inward[:, :-2], inward[:, -2:]
    of_members[members == members[:, :1]] = 1  # the first has no earlier member
    chances = (
        of_members.min(axis=1),
        np.vecdot(of_members, groups.shares),
        np.maximum(inside, ~is_inside)[:, :-2].min(axis=(1, 2)),
        (affinities - inside)[:, :-2].max(axis=(1, 2)),
        affinities[:, 0, 0],
        *of_next.T,
    )
    return log_odds_of(np.array(chances).T)


def _roles(groups: PlacedGroups, winners: Indices) -> Floats:
    """How far the members and three neighbours look like parts of the winning label, and of any."""
    units, context = np.concatenate((groups.members, groups.neighbours[:, :3]), axis=1), groups.context
    both = np.array((context.in_label(units, winners[:, None]), context.in_any_symbol(units)))
    own = both[:, :, :-3]
    summary = np.array((own.min(axis=2), own.max(axis=2), np.vecdot(own, groups.shares)))
    return log_odds_of(np.concatenate((*summary.T.transpose(1, 0, 2), *both[:, :, -3:]), axis=1))


def _pauses(groups: PlacedGroups, _: Indices) -> Floats:
    """Before its last run, the longest inside it, after it, and whether any is known."""
    down, up = groups.context.sheet.times_ms.T
    inside = pause(up[groups.members[:, :-1]], down[groups.members[:, 1:]]).max(axis=1, initial=0)
    previous, _, following, _ = groups.neighbours.T
    before, after = pause(up[np.array((previous, groups.last))], down[np.array((groups.start, following))])
    return np.array((before, inside, after, before + inside + after > 0)).T


def _places(groups: PlacedGroups, _: Indices) -> Floats:
    """Each neighbour's place, gap and size, or zeros where there is none."""
    sheet, neighbours = groups.context.sheet, groups.neighbours
    own, theirs = groups.boxes[:, None], sheet.boxes.take(neighbours, axis=0)
    shared = np.minimum(own, theirs)
    tips = sheet.outlines.take(neighbours, axis=0)[:, :, :: OUTLINE_POINTS - 1, None]
    ink = sheet.outlines.take(groups.members, axis=0)[:, :, ::2].reshape(len(own), 1, 1, -1)
    lengths = (
        theirs - own,
        shared[:, :, :2] + shared[:, :, 2:],
        theirs[:, :, :2] + theirs[:, :, 2:],
        np.abs(tips - ink).min(axis=3),
        np.full((*neighbours.shape, 1), np.inf),  # tells a neighbour from none
    )
    values = squashed(np.concatenate(lengths, axis=2), _FINE * groups.diagonal[:, None, None])
    values[neighbours == NO_UNIT] = 0
    return values.reshape(len(own), -1)


def _writing(groups: PlacedGroups, _: Indices) -> Floats:
    """The least, most and mean of the writing network's log odds for the members."""
    own = groups.context.writing.take(groups.members.T, axis=0)
    return np.concatenate((own.min(axis=0), own.max(axis=0), (own.T * groups.shares).sum(axis=2).T), axis=1)


def log_odds_of(chances: Floats) -> Floats:
    log_odds: Floats = np.log((chances + 1e-3) / (1.001 - chances))
    return log_odds


class GroupBlock(NamedTuple):
    width: int  # a group that is on no page gets so many zeros instead
    measure: Callable[[PlacedGroups, Indices], Floats]


GROUP_BLOCKS = {
    "proposal": GroupBlock(5, _proposal),
    "cohesion": GroupBlock(7, _cohesion),
    "roles": GroupBlock(12, _roles),
    "pauses": GroupBlock(4, _pauses),
    "places": GroupBlock(44, _places),
    "writing": GroupBlock(6, _writing),
    "writing-beside": GroupBlock(1, lambda groups, _: groups.writing_beside[:, None]),
}
