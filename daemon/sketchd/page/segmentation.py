"""Choose the best set of symbols that do not overlap (Arandjelović and Sezgin 2011, equation 2).

The paper's table over all intervals reduces to a recursion over prefixes. Its products of probabilities are
sums of logs here, and a unit may also stay unassigned, which gains nothing.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar


class Scored(Protocol):
    @property
    def size(self) -> int: ...
    @property
    def log_gain(self) -> float: ...


Candidate = TypeVar("Candidate", bound=Scored)


def segment(ending_at: Sequence[Iterable[Candidate]]) -> list[Candidate]:
    """The candidates with most total gain, in order, given those that end at each unit of a span.

    Candidates that begin before the span are passed over. The cost is linear in the number of candidates.
    """
    best = [0.0]  # best[i] is the most that units [0, i) can gain
    last: list[Candidate | None] = [None]
    for end, candidates in enumerate(ending_at, start=1):
        gain, chosen = best[-1], None
        for candidate in candidates:
            if candidate.size <= end and (total := best[end - candidate.size] + candidate.log_gain) > gain:
                gain, chosen = total, candidate
        best.append(gain)
        last.append(chosen)

    reading = []
    end = len(ending_at)
    while end:
        if (chosen := last[end]) is None:
            end -= 1
        else:
            reading.append(chosen)
            end -= chosen.size
    return reading[::-1]
