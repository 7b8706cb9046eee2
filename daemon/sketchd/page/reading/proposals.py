"""Which groups of units are worth scoring as a symbol, judged by their affinities alone.

A proposal is a run of units that ends at a given one. Or it is such a run, the late part, together with an
earlier run that it has an affinity to, the early part. Affinities are often wrong, so the bar is low.
"""

from collections.abc import Iterator, Mapping
from heapq import nlargest
from math import log
from typing import NamedTuple

import numpy as np

from sketchd.features.context import SAME_SYMBOL, Context, Proposal
from sketchd.features.sheet import Sheet
from sketchd.page.reading.candidate import Candidate, Members

# Together these bars lose about one true symbol in 200, on writers that were not fitted.
_LEAST_RUN = log(7e-5)
_LEAST_LATE = log(1e-3)
_LEAST_AFFINITY = 0.004

_DOUBT = 5e-5  # no affinity is taken to be surer than this allows
_LOG_CHOSEN = log(0.5)  # the prior of an early part that is a chosen symbol with a late stroke already
_LONGEST_LATE_PART = 5
_MOST_LATE = 5  # proposals with late strokes, for each unit


class _LatePart(NamedTuple):
    units: Members
    log_prior: float
    partner: int  # the earlier unit that it may belong with


def every_run(sheet: Sheet, last: int, most: int) -> list[Proposal]:
    run = tuple(sheet.around(last, most - 1))
    return [Proposal(run[start:]) for start in range(len(run))]


def likely_groups(context: Context, last: int, most: int, chosen: Mapping[int, Candidate]) -> list[Proposal]:
    """Of up to `most` units. `chosen` has the symbol that each unit is now read as part of."""
    sheet = context.sheet
    found: dict[Members, Proposal] = {}
    for late in _late_parts(context, last, most):
        gap = sheet.position(sheet.before(late.units[0]))
        room, least = most - len(late.units), _LEAST_LATE - late.log_prior
        for early, log_prior, _ in _early_parts(context, late.partner, room, least, chosen):
            if sheet.position(early[-1]) < gap:
                proposal = Proposal(early + late.units, late.log_prior + log_prior, len(early))
                found[proposal.units] = max(proposal, found.get(proposal.units, proposal))
    best_late = nlargest(_MOST_LATE, found.values(), key=lambda proposal: proposal.log_prior)
    return [*_runs(context, last, most, _LEAST_RUN), *best_late]


def worth_scoring(context: Context, proposals: list[Proposal], least_role: float) -> list[Proposal]:
    """Those with a unit that may be part of a symbol. So in plain handwriting no shape is scored."""
    units = np.array(list({unit for proposal in proposals for unit in proposal.units}), np.intp)
    promising = set(units[context.in_any_symbol(units) >= least_role].tolist())
    return [proposal for proposal in proposals if not promising.isdisjoint(proposal.units)]


def _runs(context: Context, last: int, most: int, least: float) -> Iterator[Proposal]:
    """Those that end at `last`, hold together and are apart from the unit before them."""
    units: Members = (last,)
    log_held = 0.0
    while len(units) <= most and log_held >= least:
        joined = _joined(context, units[0])
        if (log_prior := log_held + log(1 - joined)) >= least:
            yield Proposal(units, log_prior)
        if not (before := context.sheet.before(units[0])):
            return
        units, log_held = (before, *units), log_held + log(joined)


def _late_parts(context: Context, last: int, most: int) -> Iterator[_LatePart]:
    """Runs that end at `last`, with each partner of theirs that was drawn before some other ink."""
    sheet = context.sheet
    run = sheet.around(last, min(_LONGEST_LATE_PART, most - 1) - 1)
    log_all_held = 0.0
    reached: dict[int, tuple[float, float]] = {}  # each partner's best affinity, and that unit's `log_held`
    for start, unit in reversed(list(enumerate(run))):
        affinities = context.affinities[unit, :, SAME_SYMBOL].tolist()
        # Any partner will do, since the two barbs of a late arrowhead join the shaft rather than each other.
        log_held = log(max(*affinities, _DOUBT))
        if (log_all_held := log_all_held + log_held) < _LEAST_LATE:
            return
        for partner, affinity in zip(sheet.partners[unit].tolist(), affinities, strict=True):
            if affinity > _LEAST_AFFINITY and affinity > reached.get(partner, (0,))[0]:
                reached[partner] = affinity, log_held
        if (log_prior := log(1 - _joined(context, unit)) + log_all_held) >= _LEAST_LATE:
            gap = sheet.position(sheet.before(unit))
            for partner, (affinity, its_log_held) in reached.items():
                if sheet.position(partner) < gap:
                    yield _LatePart(tuple(run[start:]), log_prior - its_log_held + log(affinity), partner)


def _early_parts(
    context: Context, unit: int, most: int, least: float, chosen: Mapping[int, Candidate]
) -> Iterator[Proposal]:
    """The runs that hold `unit` and are apart from the units on both sides, and the symbol that holds it."""
    sheet, symbol = context.sheet, chosen.get(unit)
    if symbol and len(symbol.units) <= most and least < _LOG_CHOSEN and not sheet.is_run(symbol.units):
        yield Proposal(symbol.units, _LOG_CHOSEN)
    for beyond, last in enumerate(sheet.around(unit, 0, max(most - 1, 0)) if least < 0 else ()):
        joined = _joined(context, sheet.after(last))
        for units, log_prior, _ in _runs(context, last, most, least - log(1 - joined)):
            if len(units) > beyond:
                yield Proposal(units, log_prior + log(1 - joined))
        if log(joined) < least:
            return


def _joined(context: Context, unit: int) -> float:
    return min(max(context.affinity_to_previous(unit), _DOUBT), 1 - _DOUBT)
