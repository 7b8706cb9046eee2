"""Find the ink that is like a taught example.

A line is like a taught swipe even when it is the side of a box, and two neighbours may add up to an icon.
So on a page a match must be closer the more affinity its ink has to other ink, and the less within itself.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from math import log

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.context import LOOKAHEAD, Context
from sketchd.features.groups import Groups
from sketchd.model.scoring import Model
from sketchd.model.taught import Taught
from sketchd.page.reading.acceptance import Filter, accept
from sketchd.page.reading.caches import Measurements, Scores
from sketchd.page.reading.candidate import Candidate, Members
from sketchd.page.reading.lattice import Lattice

_MOST_UNITS = 48
# Log odds lost, for each factor of e:
_PER_TORN_SYMBOL = 0.45
_PER_TORN_WORD = 0.25
_PER_LOOSE_UNIT = 0.28
_PER_EXCESS = 1.7  # of units, over the label's longest example

_FOR_LATE_STROKES = 1.7  # log odds lost
_PER_DISPLACED_GAIN, _MOST_FOR_DISPLACING = 0.11, 1.7  # and for displacing symbols that the model is sure of
_SWIPE_FACTOR = 3  # a straight stroke has nothing but its context to speak for it

_GAIN_PER_PRIMITIVE = 0.45  # so that a whole outweighs its parts, which may be taught too
_DOUBT = 1e-4  # no affinity is taken to be surer than this allows


class Matches:
    def __init__(self, model: Model, context: Context, measurements: Measurements) -> None:
        self._model, self._context, self._sheet = model, context, context.sheet
        self._sizes = sorted(size for size in model.taught.sizes if size <= _MOST_UNITS)
        self.longest = max(self._sizes, default=0)
        self.scores = Scores(measurements, partial(_score, model.taught))

    def find(
        self, ends: Iterable[int], judged: Mapping[Members, Floats], wanted: Filter, lattice: Lattice
    ) -> Iterator[Candidate]:
        """The matches that end at these units. `judged` has the model's own confidence in some groups."""
        model = self._model
        # The affinities were never trained on these symbols, so every run is tried.
        longest = (tuple(self._sheet.around(last, self.longest - 1)) for last in ends)
        runs = [run[-size:] for run in longest for size in self._sizes if size <= len(run)]
        if not (groups := list(dict.fromkeys((*runs, *judged)))):
            return
        unjudged = np.zeros(len(model.labels))
        rivals = np.array([judged.get(units, unjudged) for units in groups])
        scores = self.scores.of(groups)
        diagonals, primitives, likeness = scores[:, 0], scores[:, 1], scores[:, 2:]
        judgement = model.judge_matches(likeness, rivals)
        for row, label, log_odds, confidence in accept(judgement, model.answers, diagonals, wanted):
            units = groups[row]
            is_alone = len(units) == len(self._sheet)  # it is then judged as an isolated drawing is
            if not is_alone and (log_odds := log_odds - self._context_cost(units, label)) <= 0:
                continue
            displaced = lattice.best_gain(units)
            log_odds -= 0 if is_alone else min(_PER_DISPLACED_GAIN * displaced, _MOST_FOR_DISPLACING)
            if log_odds > 0:
                gain = displaced + log_odds * _GAIN_PER_PRIMITIVE * primitives.item(row)
                yield Candidate(units, gain, label, model.answers, confidence, "example")

    def _context_cost(self, units: Members, label: str) -> float:
        sheet = self._sheet
        cost = _PER_EXCESS * max(log(len(units) / self._model.taught.most_units[label]), 0)
        cost += 0 if sheet.is_run(units) else _FOR_LATE_STROKES
        if not self._model.manifest.recipe.context:
            return cost
        # The highest affinities across the group's edge, and the member with least affinity to the rest.
        torn_symbol, torn_word = [0.0], [0.0]
        holds: dict[int, float] = {}
        for unit in *units, *sheet.around(units[-1], 0, LOOKAHEAD)[1:]:
            is_member = unit in units
            for partner, (symbol, word) in zip(
                sheet.partners[unit].tolist(), self._context.affinities[unit].tolist(), strict=True
            ):
                if (partner in units) != is_member:
                    torn_symbol.append(symbol)
                    torn_word.append(word)
                elif symbol + word > holds.get(unit, 0):
                    holds[unit] = symbol + word
        loosest = min([holds.get(unit, 0) for unit in units[1:]], default=1)
        cost -= _PER_TORN_SYMBOL * log(1 + _DOUBT - max(torn_symbol))
        cost -= _PER_TORN_WORD * log(1 + _DOUBT - max(torn_word))
        cost -= _PER_LOOSE_UNIT * log(loosest + _DOUBT)
        return cost * _SWIPE_FACTOR if label in self._model.taught.swipes else cost


def _score(taught: Taught, groups: Groups) -> Floats:
    """Each group's diagonal, its number of primitives, and its likeness to each label."""
    primitives = groups.total((groups.units.primitives[groups.members, :, -1] > 0).sum(axis=1))
    return np.column_stack((groups.diagonal, primitives, taught.likeness(groups)))
