"""Which groups of units are worth scoring as a symbol, judged by their links alone.

A proposal is a run of units that ends at the newest, or such a run together with an earlier one that some of
its units link to. The links are cheap and often wrong, so the bar is low.
"""

from collections.abc import Callable, Iterator
from heapq import nlargest
from math import log

from sketchd.features.context import Proposal
from sketchd.features.sheet import Sheet

_DOUBT = 0.02  # no link is surer than this allows, so one wrong link rules nothing out
_LEAST_RUN = log(1e-3)
_LEAST_LATE = log(4e-3)
_LEAST_TAIL = log(0.05)
_LONGEST_TAIL = 5
_MOST_LATE = 4

Holder = Callable[[int], tuple[int, ...]]  # the units of the symbol that holds a unit, if any


def every_run(sheet: Sheet, last: int, most: int) -> list[Proposal]:
    run = tuple(sheet.around(last, most - 1))
    return [Proposal(run[start:]) for start in range(len(run))]


def likely_groups(sheet: Sheet, last: int, most: int, holder: Holder = lambda _: ()) -> list[Proposal]:
    runs = list(_runs(sheet, last, most, _LEAST_RUN))
    late: dict[tuple[int, ...], Proposal] = {}
    for tail, log_prior, _ in runs:
        if log_prior < _LEAST_TAIL or len(tail) > _LONGEST_TAIL:
            continue
        between = sheet.rank.item(sheet.partners.item(tail[0], 0))
        for partner, log_link in _linked(sheet, tail, between):
            least = _LEAST_LATE - log_prior - log_link
            for head, log_head, _ in _heads(sheet, partner, most - len(tail), least, holder):
                if sheet.rank.item(head[-1]) < between:
                    proposal = Proposal(head + tail, log_prior + log_link + log_head, len(head))
                    late[proposal.units] = max(proposal, late.get(proposal.units, proposal))
    return runs + nlargest(_MOST_LATE, late.values(), key=lambda proposal: proposal.log_prior)


def _runs(sheet: Sheet, last: int, most: int, least: float) -> Iterator[Proposal]:
    """Those that end at `last`, hold together and are apart from the unit before them."""
    units, log_held = (last,), 0.0
    while len(units) <= most and log_held >= least:
        joined = _joined(sheet, units[0])
        if (log_prior := log_held + log(1 - joined)) >= least:
            yield Proposal(units, log_prior)
        if not (before := sheet.partners.item(units[0], 0)):
            return
        units, log_held = (before, *units), log_held + log(joined)


def _linked(sheet: Sheet, tail: tuple[int, ...], below_rank: int) -> Iterator[tuple[int, float]]:
    for unit in tail:
        for partner, link in zip(
            sheet.partners[unit].tolist(), sheet.links[unit, :, 0].tolist(), strict=True
        ):
            if link > _DOUBT and sheet.rank.item(partner) < below_rank:
                yield partner, log(link)


def _heads(sheet: Sheet, unit: int, most: int, least: float, holder: Holder) -> Iterator[Proposal]:
    """The runs that hold `unit` and are apart from the units on both sides, and the symbol that holds it."""
    if 0 < len(held := holder(unit)) <= most and least < 0:
        yield Proposal(held, least / 2)
    for beyond, last in enumerate(sheet.around(unit, 0, max(most - 1, 0))):
        joined = _joined(sheet, sheet.after.item(last))
        for units, log_prior, _ in _runs(sheet, last, most, least - log(1 - joined)):
            if len(units) > beyond:
                yield Proposal(units, log_prior + log(1 - joined))
        if joined <= _DOUBT:
            return


def _joined(sheet: Sheet, unit: int) -> float:
    """That it is in one symbol with the unit before it."""
    return min(max(sheet.links.item(unit, 0, 0), _DOUBT), 1 - _DOUBT)
