"""What the writing network sees of a unit: its own form, and how it lies to twenty neighbours.

A circle is a letter or a shape only by the ink around it. So the neighbours reach further than a unit's
partners do: they are the units drawn just before and just after it, and the nearest earlier ones.
"""

from collections.abc import Collection

import numpy as np

from sketchd.features.arrays import Floats, Indices, grow
from sketchd.features.boxes import diagonals
from sketchd.features.pairs import OUTLINE_POINTS, PLACE_VALUES
from sketchd.features.sheet import NO_UNIT, Sheet
from sketchd.features.traits import TRAITS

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
        self._pairs = np.zeros((0, EARLIER, PLACE_VALUES), np.float16)

    def find(self, units: list[int]) -> None:
        """For units that are new, or have lost a neighbour."""
        sheet = self._sheet
        if len(self._earlier) < sheet.capacity:
            grow((self._earlier, self._pairs), sheet.capacity)
        for unit in units:
            self._earlier[unit] = sheet.earlier(unit, BEFORE, NEARBY, _REACH)
        # Pauses are left out, since synthetic ink cannot teach what real ones mean.
        self._pairs[units] = sheet.measure_pairs(units, self._earlier[units])[:, :, :PLACE_VALUES]

    def remove(self, units: Collection[int]) -> set[int]:
        """Returns the remaining units that had one of these as an earlier neighbour."""
        self._earlier[list(units)] = NO_UNIT
        return set(np.isin(self._earlier, list(units)).nonzero()[0].tolist())

    def rows(self, units: Indices) -> Floats:
        """The unit's own values, then each earlier neighbour's, then each later one's, or zeros for none."""
        sheet, later, step = self._sheet, np.empty((len(units), AFTER), np.intp), units
        for column in later.T:
            column[:] = sheet.following[step]
            step = column
        others = np.concatenate((self._earlier[units], later), axis=1)
        pairs = np.concatenate((self._pairs[units], self._pairs[later, _STEPS]), axis=1)
        neighbours = np.concatenate((sheet.traits[others], pairs), axis=2).reshape(len(units), -1)
        outlines = sheet.outlines[units]
        outlines -= outlines[:, :1]
        outlines /= diagonals(sheet.boxes[units])[:, None]
        own = sheet.traits[units], outlines.view(np.float64)
        return np.concatenate((*own, neighbours), axis=1, dtype=np.float32)
