"""Proposals from where strokes meet, for a box or an arrow whose strokes were drawn far apart in time.

Affinities propose a symbol of two runs at most, and miss a head that is added much later. These proposals
follow the ink instead: from a stroke to the lines and loose strokes that it meets, and on from those.
"""

from collections.abc import Iterator, Mapping
from math import log

import numpy as np

from sketchd.features.boxes import diagonals
from sketchd.features.context import Context, Proposal
from sketchd.features.sheet import NO_UNIT, Sheet
from sketchd.page.reading.acceptance import ARROW
from sketchd.page.reading.candidate import Candidate
from sketchd.protocol import CONNECTORS

_LIKELY = 0.5  # for a role, and for an affinity
_LOG_PRIOR = log(0.015)  # about that of a late stroke which the affinities do propose

# As shares of the larger of two strokes.
_MOST_SMALL = 0.3  # a smaller one may be a head, which is met anywhere and not just at its ends
_CORNER_GAP = 0.12  # between the ends of two legs or sides
_HEAD_GAP = 0.03  # between the end of a shaft and a head; or else half the head's size
_MOST_WINDING = 2.8  # a head's length over its diagonal: a triangle has up to 2.6, and a filled dot more


def joined_groups(
    context: Context, last: int, most: int, chosen: Mapping[int, Candidate]
) -> Iterator[Proposal]:
    """Of up to `most` units, with late strokes. `chosen` has the symbol that each unit is now part of.

    An arrow that meets the ink may be its next leg or may only point at it, so both groups are given.
    """
    sheet = context.sheet
    bare, met_arrow = _joined(context, last, most, chosen, with_arrows=False)
    whole = _joined(context, last, most, chosen, with_arrows=True)[0] if met_arrow else bare
    for group in [bare] if whole == bare else [bare, whole]:
        units = tuple(sheet.in_order(group))
        starts = [at for at in range(1, len(units)) if sheet.before(units[at]) != units[at - 1]]
        if starts and len(units) <= most:
            yield Proposal(units, _LOG_PRIOR, starts[-1])


def _joined(
    context: Context, last: int, most: int, chosen: Mapping[int, Candidate], *, with_arrows: bool
) -> tuple[set[int], bool]:
    """The units that are joined to `last`, and whether an arrow was left out."""
    sheet, group, queue, met_arrow = context.sheet, {last}, [last], False
    while queue and len(group) <= most:
        unit = queue.pop()
        partners = sheet.partners[unit]
        for other, role in zip(partners.tolist(), context.in_any_symbol(partners).tolist(), strict=True):
            symbol = chosen.get(other)
            is_apart = symbol is not None and last not in symbol.units
            if other in group or other == NO_UNIT or (symbol and is_apart and symbol.label not in CONNECTORS):
                continue
            is_held = other == sheet.before(unit) and context.affinity_to_previous(unit) > _LIKELY
            if not (is_held or ((symbol or role > _LIKELY) and _meet(sheet, unit, other))):
                continue
            if symbol and is_apart and symbol.label == ARROW and not with_arrows:
                met_arrow = True
                continue
            new = set(symbol.units if symbol and is_apart else [other]) - group
            queue += (each for each in new if sheet.position(each) < sheet.position(last))
            group.update(queue)
    return group, met_arrow


def _meet(sheet: Sheet, one: int, other: int) -> bool:
    """Whether they meet as two legs do, or as a shaft and its head."""
    sizes = diagonals(sheet.boxes[[one, other]]).tolist()
    if min(sizes) < _MOST_SMALL * max(sizes):
        return is_at_end(sheet, one, other) if sizes[0] < sizes[1] else is_at_end(sheet, other, one)
    gaps = np.abs(sheet.outlines[one, [0, -1], None] - sheet.outlines[other, [0, -1]])
    return bool(gaps.min() < _CORNER_GAP * max(sizes))


def is_at_end(sheet: Sheet, head: int, shaft: int) -> bool:
    """Whether one unit lies where the other's head would, and is no blot."""
    head_size, shaft_size = diagonals(sheet.boxes[[head, shaft]]).tolist()
    gap = np.abs(sheet.outlines[shaft, [0, -1], None] - sheet.outlines[head]).min()
    return bool(
        gap < max(head_size / 2, _HEAD_GAP * shaft_size)
        and np.abs(np.diff(sheet.outlines[head])).sum() <= _MOST_WINDING * head_size
    )
