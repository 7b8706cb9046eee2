"""Find the dormant ink that reading a stroke needs. Dormant ink is on the page, but not in the reading."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.boxes import as_row, diagonals
from sketchd.features.neighbourhoods import AFTER
from sketchd.features.sheet import SIZED_BY
from sketchd.page.ink import PageInk

_NEAREST = 16  # twice as many as the writing network sees, since boxes give only a rough distance
_REACH = 2  # in sizes of the larger of two strokes


class Dormant:
    """The revisable strokes at one moment, by order and by place. Some may be awake or erased by now."""

    def __init__(self, ink: PageInk) -> None:
        self._ink = ink
        self.stroke_ids = sorted(ink.revisable)

    def context_of(self, stroke_ids: Iterable[int]) -> set[int]:
        """The strokes that were drawn just before and after any of these, or lie near one."""
        context: set[int] = set()
        for stroke_id in stroke_ids:
            place = bisect_left(self.stroke_ids, stroke_id)
            context.update(self.stroke_ids[max(place - SIZED_BY, 0) : place + 1 + AFTER])
            context.update(self._near(stroke_id))
        return context

    def _near(self, stroke_id: int) -> list[int]:
        own = np.array(as_row(*self._ink.boxes([stroke_id])))
        boxes, sizes = self._boxes
        gaps = -(boxes + own[[2, 3, 0, 1], None]).min(axis=0)
        places = (gaps <= _REACH * np.maximum(sizes, diagonals(own))).nonzero()[0]
        # A box deep inside another has a large negative gap, and is as far from its ink as one outside.
        nearest = places[np.abs(gaps[places]).argsort(stable=True)[:_NEAREST]]
        return [self.stroke_ids[place] for place in nearest.tolist()]

    @cached_property
    def _boxes(self) -> tuple[Floats, Floats]:
        """(4, strokes), and their diagonals."""
        self.stroke_ids = [stroke_id for stroke_id in self.stroke_ids if stroke_id in self._ink]
        rows = np.array(self._ink.boxes(self.stroke_ids)).reshape(-1, 4) * (-1, -1, 1, 1)
        return rows.T.copy(), diagonals(rows)
