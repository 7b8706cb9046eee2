"""The units on a page, in the order of drawing, and what each has around it.

A unit is a slot in a set of tables. It has a fixed number of partners among the units before it: the last
few drawn, then the nearest of the rest. So its cost does not depend on the size of the page. The tables
move as they grow: keep no view of one across `add`.
"""

from collections.abc import Collection, Sequence
from heapq import heappop, heappush

import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices
from sketchd.features.box_index import BLOCK, BoxIndex
from sketchd.features.boxes import diagonals
from sketchd.features.pairs import OUTLINE_POINTS, PAIR_VALUES, pairs
from sketchd.features.traits import TRAITS, traits
from sketchd.features.units import Units

NO_UNIT = 0  # a slot that is never filled, and reads as zeros
RECENT, NEARBY = 3, 4
PARTNERS = RECENT + NEARBY

_SIZED_BY = 24  # units: the page's unit of size follows the ink
_REACH = 0.25  # of the size of large ink
_MOST_COMPARED = 40


class Sheet:
    def __init__(self) -> None:
        self.last = NO_UNIT
        self._first_rank = 1
        self._unused = 1  # and all slots after it
        self._freed: list[int] = []
        self._index = BoxIndex()
        self.rank = np.zeros(BLOCK, np.int64)  # rises in the order of drawing
        self.after = np.zeros(BLOCK, np.int32)
        self.partners = np.zeros((BLOCK, PARTNERS), np.int32)
        self.outlines = np.zeros((BLOCK, OUTLINE_POINTS), np.complex128)
        self.boxes = np.zeros((BLOCK, 4))
        self.times_ms = np.full((BLOCK, 2), np.nan)  # pen down and pen up
        self.scale = np.zeros(BLOCK)  # the size of large ink, when the unit was drawn
        self.traits = np.zeros((BLOCK, TRAITS), np.float16)
        self.pairs = np.zeros((BLOCK, PARTNERS, PAIR_VALUES), np.float16)
        # A model fills these in.
        self.links = np.zeros((BLOCK, PARTNERS, 2), np.float32)  # P(same symbol), P(same handwriting)
        self.roles = np.zeros((BLOCK, 0), np.float32)  # P(no label), then P(each label)

    def __len__(self) -> int:
        return self._unused - 1 - len(self._freed)

    def add(self, units: Units, times_ms: Floats) -> list[int]:
        slots, sizes = [], []
        self._make_room(len(times_ms))
        for outline, box, times in zip(units.paths[:, ::2], units.boxes, times_ms, strict=True):
            slots.append(slot := self._append())
            self.outlines[slot], self.boxes[slot], self.times_ms[slot] = outline, box, times
            sizes.append(self._recent_sizes(slot))
            self.scale[slot] = sizes[-1][1]
            self._find_partners(slot)
            self._index.put(slot, box, self.rank.item(slot))
        self.traits[slots] = traits(units, *np.array(sizes).T)
        self._measure_pairs(slots)
        return slots

    def turn(self) -> None:
        """Begin another page in the same tables. Its units will not see the earlier ones."""
        self.last, self._first_rank = NO_UNIT, int(self.rank.max()) + 1

    def remove(self, slots: Collection[int]) -> list[int]:
        """Returns the units whose surroundings have changed, in order."""
        changed = set(np.isin(self.partners, list(slots)).nonzero()[0].tolist())
        for slot in slots:
            before, after = self.partners.item(slot, 0), self.after.item(slot)
            self.after[before], self.partners[after, 0] = after, before
            self.after[NO_UNIT] = self.partners[NO_UNIT] = self.partners[slot] = self.rank[slot] = 0
            self.last = before if slot == self.last else self.last
            self._index.remove(slot)
            heappush(self._freed, slot)
            changed.add(before)
        remaining = self.in_order(changed.difference(slots, [NO_UNIT]))
        for slot in remaining:
            self._find_partners(slot)
        self._measure_pairs(remaining)
        return remaining

    def in_order(self, slots: Collection[int]) -> list[int]:
        return sorted(slots, key=self.rank.item)

    def around(self, slot: int, before: int, after: int = 0) -> list[int]:
        """The unit with up to so many on either side, in order."""
        run = [slot]
        while len(run) <= before and (earlier := self.partners.item(run[-1], 0)):
            run.append(earlier)
        run.reverse()
        while after and (later := self.after.item(run[-1])):
            run.append(later)
            after -= 1
        return run

    def is_run(self, slots: tuple[int, ...]) -> bool:
        """Whether nothing else was drawn between them."""
        return tuple(self.around(slots[-1], len(slots) - 1)) == slots

    def _make_room(self, count: int) -> None:
        if (needed := self._unused + count - len(self._freed)) > len(self.rank):
            for table in vars(self).values():
                if isinstance(table, np.ndarray):  # in place, as a copy would leave a hole in the heap
                    table.resize((needed + needed // 8 + BLOCK, *table.shape[1:]), refcheck=False)

    def _append(self) -> int:
        slot = heappop(self._freed) if self._freed else self._unused
        self._unused = max(self._unused, slot + 1)
        self.rank[slot] = self.rank[self.last] + 1 if self.last else self._first_rank
        self.after[self.last], self.partners[slot, 0] = slot, self.last
        self.after[NO_UNIT] = self.after[slot] = NO_UNIT
        self.last = slot
        return slot

    def _recent_sizes(self, slot: int) -> tuple[float, float, float]:
        sizes = sorted(diagonals(self.boxes[self.around(slot, _SIZED_BY - 1)]).tolist())
        large = max(sizes[len(sizes) * 7 // 8], 0.05 * sizes[-1], TINY)
        return sizes[len(sizes) // 2], large, len(sizes) / _SIZED_BY

    def _find_partners(self, slot: int) -> None:
        recent = self.around(slot, RECENT)[-2::-1]
        partners = self.partners[slot]
        partners[:] = recent + [NO_UNIT] * (PARTNERS - len(recent))
        if len(recent) < RECENT:
            return
        earlier = range(self._first_rank, self.rank.item(recent[-1]))
        found = self._index.newest(self.boxes[slot] + _REACH * self.scale[slot], earlier, _MOST_COMPARED)
        if len(found):
            gaps = np.abs(self.outlines[found, :, None] - self.outlines[slot, ::2]).min(axis=(1, 2))
            nearest = found[gaps.argsort(stable=True)[:NEARBY]]
            partners[RECENT : RECENT + len(nearest)] = nearest

    def _measure_pairs(self, slots: Sequence[int]) -> None:
        units = np.array(slots, np.intp)
        self.pairs[units] = 0
        row, place = self.partners[units].nonzero()
        if len(row):
            newer = units[row]
            both: Indices = np.array((newer, self.partners[newer, place]))
            self.pairs[newer, place] = pairs(self.outlines[both], self.boxes[both], self.times_ms[both])
