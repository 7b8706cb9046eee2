"""The units on a page, in the order of drawing, and how each lies to the ink before it.

A unit is known by its row in the sheet's tables. It has a fixed number of partners among the earlier units:
the last few drawn, then the nearest of the rest. So its cost does not depend on the size of the page.
Only the sheet writes to its tables. They move as they grow, so keep no view of one across `add`.
"""

from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sketchd.features.arrays import TINY, Floats, grow
from sketchd.features.box_index import BLOCK, BoxIndex
from sketchd.features.boxes import diagonals
from sketchd.features.pairs import OUTLINE_POINTS, PAIR_VALUES, pairs
from sketchd.features.traits import TRAITS, traits
from sketchd.features.units import Units

NO_UNIT = 0  # a row that is never filled, and reads as zeros
RECENT, NEARBY = 3, 4
PARTNERS = RECENT + NEARBY

SIZED_BY = 24  # units: the page's scale follows the recent ink
_REACH = 0.25  # of the scale: how far to look for nearby partners
_MOST_COMPARED = 40


class Sheet:
    def __init__(self) -> None:
        self.last = NO_UNIT
        self._first_position = 1
        self._unused = 1  # this row and all after it
        self._freed: list[int] = []
        self._index = BoxIndex()
        self.positions = np.zeros(BLOCK, np.int64)  # they rise in the order of drawing
        self.following = np.zeros(BLOCK, np.int32)  # the unit drawn next
        self.partners = np.zeros((BLOCK, PARTNERS), np.int32)
        self.outlines = np.zeros((BLOCK, OUTLINE_POINTS), np.complex128)
        self.boxes = np.zeros((BLOCK, 4))
        self.times_ms = np.full((BLOCK, 2), np.nan)  # pen down and pen up
        self.scales = np.zeros(BLOCK)  # the size of the larger recent ink, when the unit was drawn
        self.traits = np.zeros((BLOCK, TRAITS), np.float16)
        self._pairs = np.zeros((BLOCK, PARTNERS, PAIR_VALUES), np.float16)
        self._unpaired: list[int] = []  # units whose rows of `_pairs` are yet to be measured

    @classmethod
    def joined(cls, sheets: Sequence["Sheet"]) -> Self:
        """The units of sheets from which none was removed, numbered on from 1. It is for reading only."""
        whole = cls()
        whole._grow(sum(map(len, sheets)))
        for sheet in sheets:
            sheet._pair_up()
            rows = slice(whole._unused, whole._unused + len(sheet))
            for table, part in zip(whole._tables(), sheet._tables(), strict=True):
                table[rows] = part[1 : 1 + len(sheet)]
            for numbers in whole.positions[rows], whole.following[rows], whole.partners[rows]:
                numbers[numbers != NO_UNIT] += len(whole)
            whole._unused = rows.stop
        return whole

    def __len__(self) -> int:
        return self._unused - 1 - len(self._freed)

    @property
    def capacity(self) -> int:
        """The number of rows in each table."""
        return len(self.positions)

    @property
    def pairs(self) -> Floats:
        """(units, PARTNERS, PAIR_VALUES): how each unit lies to each of its partners."""
        self._pair_up()
        return self._pairs

    @property
    def preceding(self) -> NDArray[np.int32]:
        """For each unit, the one drawn before it, which is its first partner."""
        return self.partners[:, 0]

    def before(self, unit: int) -> int:
        return self.partners.item(unit, 0)

    def after(self, unit: int) -> int:
        return self.following.item(unit)

    def position(self, unit: int) -> int:
        return self.positions.item(unit)

    def in_order(self, units: Collection[int]) -> list[int]:
        return sorted(units, key=self.positions.item)

    def around(self, unit: int, before: int, after: int = 0) -> list[int]:
        """The unit with up to so many on either side, in order."""
        run, earlier, later, partner = [unit], unit, unit, self.partners.item
        while before > 0 and (earlier := partner(earlier, 0)):
            run.append(earlier)
            before -= 1
        run.reverse()
        while after and (later := self.following.item(later)):
            run.append(later)
            after -= 1
        return run

    def is_run(self, units: tuple[int, ...]) -> bool:
        """Whether nothing else was drawn between them."""
        return tuple(self.around(units[-1], len(units) - 1)) == units

    def earlier(self, unit: int, recent: int, nearby: int, reach: float) -> list[int]:
        """The units just before this one, newest first, and then the nearest of the rest.

        Those must come within `reach` times the page's scale. NO_UNIT stands for each that is lacking.
        """
        units = self.around(unit, recent)[-2::-1]
        if len(units) == recent:
            margin = reach * self.scales.item(unit)
            box = [edge + margin for edge in self.boxes[unit].tolist()]
            older = range(self._first_position, self.position(units[-1]))
            if len(found := self._index.newest(box, older, _MOST_COMPARED)) > 1:
                offsets = self.outlines.take(found, axis=0)[:, None] - self.outlines[unit, ::2, None]
                gaps = dict(zip(found, np.abs(offsets).min(axis=(1, 2)).tolist(), strict=True))
                found.sort(key=gaps.__getitem__)
            units += found[:nearby]
        return units + [NO_UNIT] * (recent + nearby - len(units))

    def measure_pairs(self, units: Sequence[int], earlier: NDArray[np.int32]) -> Floats:
        """(units, earlier, PAIR_VALUES): how each unit lies to each in its row of `earlier`.

        The newest units' partners are measured in the same pass, since most of them are in those rows too.
        """
        unpaired, self._unpaired = self._unpaired, []
        others = earlier.tolist() + self.partners.take(unpaired, axis=0).tolist()
        rows: dict[tuple[int, int], int] = {}  # of `values`, whose first row is the zeros for no pair
        wanted = [
            rows.setdefault((unit, other), len(rows) + 1) if other else 0
            for unit, its_others in zip((*units, *unpaired), others, strict=True)
            for other in its_others
        ]
        values = np.zeros((1 + len(rows), PAIR_VALUES), np.float16)
        if rows:
            both = np.array(list(zip(*rows, strict=True)))
            outlines, boxes = self.outlines.take(both, axis=0), self.boxes.take(both, axis=0)
            values[1:] = pairs(outlines, boxes, self.times_ms.take(both, axis=0))
        values = values.take(wanted, axis=0)
        self._pairs[unpaired] = values[earlier.size :].reshape(-1, PARTNERS, PAIR_VALUES)
        return values[: earlier.size].reshape(*earlier.shape, PAIR_VALUES)

    def add(self, measured: Units, times_ms: Floats, following: int = NO_UNIT) -> list[int]:
        """Put a run of units before `following`, or else last. Then `find_partners` for those after it."""
        units, sizes = [], []
        self._pair_up()
        self._grow(len(times_ms))
        if following:
            self._index.make_room(position := self.position(following), len(times_ms))
            self.positions[self.positions >= position] += len(times_ms)
        for outline, box, times in zip(measured.paths[:, ::2], measured.boxes, times_ms, strict=True):
            units.append(unit := self._link_before(following))
            self.outlines[unit], self.boxes[unit], self.times_ms[unit] = outline, box, times
            sizes.append(self._recent_sizes(unit))
            self.scales[unit] = sizes[-1][1]
            self.partners[unit] = self.earlier(unit, RECENT, NEARBY, _REACH)
            self._index.put(unit, box.tolist(), self.position(unit))
        self.traits[units] = traits(measured, *np.array(sizes).T)
        self._unpaired += units
        return units

    def find_partners(self, units: list[int]) -> None:
        """For units before which ink has come or gone."""
        for unit in units:
            self.partners[unit] = self.earlier(unit, RECENT, NEARBY, _REACH)
        self._unpaired += units

    def new_page(self) -> None:
        """Begin another page in the same tables. Its units will not see the earlier ones."""
        self.last, self._first_position = NO_UNIT, int(self.positions.max()) + 1

    def remove(self, units: Collection[int]) -> list[int]:
        """Returns the units whose partners or next unit have changed, in order."""
        changed = set(np.isin(self.partners, list(units)).nonzero()[0].tolist())
        for unit in units:
            before, after = self.before(unit), self.after(unit)
            self.following[before], self.preceding[after] = after, before
            self.following[NO_UNIT] = self.partners[NO_UNIT] = self.partners[unit] = self.positions[unit] = 0
            self.last = before if unit == self.last else self.last
            self._index.remove(unit)
            heappush(self._freed, unit)
            changed.add(before)
        remaining = self.in_order(changed.difference(units, [NO_UNIT]))
        self.find_partners(remaining)
        return remaining

    def _tables(self) -> tuple[NDArray[Any], ...]:
        numbers = self.positions, self.following, self.partners
        return *numbers, self.outlines, self.boxes, self.times_ms, self.scales, self.traits, self._pairs

    def _pair_up(self) -> None:
        if self._unpaired:
            self.measure_pairs([], self.partners[:0])

    def _grow(self, count: int) -> None:
        if (needed := self._unused + count - len(self._freed)) > self.capacity:
            grow(self._tables(), needed + needed // 8 + BLOCK)

    def _link_before(self, following: int) -> int:
        unit = heappop(self._freed) if self._freed else self._unused
        self._unused = max(self._unused, unit + 1)
        preceding = self.before(following) if following else self.last
        self.positions[unit] = self.position(preceding) + 1 if preceding else self._first_position
        self.following[preceding] = self.preceding[following] = unit
        self.preceding[unit], self.following[unit] = preceding, following
        self.following[NO_UNIT] = self.preceding[NO_UNIT] = NO_UNIT
        self.last = self.last if following else unit
        return unit

    def _recent_sizes(self, unit: int) -> tuple[float, float, float]:
        """The usual size of the recent ink, that of its larger units, and how much there is, up to 1."""
        sizes = sorted(diagonals(self.boxes.take(self.around(unit, SIZED_BY - 1), axis=0)).tolist())
        large = max(sizes[len(sizes) * 7 // 8], 0.05 * sizes[-1], TINY)
        return sizes[len(sizes) // 2], large, len(sizes) / SIZED_BY
