"""Find the ink on a sheet that is like a taught example.

A line is like a taught swipe even when it is the side of a box, and two neighbours may add up to an icon.
So on a page a match must be closer the more its ink holds on to other ink, and the less it holds together.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import log

import numpy as np

from sketchd.features.arrays import Floats, diagonals
from sketchd.features.context import LOOKAHEAD
from sketchd.features.sheet import Sheet
from sketchd.model.scoring import Model
from sketchd.page.candidate import Candidate, Filter
from sketchd.page.remembered import Measurements, Members, Scores

_MOST_UNITS = 48
# Log odds lost, for each factor of e:
_PER_TORN_SYMBOL = 0.45
_PER_TORN_WORD = 0.25
_PER_LOOSE_LINK = 0.28
_PER_EXCESS = 1.7  # of units, over the label's longest example

_FOR_LATE_STROKES = 1.7  # log odds lost
_PER_STAKE, _MOST_FOR_STAKE = 0.11, 1.7  # and for displacing symbols that the model is sure of

_GAIN_PER_PRIMITIVE = 0.45  # so that a whole outweighs its parts, which may be taught too
_DOUBT = 1e-4  # no link is surer than this allows


class Matches:
    def __init__(
        self, model: Model, sheet: Sheet, measurements: Measurements, stake: Callable[[Members], float]
    ) -> None:
        """`stake` gives what the model's best reading of some units gains."""
        self._stake = stake
        self._model, self._sheet, self._measurements = model, sheet, measurements
        self._sizes = sorted(size for size in model.taught.sizes if size <= _MOST_UNITS)
        self.longest = max(self._sizes, default=0)
        self.likeness = Scores(measurements, model.taught.likeness)

    def find(
        self, ends: Iterable[int], judged: Mapping[Members, Floats], wanted: Filter
    ) -> Iterator[Candidate]:
        """`judged` has the model's confidence in each of its labels, for the groups that it looked at."""
        model, taught = self._model, self._model.taught
        # The links were never trained on these symbols, so every run is tried.
        longest = (tuple(self._sheet.around(last, self.longest - 1)) for last in ends)
        runs = [run[-size:] for run in longest for size in self._sizes if size <= len(run)]
        if not (groups := list(dict.fromkeys((*runs, *judged)))):
            return
        unjudged = np.zeros(len(model.labels))
        rivals = np.array([judged.get(units, unjudged) for units in groups])
        log_odds = taught.log_odds(self.likeness.of(groups), rivals.max(axis=1))
        if not len(alike := (log_odds.max(axis=1) > 0).nonzero()[0]):
            return
        choices = wanted.choose(model.with_taught(rivals[alike], log_odds[alike]), model.answers)
        for index, confidence, best, is_sure_enough in zip(alike.tolist(), *choices, strict=True):
            units, label = groups[index], model.answers[best]
            if is_sure_enough and label in taught.labels:
                gain = self._gain(units, label, log_odds.item(index, taught.labels.index(label)))
                if gain > 0 and diagonals(self._sheet.boxes[list(units)].max(axis=0)) >= wanted.min_size:
                    yield Candidate(units, gain, label, model.answers, confidence.copy(), basis="example")

    def _gain(self, units: Members, label: str, log_odds: float) -> float:
        """What the model's own reading of the ink would gain, and more; or 0 if the match is too poor."""
        sheet, model = self._sheet, self._model
        is_alone = len(units) == len(sheet)  # it is then judged as an isolated drawing is
        if not is_alone:
            log_odds -= _PER_EXCESS * max(log(len(units) / model.taught.most_units[label]), 0)
            log_odds -= 0 if sheet.is_run(units) else _FOR_LATE_STROKES
            log_odds -= (
                self._link_cost(units) if log_odds > 0 and model.manifest.recipe.validity.has_links else 0
            )
        if log_odds <= 0:
            return 0
        stake = self._stake(units)
        log_odds -= 0 if is_alone else min(_PER_STAKE * stake, _MOST_FOR_STAKE)
        primitives = int(np.count_nonzero(self._measurements.units(units).primitives[:, :, -1]))
        return stake + log_odds * _GAIN_PER_PRIMITIVE * primitives if log_odds > 0 else 0

    def _link_cost(self, units: Members) -> float:
        """For the firmest links across the group's edge, and for the unit that holds on to the rest least."""
        sheet = self._sheet
        slots = [*units, *sheet.around(units[-1], 0, LOOKAHEAD)[1:]]
        torn_symbol, torn_word, loosest = 0.0, 0.0, 1.0
        for slot, partners, links in zip(
            slots, sheet.partners[slots].tolist(), sheet.links[slots].tolist(), strict=True
        ):
            is_member, held = slot in units, 0.0
            for partner, (symbol, word) in zip(partners, links, strict=True):
                if (partner in units) != is_member:
                    torn_symbol, torn_word = max(torn_symbol, symbol), max(torn_word, word)
                elif symbol + word > held:
                    held = symbol + word
            if is_member and slot != units[0]:
                loosest = min(loosest, held)
        chances = (
            (_PER_TORN_SYMBOL, 1 - torn_symbol),
            (_PER_TORN_WORD, 1 - torn_word),
            (_PER_LOOSE_LINK, loosest),
        )
        return -sum(weight * log(chance + _DOUBT) for weight, chance in chances)
