"""Measurements and scores of the newest ink, which the next stroke needs again."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from sketchd.features.arrays import Floats, slices
from sketchd.features.groups import Groups
from sketchd.features.pieces import Piece, UnitKind, measure
from sketchd.features.units import Units
from sketchd.page.reading.candidate import Members
from sketchd.page.slicing import BetweenSlices, carry_on, in_slices

_REMEMBERED_UNITS = 160
_REMEMBERED_GROUPS = 256
_BATCH_GROUPS = 48  # a stroke seldom has more, and so many of the longest make one slice


class Measurements:
    """A unit that has been forgotten is measured again."""

    def __init__(
        self, pieces: Mapping[int, Piece], kind: UnitKind, between_slices: BetweenSlices = carry_on
    ) -> None:
        self._pieces, self._kind, self._between_slices = pieces, kind, between_slices
        self._rows: dict[int, Floats] = {}

    def remember(self, units: Sequence[int], measured: Units) -> None:
        self._rows.update(zip(units, measured.rows, strict=True))

    def forget(self, units: Iterable[int]) -> None:
        for unit in units:
            self._rows.pop(unit, None)

    def pieces(self, units: Members) -> list[Piece]:
        return [self._pieces[unit] for unit in units]

    def _measured(self, units: Sequence[int]) -> Units:
        if new := [unit for unit in units if unit not in self._rows]:
            self.remember(new, measure([self._pieces[unit] for unit in new], self._kind))
        measured = Units(np.array([self._rows[unit] for unit in units]))
        _drop_oldest(self._rows, _REMEMBERED_UNITS)
        return measured

    def in_batches(self, groups: Sequence[Members]) -> Iterator[Groups]:
        batches = in_slices(slices(len(groups), _BATCH_GROUPS), self._between_slices)
        return (self.groups(groups[batch]) for batch in batches)

    def groups(self, groups: Sequence[Members]) -> Groups:
        members = list(chain.from_iterable(groups))
        place = {unit: index for index, unit in enumerate(dict.fromkeys(members))}
        indices = np.array([place[unit] for unit in members])
        return Groups(self._measured(list(place)), indices, np.array([len(units) for units in groups]))


class Scores:
    """Keeps the rows of the groups that were scored last."""

    def __init__(self, measurements: Measurements, score: Callable[[Groups], Floats]) -> None:
        self._measurements, self._score = measurements, score
        self._rows: dict[Members, Floats] = {}

    def of(self, groups: Sequence[Members]) -> Floats:
        if new := [units for units in groups if units not in self._rows]:
            scored = chain.from_iterable(map(self._score, self._measurements.in_batches(new)))
            self._rows.update(zip(new, scored, strict=True))
        rows = np.array([self._rows[units] for units in groups])
        _drop_oldest(self._rows, _REMEMBERED_GROUPS)
        return rows

    def clear(self) -> None:
        self._rows = {}


def _drop_oldest(rows: dict[Any, Floats], most: int) -> None:
    while len(rows) > most:
        del rows[next(iter(rows))]
