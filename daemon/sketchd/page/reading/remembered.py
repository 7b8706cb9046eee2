"""Measurements and scores of the newest ink, which the next stroke needs again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.groups import Groups
from sketchd.features.pieces import Piece, UnitKind, measure
from sketchd.features.units import Units

_REMEMBERED_UNITS = 160

Members = tuple[int, ...]


class Measurements:
    """A unit that has been forgotten is measured again."""

    def __init__(self, pieces: Mapping[int, Piece], kind: UnitKind) -> None:
        self._pieces, self._kind = pieces, kind
        self._rows: dict[int, Floats] = {}

    def remember(self, slots: Sequence[int], units: Units) -> None:
        self._rows.update(zip(slots, units.rows, strict=True))

    def forget(self, slots: Iterable[int]) -> None:
        for slot in slots:
            self._rows.pop(slot, None)

    def units(self, slots: Sequence[int]) -> Units:
        if new := [slot for slot in slots if slot not in self._rows]:
            self.remember(new, measure([self._pieces[slot] for slot in new], self._kind))
        units = Units(np.array([self._rows[slot] for slot in slots]))
        while len(self._rows) > _REMEMBERED_UNITS:
            del self._rows[next(iter(self._rows))]
        return units

    def groups(self, groups: Sequence[Members]) -> Groups:
        members = list(chain.from_iterable(groups))
        place = {slot: index for index, slot in enumerate(dict.fromkeys(members))}
        indices = np.array([place[slot] for slot in members])
        return Groups(self.units(list(place)), indices, np.array([len(units) for units in groups]))


class Scores:
    """Keeps the rows of the groups that it was last asked for."""

    def __init__(self, measurements: Measurements, score: Callable[[Groups], Floats]) -> None:
        self._measurements, self._score = measurements, score
        self._rows: dict[Members, Floats] = {}

    def of(self, groups: Sequence[Members]) -> Floats:
        if new := [units for units in groups if units not in self._rows]:
            self._rows.update(zip(new, self._score(self._measurements.groups(new)), strict=True))
        self._rows = {units: self._rows[units] for units in groups}
        return np.array([self._rows[units] for units in groups])

    def clear(self) -> None:
        self._rows = {}
