"""Find the ink on a sheet that is like a taught example.

A line is like a taught swipe even when it is the side of a box, and two neighbours may add up to an icon.
So on a page a match must be closer the more its ink holds on to other ink, and the less it holds together.
"""

from collections.abc import Iterable, Iterator, Mapping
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
_PER_TORN_LINK = np.array([0.8, 0.45])  # of a symbol, and of a word
_PER_LOOSE_LINK = 0.5
_PER_EXCESS = 3.0  # of units, over the label's longest example
_FOR_LATE_STROKES = 3.0  # once

_GAIN_PER_PRIMITIVE = 0.25  # so that a whole outweighs its parts, which may be taught too
_DOUBT = 1e-4  # no link is surer than this allows


class Matches:
    def __init__(self, model: Model, sheet: Sheet, measurements: Measurements) -> None:
        self._model, self._sheet, self._measurements = model, sheet, measurements
        self._sizes = sorted(size for size in model.taught.sizes if size <= _MOST_UNITS)
        self.longest = max(self._sizes, default=0)
        self.likeness = Scores(measurements, model.taught.likeness)

    def find(
        self, ends: Iterable[int], judged: Mapping[Members, Floats], wanted: Filter
    ) -> Iterator[Candidate]:
        """Each with its gain over the model's reading. `judged` has the model's confidence in some groups."""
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
        if len(units) < len(self._sheet):  # ink that is alone is judged as an isolated drawing is
            log_odds -= self._link_cost(units) if self._model.manifest.recipe.validity.has_links else 0
            log_odds -= _PER_EXCESS * max(log(len(units) / self._model.taught.most_units[label]), 0)
            log_odds -= 0 if self._sheet.is_run(units) else _FOR_LATE_STROKES
        primitives = int(np.count_nonzero(self._measurements.units(units).primitives[:, :, -1]))
        return log_odds * _GAIN_PER_PRIMITIVE * primitives

    def _link_cost(self, units: Members) -> float:
        """For the firmest link across the group's edge, and for the unit that holds on to the rest least."""
        sheet, count = self._sheet, len(units)
        slots = [*units, *sheet.around(units[-1], 0, LOOKAHEAD)[1:]]
        links = sheet.links[slots]
        to_inside = (sheet.partners[slots][:, :, None] == np.array(units)).any(axis=2)
        torn = links[to_inside != (np.arange(len(slots)) < count)[:, None]].max(axis=0, initial=0)
        loosest = (links.sum(axis=2) * to_inside)[1:count].max(axis=1, initial=0).min(initial=1)
        return -float(_PER_TORN_LINK @ np.log(1 + _DOUBT - torn)) - _PER_LOOSE_LINK * log(loosest + _DOUBT)
