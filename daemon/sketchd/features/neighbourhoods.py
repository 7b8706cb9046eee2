"""What the writing network sees of a unit: its own form, and how it lies to twenty neighbours.

A circle is a letter or a shape only by the ink around it. So the neighbours reach further than a unit's
partners do: they are the units drawn just before and just after it, and the nearest earlier ones.
"""

from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from sketchd.features.arrays import Floats, Indices, grow
from sketchd.features.boxes import diagonals
from sketchd.features.pairs import OUTLINE_POINTS, PLACE_VALUES
from sketchd.features.sheet import NO_UNIT, Sheet
from sketchd.features.traits import TRAITS, are_outlines

BEFORE = AFTER = 6  # about a word
NEARBY = 8
EARLIER = BEFORE + NEARBY
OWN_VALUES = TRAITS + 2 * OUTLINE_POINTS
NEIGHBOUR_VALUES = TRAITS + PLACE_VALUES

_REACH = 1.5  # of the page's scale: far enough to meet the line of writing above
_STEPS = np.arange(AFTER)


class Neighbourhoods:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._earlier = np.zeros((0, EARLIER), np.int32)
        # Only those that were last used, which the next stroke needs again. All would take 600 bytes a unit.
        self._pairs: dict[int, Floats] = {}

    def find(self, units: Iterable[int]) -> None:
        """For units that are new, or have lost a neighbour."""
        if len(self._earlier) < self._sheet.capacity:
            grow([self._earlier], self._sheet.capacity)
        for unit in units:
            self._earlier[unit] = self._sheet.earlier(unit, BEFORE, NEARBY, _REACH)
            self._pairs.pop(unit, None)

    def remove(self, units: Collection[int]) -> set[int]:
        """Returns the remaining units that had one of these as an earlier neighbour."""
        self._earlier[list(units)] = NO_UNIT
        return set(np.isin(self._earlier, list(units)).nonzero()[0].tolist())

    def rows(self, units: Indices) -> Floats:
        """The unit's own values, then each earlier neighbour's, then each later one's, or zeros for none."""
        sheet, runs = self._sheet, self._runs(units)
        in_runs = runs.ravel().tolist()
        places = {unit: place for place, unit in enumerate(dict.fromkeys(in_runs))}
        measured, at = self._measured(list(places)), np.array([*map(places.get, in_runs)]).reshape(runs.shape)
        # A pair is kept by its later unit.
        pairs = np.concatenate((measured[at[:, 0]], measured[at[:, 1:], _STEPS]), axis=1)
        others: Indices = np.concatenate((self._earlier[units], runs[:, 1:]), axis=1)
        neighbours = np.concatenate((sheet.traits[others], pairs), axis=2).reshape(len(units), -1)
        outlines = sheet.outlines[units]
        outlines -= outlines[:, :1]
        outlines /= diagonals(sheet.boxes[units])[:, None]
        own = sheet.traits[units], outlines.view(np.float64)
        return np.concatenate((*own, neighbours), axis=1, dtype=np.float32)

    def counts(self, units: Indices) -> tuple[Indices, Indices]:
        """How many neighbours each unit has, and how many of them and itself are closed outlines."""
        seen: Indices = np.concatenate((self._earlier[units], self._runs(units)), axis=1)
        is_there = seen != NO_UNIT
        return is_there.sum(axis=1) - 1, (are_outlines(self._sheet.traits[seen]) & is_there).sum(axis=1)

    def _runs(self, units: Indices) -> Indices:
        """Each unit and its later neighbours, with NO_UNIT for each that is lacking."""
        steps: list[NDArray[np.integer]] = [units]
        for _ in range(AFTER):
            steps.append(self._sheet.following.take(steps[-1]))
        return np.array(steps).T

    def _measured(self, units: list[int]) -> Floats:
        """(units, EARLIER, PLACE_VALUES). Pauses are left out, since synthetic ones teach nothing true."""
        known = self._pairs
        if new := [unit for unit in units if unit not in known]:
            pairs = self._sheet.measure_pairs(new, self._earlier[new])[:, :, :PLACE_VALUES]
            known.update(zip(new, pairs, strict=True))
        self._pairs = {unit: known[unit] for unit in units}
        return np.array(list(self._pairs.values()))
