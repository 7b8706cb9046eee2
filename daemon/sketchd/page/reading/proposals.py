"""Which groups of units are worth scoring as a symbol, judged by their links alone.

A proposal is a run of units that ends at the newest, or such a run together with an earlier one that some of
its units link to. The links are cheap and often wrong, so the bar is low.
"""

from collections.abc import Callable, Iterator
from heapq import nlargest
from math import log

from sketchd.features.context import Proposal
from sketchd.features.sheet import Sheet

_DOUBT = 5e-5  # no link is surer than this allows
_LEAST_RUN = log(7e-5)
_LEAST_LATE = log(1e-3)
_LEAST_LINK = 0.004
_LOG_HELD = log(0.5)  # for a head that has a late stroke already
_LONGEST_TAIL = 5
_MOST_LATE = 5

Holder = Callable[[int], tuple[int, ...]]  # the units of the symbol that holds a unit, if any


def every_run(sheet: Sheet, last: int, most: int) -> list[Proposal]:
    run = tuple(sheet.around(last, most - 1))
    return [Proposal(run[start:]) for start in range(len(run))]


def likely_groups(sheet: Sheet, last: int, most: int, holder: Holder = lambda _: ()) -> list[Proposal]:
    late: dict[tuple[int, ...], Proposal] = {}
    for tail, log_prior, partner, between in _tails(sheet, last, most):
        for head, log_head, _ in _heads(sheet, partner, most - len(tail), _LEAST_LATE - log_prior, holder):
            if sheet.rank.item(head[-1]) < between:
                proposal = Proposal(head + tail, log_prior + log_head, len(head))
                late[proposal.units] = max(proposal, late.get(proposal.units, proposal))
    best_late = nlargest(_MOST_LATE, late.values(), key=lambda proposal: proposal.log_prior)
    return [*_runs(sheet, last, most, _LEAST_RUN), *best_late]


def _runs(sheet: Sheet, last: int, most: int, least: float) -> Iterator[Proposal]:
    """Those that end at `last`, hold together and are apart from the unit before them."""
    units: tuple[int, ...] = (last,)
    log_held = 0.0
    while len(units) <= most and log_held >= least:
        joined = _joined(sheet, units[0])
        if (log_prior := log_held + log(1 - joined)) >= least:
            yield Proposal(units, log_prior)
        if not (before := sheet.partners.item(units[0], 0)):
            return
        units, log_held = (before, *units), log_held + log(joined)


def _tails(sheet: Sheet, last: int, most: int) -> Iterator[tuple[tuple[int, ...], float, int, int]]:
    """Runs that end at `last`, each with a log prior, a unit that it links to, and a rank between."""
    run = sheet.around(last, min(_LONGEST_TAIL, most - 1) - 1)
    links, partners = sheet.links[run, :, 0].tolist(), sheet.partners[run].tolist()
    # The two barbs of a late arrowhead hold on to the shaft rather than to each other.
    log_held = [log(max(*theirs, _DOUBT)) for theirs in links]
    reached: dict[int, tuple[float, int]] = {}  # each partner's best link, and whose that is
    for start in reversed(range(len(run))):
        for partner, link in zip(partners[start], links[start], strict=True):
            if link > reached.get(partner, (_LEAST_LINK,))[0]:
                reached[partner] = link, start
        log_prior = log(1 - _joined(sheet, run[start])) + sum(log_held[start:])
        if log_prior >= _LEAST_LATE:
            between = sheet.rank.item(partners[start][0])
            for partner, (link, whose) in reached.items():
                if sheet.rank.item(partner) < between:
                    yield tuple(run[start:]), log_prior - log_held[whose] + log(link), partner, between


def _heads(sheet: Sheet, unit: int, most: int, least: float, holder: Holder) -> Iterator[Proposal]:
    """The runs that hold `unit` and are apart from the units on both sides, and the symbol that holds it."""
    if 0 < len(held := holder(unit)) <= most and least < _LOG_HELD and not sheet.is_run(held):
        yield Proposal(held, _LOG_HELD)
    for beyond, last in enumerate(sheet.around(unit, 0, max(most - 1, 0)) if least < 0 else ()):
        joined = _joined(sheet, sheet.after.item(last))
        for units, log_prior, _ in _runs(sheet, last, most, least - log(1 - joined)):
            if len(units) > beyond:
                yield Proposal(units, log_prior + log(1 - joined))
        if log(joined) < least:
            return


def _joined(sheet: Sheet, unit: int) -> float:
    """That it is in one symbol with the unit before it."""
    return min(max(sheet.links.item(unit, 0, 0), _DOUBT), 1 - _DOUBT)
