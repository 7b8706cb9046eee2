"""The rows for the three networks that read a sheet: for pairs of units, for units, and for groups.

Each builds on the answers of those before it. A unit's links never change while ink is added; its role
changes until LOOKAHEAD more units are drawn; and a group's context until one more than that.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices, squashed
from sketchd.features.boxes import diagonals
from sketchd.features.pairs import OUTLINE_POINTS, pause
from sketchd.features.sheet import NO_UNIT, PARTNERS, RECENT, Sheet
from sketchd.features.traits import BRIEF_TRAITS

LOOKAHEAD = 2
GROUP_VALUES = 72

_FINE = 0.05  # of a group's diagonal
_PLACES = np.minimum(np.arange(PARTNERS), RECENT)[:, None] == np.arange(RECENT + 1)


class Proposal(NamedTuple):
    """Units that may be one symbol, in order."""

    units: tuple[int, ...]
    log_prior: float = 0.0  # from their links alone
    head: int = 0  # so many were drawn before other ink came between


def link_rows(sheet: Sheet, slots: Indices) -> Floats:
    """(units, PARTNERS, values): both units, how they lie, and how the newer lies to the one before it."""
    partners, pairs = sheet.partners[slots], sheet.pairs[slots]
    own = np.concatenate((sheet.traits[slots], pairs[:, 0]), axis=1)
    between = np.log(sheet.rank[slots, None] - sheet.rank[partners]) * _PLACES[:, -1]
    theirs = sheet.traits[partners], sheet.pairs[partners, 0], pairs, between[:, :, None]
    rows = own[:, None].repeat(PARTNERS, axis=1), _PLACES[None].repeat(len(slots), axis=0), *theirs
    return np.concatenate(rows, axis=2, dtype=np.float32)


def role_rows(sheet: Sheet, slots: Indices) -> Floats:
    """(units, values): the unit, its partners and the units after it."""
    second = sheet.after[first := sheet.after[slots]]
    newer = np.array((*[slots] * PARTNERS, first, second)).T
    others = np.concatenate((sheet.partners[slots], newer[:, PARTNERS:]), axis=1)
    place = np.arange(PARTNERS + LOOKAHEAD) % PARTNERS
    neighbours = sheet.pairs[newer, place], sheet.traits[others, :BRIEF_TRAITS], sheet.links[newer, place]
    around = np.concatenate(neighbours, axis=2, dtype=np.float32).reshape(len(slots), -1)
    return np.concatenate((sheet.traits[slots], around), axis=1)


class PlacedGroups:
    """Proposals on a sheet. Each row of `members` is padded with its last unit."""

    def __init__(self, sheet: Sheet, proposals: Sequence[Proposal]) -> None:
        self.sheet = sheet
        groups, self.log_priors, heads = zip(*proposals, strict=True)
        most = max(map(len, groups))
        self.members = np.array([units + units[-1:] * (most - len(units)) for units in groups])
        self.sizes, self.heads = np.array([len(units) for units in groups]), np.array(heads)
        self.boxes = sheet.boxes[self.members].max(axis=1)
        self.diagonal = diagonals(self.boxes)
        self.is_member = np.arange(most) < self.sizes[:, None]
        self._shares = self.is_member / self.sizes[:, None]

    def role_evidence(self, labels: int) -> Floats:
        """(groups, labels): the mean log probability that a member is part of each label."""
        logs = np.log(self.sheet.roles[self.members, 1 : 1 + labels] + 1e-3)
        evidence: Floats = (self._shares[:, None] @ logs)[:, 0]
        return evidence

    def rows(self, winners: Indices, labels: int) -> Floats:
        """(groups, GROUP_VALUES), which name no label. `winners` are the labels that their shapes suggest."""
        sheet, last = self.sheet, self.members[:, -1]
        start = self.members[np.arange(len(last)), self.heads]  # of the last run
        following = sheet.after[last]
        neighbours = np.array((*sheet.partners[start, :2].T, following, sheet.after[following])).T
        ranks = sheet.rank[self.members]
        own = (
            self.log_priors,
            self.heads > 0,
            np.log1p((ranks[:, -1] - ranks[:, 0] + 1 - self.sizes) * (self.heads > 0)),
            np.log(self.sizes / np.maximum(self.sizes - self.heads, 1)),
            squashed(self.diagonal, 0.02 * sheet.scale[last]),
        )
        chances = np.concatenate((self._links(neighbours), self._roles(neighbours, winners, labels)), axis=1)
        log_odds = np.log((chances + 1e-3) / (1.001 - chances))
        blocks = np.array(own).T, log_odds, self._pauses(neighbours, start), self._places(neighbours)
        return np.concatenate(blocks, axis=1, dtype=np.float32)

    def _links(self, neighbours: Indices) -> Floats:
        """How firmly the members hold together, and how firmly to other ink."""
        units = np.concatenate((self.members, neighbours[:, 2:]), axis=1)
        links = self.sheet.links[units, :, 0]
        is_inside = (self.sheet.partners[units] == self.members.T[:, :, None, None]).any(axis=0)
        inward = (links * is_inside).max(axis=2)
        held, pulled = inward[:, :-2], inward[:, -2:]
        held[self.members == self.members[:, :1]] = 1
        links, is_inside = links[:, :-2], is_inside[:, :-2]
        values = (
            held.min(axis=1),
            np.vecdot(held, self._shares),
            np.where(is_inside, links, 1).min(axis=(1, 2)),
            np.where(is_inside, 0, links).max(axis=(1, 2)),
            links[:, 0, 0],
            *pulled.T,
        )
        return np.array(values).T

    def _roles(self, neighbours: Indices, winners: Indices, labels: int) -> Floats:
        """How far the members and neighbours look like parts of the winning label, and of any."""
        units = np.concatenate((self.members, neighbours[:, :3]), axis=1)
        roles = self.sheet.roles
        both = np.array((roles[units, 1 + winners[:, None]], roles[units, 1 : 1 + labels].sum(axis=2)))
        own = both[:, :, :-3]
        summary = np.array((own.min(axis=2), own.max(axis=2), np.vecdot(own, self._shares)))
        return np.concatenate((*summary.T.transpose(1, 0, 2), *both[:, :, -3:]), axis=1)

    def _pauses(self, neighbours: Indices, start: Indices) -> Floats:
        """Before its last run, the longest inside it, and after it."""
        down, up = self.sheet.times_ms.T
        inside = pause(up[self.members[:, :-1]], down[self.members[:, 1:]]).max(axis=1, initial=0)
        ends = np.array((neighbours[:, 0], self.members[:, -1]))
        before, after = pause(up[ends], down[np.array((start, neighbours[:, 2]))])
        return np.array((before, inside, after, before + inside + after > 0)).T

    def _places(self, neighbours: Indices) -> Floats:
        """Each neighbour's place, gap and size, or zeros where there is none."""
        outlines = self.sheet.outlines
        own, theirs = self.boxes[:, None], self.sheet.boxes[neighbours]
        shared = np.minimum(own, theirs)
        tips = outlines[neighbours, :: OUTLINE_POINTS - 1][..., None]
        ink = outlines[self.members, ::2].reshape(len(own), 1, 1, -1)
        lengths = (
            theirs - own,
            shared[:, :, :2] + shared[:, :, 2:],
            theirs[:, :, :2] + theirs[:, :, 2:],
            np.abs(tips - ink).min(axis=3),
            np.full((*neighbours.shape, 1), np.inf),  # tells a neighbour from none
        )
        values = squashed(np.concatenate(lengths, axis=2), _FINE * self.diagonal[:, None, None])
        values[neighbours == NO_UNIT] = 0
        return values.reshape(len(own), -1)
