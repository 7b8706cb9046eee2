"""Choose the best set of symbols that do not overlap (Arandjelović and Sezgin 2011, equation 2).

The paper's table over all intervals reduces to a recursion over prefixes. Its products of probabilities are
sums of logs here, and a unit may also stay unassigned, which gains nothing. A symbol may skip units, so the
state of the recursion is the set of later units that are already taken.
"""

from collections.abc import Iterable, Sequence
from heapq import nlargest
from typing import Any, Protocol, TypeVar

_MOST_STATES = 56  # exact unless many symbols that skip units are open at once


class Scored(Protocol):
    @property
    def units(self) -> tuple[int, ...]: ...
    @property
    def log_gain(self) -> float: ...


Candidate = TypeVar("Candidate", bound=Scored)
_Best = tuple[float, Any]  # the gain, and the candidates as a chain of (last, rest)


def segment(span: Sequence[int], candidates: Iterable[Candidate]) -> list[Candidate]:
    """The candidates with most total gain, in order. Those that reach outside the span are passed over."""
    place = {unit: index for index, unit in enumerate(span)}
    starting: dict[int, list[tuple[int, Candidate]]] = {}
    for candidate in candidates:
        places = [place.get(unit, -1) for unit in candidate.units]
        if -1 not in places:
            needs = sum([1 << index - places[0] for index in places])
            starting.setdefault(places[0], []).append((needs, candidate))

    states: dict[int, _Best] = {0: (0.0, None)}  # by the units taken, as bits from `here` on
    here = 0
    for start in sorted(starting):
        earlier, states = states, {}
        for taken, best in earlier.items():
            _offer(states, taken >> start - here, best)
        for taken, (gain, chain) in [state for state in states.items() if not state[0] & 1]:
            for needs, candidate in starting[start]:
                if not taken & needs:
                    _offer(states, taken | needs, (gain + candidate.log_gain, (candidate, chain)))
        if len(states) > _MOST_STATES:
            states = dict(nlargest(_MOST_STATES, states.items(), key=lambda state: state[1][0]))
        here = start

    reading = []
    _, chain = max(states.values(), key=lambda best: best[0])
    while chain:
        reading.append(chain[0])
        chain = chain[1]
    return reading[::-1]


def _offer(states: dict[int, _Best], taken: int, best: _Best) -> None:
    if taken not in states or best[0] > states[taken][0]:
        states[taken] = best
