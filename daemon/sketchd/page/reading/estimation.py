"""Keep a model's estimates of a sheet's units up to date."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from sketchd.features.arrays import Indices, slices
from sketchd.features.context import LOOKAHEAD, Context
from sketchd.features.sheet import Sheet
from sketchd.model.scoring import Model

_BATCH_UNITS = 32  # so that a large edit needs no more memory than a small one


class ContextEstimator:
    """The only writer of its `context`."""

    def __init__(self, model: Model, sheet: Sheet) -> None:
        self._networks, self._parts = model.manifest.recipe.context, model.parts
        self.context = Context(sheet, len(model.labels), len(model.manifest.shapeless))

    def update(self, changed: Sequence[int]) -> list[int]:
        """For units that are new or have other partners. Returns all the units whose roles may differ now."""
        context, sheet = self.context, self.context.sheet
        context.follow_sheet()
        affected = list(dict.fromkeys(chain.from_iterable(sheet.around(unit, LOOKAHEAD) for unit in changed)))
        if networks := self._networks:
            for units in _batches(changed):
                context.affinities[units] = networks.affinities.estimate(sheet, units, self._parts)
            for units in _batches(affected):
                context.roles[units] = networks.roles.estimate(context, units, self._parts)
        return affected


def _batches(units: Sequence[int]) -> Iterator[Indices]:
    return (np.array(units[batch]) for batch in slices(len(units), _BATCH_UNITS))
