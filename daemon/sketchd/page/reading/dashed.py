"""Dashed lines. They have any number of strokes, too many to propose, so a rule finds them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from sketchd.features.arrays import Points
from sketchd.features.boxes import diagonals
from sketchd.features.context import IS_WRITING, Context
from sketchd.page.geometry.dashes import LEAST_DASHES, MOST_DASHES, count_dashes
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.candidate import Candidate, Members
from sketchd.page.reading.lattice import Lattice

DASHED_LABEL = "line"

_WRITING_WEIGHT = 0.75  # so that it takes eight dashes in the plainest handwriting


class DashedLines:
    def __init__(self, context: Context, wanted: Filter) -> None:
        self._context, self._sheet, self._wanted = context, context.sheet, wanted
        self._ending: dict[int, Members] = {}  # the last answers, which the next stroke needs again

    def forget(self) -> None:
        self._ending = {}

    def find(self, ends: Sequence[int], lattice: Lattice) -> Iterator[Candidate]:
        """The longest that ends at each of these units."""
        known, wanted = self._ending, self._wanted
        self._ending = {last: known[last] if last in known else self._dashes(last) for last in ends}
        for units in filter(None, self._ending.values()):
            size = diagonals(self._sheet.boxes[list(units)].max(axis=0))
            confidence = dashed_confidence(len(units), self._context.writing[list(units), IS_WRITING].mean())
            if (
                wanted.allows(DASHED_LABEL)
                and confidence > max(wanted.min_confidence, 0.5)
                and size >= wanted.min_size
            ):
                # It must gain more than its dashes do as lines of their own.
                gain = lattice.best_gain(units) + len(units)
                yield Candidate(units, gain, DASHED_LABEL, (DASHED_LABEL,), np.array([confidence]))

    def _dashes(self, last: int) -> Members:
        count = 0
        for most in LEAST_DASHES, MOST_DASHES:  # the last few units rule out nearly all ink
            run = self._sheet.around(last, most - 1)
            if not (count := dashes_ending(self._sheet.outlines[run])):
                return ()
        return tuple(run[-count:])


def dashes_ending(paths: Points) -> int:
    """How many of the last of these resampled strokes form one dashed line, or 0."""
    return count_dashes(paths[:, 0], paths[:, -1], np.abs(paths[:, 1:] - paths[:, :-1]).sum(axis=1))


def dashed_confidence(dashes: int, writing_log_odds: float = 0) -> float:
    """Each dash after the second adds 1 to the log odds. In writing, a few dashes are an ellipsis."""
    return 1 / (1 + math.exp(_WRITING_WEIGHT * max(writing_log_odds, 0) + 2 - dashes))
