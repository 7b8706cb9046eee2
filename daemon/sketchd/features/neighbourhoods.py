"""What the writing network sees of a unit: its own form, and how it lies to twenty neighbours.

A circle is a letter or a shape only by the ink around it. So the neighbours reach further than a unit's
partners do: they are the units drawn just before and just after it, and the nearest earlier ones.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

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
# A pair is kept by its later unit. For each neighbour: which unit of the run that is, and the pair's place.
_KEEPERS = np.array([0] * EARLIER + [*range(1, AFTER + 1)])
_PLACES = np.array([*range(EARLIER), *range(AFTER)])


class Surroundings(NamedTuple):
    rows: Floats  # a unit's own values, each earlier neighbour's and each later one's, or zeros for none
    neighbours: Indices  # how many it has
    outlines: Indices  # how many of them and itself are closed outlines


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

    def see(self, units: Indices) -> Surroundings:
        sheet, runs = self._sheet, self._runs(units)
        seen: Indices = np.concatenate((self._earlier.take(units, axis=0), runs[:, 1:], runs[:, :1]), axis=1)
        traits = sheet.traits.take(seen, axis=0).astype(np.float32)  # the unit's own come last
        neighbours = np.concatenate((traits[:, :-1], self._pairs_of(runs)), axis=2)
        outlines = sheet.outlines.take(units, axis=0)
        outlines = (outlines - outlines[:, :1]) / diagonals(sheet.boxes.take(units, axis=0))[:, None]
        values = traits[:, -1], outlines.view(np.float64), neighbours.reshape(len(units), -1)
        rows = np.concatenate(values, axis=1, dtype=np.float32)
        return Surroundings(rows, (seen != NO_UNIT).sum(axis=1) - 1, are_outlines(traits).sum(axis=1))

    def _runs(self, units: Indices) -> Indices:
        """Each unit and its later neighbours, with NO_UNIT for each that is lacking."""
        steps: list[NDArray[np.integer]] = [units]
        for _ in range(AFTER):
            steps.append(self._sheet.following.take(steps[-1]))
        return np.array(steps).T

    def _pairs_of(self, runs: Indices) -> Floats:
        """(runs, EARLIER + AFTER, PLACE_VALUES). Pauses are left out: synthetic ones teach nothing true."""
        known, in_runs = self._pairs, runs.ravel().tolist()
        starts = {unit: EARLIER * place for place, unit in enumerate(dict.fromkeys(in_runs))}
        if new := [unit for unit in starts if unit not in known]:
            pairs = self._sheet.measure_pairs(new, self._earlier.take(new, axis=0))
            known.update(zip(new, pairs[:, :, :PLACE_VALUES].astype(np.float32), strict=True))
        self._pairs = {unit: known[unit] for unit in starts}
        at = np.array([*map(starts.get, in_runs)]).reshape(runs.shape).take(_KEEPERS, axis=1) + _PLACES
        measured: Floats = np.concatenate(list(self._pairs.values())).take(at, axis=0)
        return measured
