"""Find the ink on a sheet that is like a taught example.

A line is like a taught swipe even when it is the side of a box, and two neighbours may add up to an icon.
So on a page a match must be closer the more its ink holds on to other ink, and the less it holds together.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from math import log

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.context import LOOKAHEAD
from sketchd.features.groups import Groups
from sketchd.features.sheet import Sheet
from sketchd.model.scoring import Model
from sketchd.model.taught import Taught
from sketchd.page.reading.candidate import Candidate, Filter
from sketchd.page.reading.remembered import Measurements, Members, Scores

_MOST_UNITS = 48
# Log odds lost, for each factor of e:
_PER_TORN_SYMBOL = 0.45
_PER_TORN_WORD = 0.25
_PER_LOOSE_LINK = 0.28
_PER_EXCESS = 1.7  # of units, over the label's longest example

_FOR_LATE_STROKES = 1.7  # log odds lost
_PER_STAKE, _MOST_FOR_STAKE = 0.11, 1.7  # and for displacing symbols that the model is sure of
_SWIPE_FACTOR = 3  # a straight stroke has nothing but its context to speak for it

_GAIN_PER_PRIMITIVE = 0.45  # so that a whole outweighs its parts, which may be taught too
_DOUBT = 1e-4  # no link is surer than this allows


class Matches:
    def __init__(self, model: Model, sheet: Sheet, measurements: Measurements) -> None:
        self._model, self._sheet = model, sheet
        self._sizes = sorted(size for size in model.taught.sizes if size <= _MOST_UNITS)
        self.longest = max(self._sizes, default=0)
        self.scores = Scores(measurements, partial(_score, model.taught))

    def find(
        self,
        ends: Iterable[int],
        judged: Mapping[Members, Floats],
        wanted: Filter,
        stake_of: Callable[[Members], float],
    ) -> Iterator[Candidate]:
        """`judged` has the model's confidence in some groups, and `stake_of` its best gain from any units."""
        model, taught = self._model, self._model.taught
        # The links were never trained on these symbols, so every run is tried.
        longest = (tuple(self._sheet.around(last, self.longest - 1)) for last in ends)
        runs = [run[-size:] for run in longest for size in self._sizes if size <= len(run)]
        if not (groups := list(dict.fromkeys((*runs, *judged)))):
            return
        unjudged = np.zeros(len(model.labels))
        rivals = np.array([judged.get(units, unjudged) for units in groups])
        scores = self.scores.of(groups)
        log_odds = taught.log_odds(scores[:, 2:], rivals.max(axis=1))
        if not len(alike := ((log_odds.max(axis=1) > 0) & (scores[:, 0] >= wanted.min_size)).nonzero()[0]):
            return
        allowed, best, is_sure_enough = wanted.choose(
            model.with_taught(rivals[alike], log_odds[alike]), model.answers
        )
        for row in is_sure_enough.nonzero()[0].tolist():
            index, label = alike.item(row), model.answers[best.item(row)]
            if label not in taught.labels:
                continue
            units, odds = groups[index], log_odds.item(index, taught.labels.index(label))
            is_alone = len(units) == len(self._sheet)  # it is then judged as an isolated drawing is
            if not is_alone and (odds := odds - self._context_cost(units, label)) <= 0:
                continue
            stake = stake_of(units)
            if is_alone or (odds := odds - min(_PER_STAKE * stake, _MOST_FOR_STAKE)) > 0:
                gain = stake + odds * _GAIN_PER_PRIMITIVE * scores.item(index, 1)
                yield Candidate(units, gain, label, model.answers, allowed[row].copy(), basis="example")

    def _context_cost(self, units: Members, label: str) -> float:
        sheet = self._sheet
        cost = _PER_EXCESS * max(log(len(units) / self._model.taught.most_units[label]), 0)
        cost += 0 if sheet.is_run(units) else _FOR_LATE_STROKES
        if not self._model.manifest.recipe.validity.has_links:
            return cost
        # The firmest links across the group's edge, and the unit that holds on to the rest least.
        torn_symbol, torn_word = [0.0], [0.0]
        holds: dict[int, float] = {}
        for slot in *units, *sheet.around(units[-1], 0, LOOKAHEAD)[1:]:
            is_member = slot in units
            for partner, (symbol, word) in zip(
                sheet.partners[slot].tolist(), sheet.links[slot].tolist(), strict=True
            ):
                if (partner in units) != is_member:
                    torn_symbol.append(symbol)
                    torn_word.append(word)
                elif symbol + word > holds.get(slot, 0):
                    holds[slot] = symbol + word
        loosest = min([holds.get(slot, 0) for slot in units[1:]], default=1)
        cost -= _PER_TORN_SYMBOL * log(1 + _DOUBT - max(torn_symbol))
        cost -= _PER_TORN_WORD * log(1 + _DOUBT - max(torn_word))
        cost -= _PER_LOOSE_LINK * log(loosest + _DOUBT)
        return cost * _SWIPE_FACTOR if label in self._model.taught.swipes else cost


def _score(taught: Taught, groups: Groups) -> Floats:
    """Each group's diagonal, its number of primitives, and its likeness to each label."""
    primitives = groups.total((groups.units.primitives[groups.members, :, -1] > 0).sum(axis=1))
    return np.column_stack((groups.diagonal, primitives, taught.likeness(groups)))
