"""What the context network knows of a group that is like a taught example.

No input names a label, so one network serves every model. It is also fitted with zeros for what a model
may not estimate: the 2011 preset has no affinities or roles.
"""

from collections.abc import Sequence

import numpy as np

from sketchd.features.arrays import Floats, Indices, Mask, squashed
from sketchd.features.boxes import diagonals
from sketchd.features.context import SAME_TEXT, Context, Proposal
from sketchd.features.group_blocks import PlacedGroups, log_odds_of
from sketchd.features.sheet import NO_UNIT, Sheet
from sketchd.page.reading.candidate import Members
from sketchd.page.reading.lattice import Lattice

ESTIMATES = slice(-24, None)  # the columns that depend on the model

_FINE = 0.02  # of a group's diagonal: nearer ink touches it


def context_rows(own: Floats, groups: Sequence[Members], context: Context, lattice: Lattice) -> Floats:
    """`own` has what is known of each group from its own ink."""
    placed = PlacedGroups(context, [Proposal(units, early=_early(units, context.sheet)) for units in groups])
    no_winners = np.zeros(len(groups), np.intp)
    layout = placed.rows(("proposal", "places"), no_winners), _clearance(placed)
    estimates = (
        placed.rows(("cohesion", "writing", "writing-beside"), no_winners),
        _roles(placed),
        _rivals(groups, lattice),
    )
    rows = np.column_stack((own, *layout, *estimates, np.ones(len(groups)))).astype(np.float32)
    if not context.roles[placed.last].any():
        rows[:, ESTIMATES] = 0
    return rows


def _early(units: Members, sheet: Sheet) -> int:
    """How many of the units come before the last gap in the order of drawing."""
    return max((at for at in range(1, len(units)) if sheet.before(units[at]) != units[at - 1]), default=0)


def _outside(placed: PlacedGroups) -> tuple[Indices, Mask]:
    """(groups, members, partners): each member's partners, and which of them are not in the group."""
    partners = placed.context.sheet.partners[placed.members]
    is_member = (partners == placed.members.T[:, :, None, None]).any(axis=0)
    return partners, ~is_member & (partners != NO_UNIT)


def _clearance(placed: PlacedGroups) -> Floats:
    """The distance to the nearest earlier ink, and the size of the largest such partner."""
    sheet, (partners, is_outside) = placed.context.sheet, _outside(placed)
    own, theirs = sheet.outlines[placed.members, ::4], sheet.outlines[partners, ::2]
    gaps = np.abs(theirs[..., None] - own[:, :, None, None]).min(axis=(3, 4))
    nearest = np.where(is_outside, gaps, np.inf).min(axis=(1, 2))
    largest = np.where(is_outside, diagonals(sheet.boxes[partners]), 0).max(axis=(1, 2))
    return squashed(np.column_stack((nearest, largest)), _FINE * placed.diagonal[:, None])


def _roles(placed: PlacedGroups) -> Floats:
    """How far the members look like parts of the model's symbols, and of its shapeless ink, such as text."""
    context, members = placed.context, placed.members
    in_symbol, in_shapeless = context.in_any_symbol(members), context.in_each_shapeless(members).sum(axis=-1)
    in_one_text = context.affinities[members, :, SAME_TEXT] * _outside(placed)[1]
    chances = (
        in_symbol.min(axis=1),
        in_symbol.max(axis=1),
        in_shapeless.min(axis=1),
        in_shapeless.max(axis=1),
        in_one_text.max(axis=(1, 2)),
        context.affinities[placed.neighbours[:, 2], 0, SAME_TEXT],
    )
    return log_odds_of(np.array(chances).T)


def _rivals(groups: Sequence[Members], lattice: Lattice) -> Floats:
    """The model's gain from its best reading of the ink, from one symbol of it, and from a wider one."""
    gains = []
    for units in groups:
        rivals = [each for each in lattice.ending_at(units) if each.basis == "model"]
        same = max((each.log_gain for each in rivals if each.units == units), default=0)
        wider = max((each.log_gain for each in rivals if each.units[0] not in units), default=0)
        gains.append((lattice.best_gain(units), same, wider))
    return np.log1p(gains)
