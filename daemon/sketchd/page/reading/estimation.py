"""Keep a model's estimates of a sheet's units up to date."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, compress
from operator import ne

import numpy as np

from sketchd.features.arrays import Indices, slices
from sketchd.features.context import LOOKAHEAD, Context
from sketchd.features.neighbourhoods import AFTER, Neighbourhoods
from sketchd.features.sheet import Sheet
from sketchd.model.scoring import Model
from sketchd.page.slicing import BetweenSlices, carry_on, in_slices

_BATCH_UNITS = 32  # so that a large edit needs no more memory than a small one


class ContextEstimator:
    """The only writer of its `context`."""

    def __init__(self, model: Model, sheet: Sheet, between_slices: BetweenSlices = carry_on) -> None:
        self._between_slices = between_slices
        self._networks, self._parts, self._sheet = model.manifest.recipe.context, model.parts, sheet
        self._neighbourhoods = Neighbourhoods(sheet)
        self.context = Context(sheet, len(model.labels), len(model.manifest.shapeless))

    def update(self, changed: Sequence[int], removed: Collection[int] = ()) -> list[int]:
        """Call with the units that are new or have other partners, and any that have left the sheet.

        Returns, in order, all the units whose estimates may differ now.
        """
        context, sheet = self.context, self._sheet
        context.follow_sheet()
        affected = sheet.in_order({*self._with_earlier(changed, LOOKAHEAD), *self._writing(changed, removed)})
        if networks := self._networks:
            for units in self._batches(changed):
                context.affinities[units] = networks.affinities.estimate(sheet, units, self._parts)
            for units in self._batches(affected):
                context.roles[units] = networks.roles.estimate(context, units, self._parts)
        return affected

    def _writing(self, changed: Sequence[int], removed: Collection[int]) -> list[int]:
        """Estimate again what is handwriting. Returns the units whose estimate has changed."""
        if not (network := self._networks and self._networks.writing):
            return []
        if removed:
            changed = self._sheet.in_order({*changed, *self._neighbourhoods.remove(removed)})
        for units in self._batches(changed):
            self._neighbourhoods.find(units.tolist())
        different: list[int] = []
        for units in self._batches(self._with_earlier(changed, AFTER)):
            log_odds = network.estimate(self._neighbourhoods, units, self._parts)
            were = self.context.writing.take(units, axis=0).tolist()
            different += compress(units.tolist(), map(ne, log_odds.tolist(), were))
            self.context.writing[units] = log_odds
        return different

    def _with_earlier(self, units: Sequence[int], count: int) -> list[int]:
        return list(
            dict.fromkeys(
                chain.from_iterable(
                    self._sheet.around(unit, count) for unit in in_slices(units, self._between_slices)
                )
            )
        )

    def _batches(self, units: Sequence[int]) -> Iterator[Indices]:
        batches = in_slices(slices(len(units), _BATCH_UNITS), self._between_slices)
        return (np.array(units[batch]) for batch in batches)
