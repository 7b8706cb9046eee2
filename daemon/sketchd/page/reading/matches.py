"""Find the ink that is like a taught example.

A line is like a taught swipe even when it is the side of a box, and two neighbours may add up to an icon.
So on a page the context network weighs each group that is like an example, and may lower its likeness.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from math import sqrt
from operator import is_
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices, squashed
from sketchd.features.context import Context
from sketchd.features.groups import Groups
from sketchd.features.pieces import Piece
from sketchd.features.sheet import NO_UNIT
from sketchd.model.likeness import network
from sketchd.model.scoring import Model
from sketchd.model.taught import Taught
from sketchd.page.reading.acceptance import Filter, accept
from sketchd.page.reading.caches import Measurements, Scores
from sketchd.page.reading.candidate import Candidate, Members
from sketchd.page.reading.lattice import Lattice
from sketchd.page.reading.match_context import context_rows

_MOST_UNITS = 48  # in a group that is compared, to bound the cost of a stroke


class Alike(NamedTuple):
    """Groups that would be matches if they were drawn alone."""

    groups: list[Members]
    diagonals: Floats
    likeness: Floats  # (groups, taught labels)
    rows: Floats  # the inputs of the context network


class _Compared(NamedTuple):
    """The runs that end at one unit, as they were when they were last compared."""

    pieces: list[Piece]  # of the longest. Unlike a unit's number, a piece is never used again for other ink
    alike_sizes: list[int]


class Matches:
    def __init__(self, model: Model, context: Context, measurements: Measurements) -> None:
        self._model, self._context, self._sheet = model, context, context.sheet
        self._measurements = measurements
        self._compared: dict[int, _Compared] = {}  # by the last unit
        self._sizes = sorted(size for size in model.taught.sizes if size <= _MOST_UNITS)
        self.longest = max(self._sizes, default=0)
        self.scores = Scores(measurements, partial(_score, model.taught))

    def find(
        self,
        ends: Iterable[int],
        judged: Mapping[Members, Floats],
        wanted: Filter,
        lattice: Lattice,
        withheld: Container[int],
    ) -> Iterator[Candidate]:
        """The matches that end at these units. `judged` has the model's own confidence in some groups."""
        if not (alike := self.alike(ends, judged, lattice, withheld)):
            return
        model, (groups, diagonals, likeness, rows) = self._model, alike
        is_alone = np.array([len(units) == len(self._sheet) for units in groups])
        by_shape, in_context = likeness.max(axis=1), network("context")(rows)[:, 0]
        doubt = np.where(is_alone, 0, np.maximum(by_shape - in_context, 0))
        unjudged = np.zeros(len(model.labels))
        rivals = np.array([judged.get(units, unjudged) for units in groups])
        judgement = model.judge_matches(likeness - doubt[:, None], rivals, for_gestures=wanted.for_gestures)
        for row, label, _, confidence in accept(judgement, model.answers, diagonals, wanted):
            # A match of all the ink wins outright, as that of an isolated drawing does. Any other displaces
            # the model's reading, and gains more for more units, so that a whole outweighs a taught part.
            units, evidence = groups[row], by_shape.item(row) + in_context.item(row)
            gain = np.inf if is_alone[row] else lattice.best_gain(units) + evidence * sqrt(len(units))
            yield Candidate(units, gain, label, model.answers, confidence, "example")

    def alike(
        self,
        ends: Iterable[int],
        proposed: Iterable[Members],
        lattice: Lattice,
        withheld: Container[int] = (),
    ) -> Alike | None:
        """Among the runs that end at these units, and the groups that the model has proposed."""
        # The affinities were never trained on these symbols, so every run is tried.
        runs = [run for last in ends for run in self._runs_to_compare(last, withheld)]
        if not (groups := list(dict.fromkeys((*runs, *proposed)))):
            return None
        scores = self.scores.of(groups)
        if not len(kept := (scores[:, 2:].max(axis=1) > 0).nonzero()[0]):
            return None
        groups = [groups[row] for row in kept]
        for run in set(runs).intersection(groups):
            self._compared[run[-1]].alike_sizes.append(len(run))
        diagonals, ink, likeness = scores[kept, 0], scores[kept, 1], scores[kept, 2:]
        best, labels = likeness.max(axis=1), likeness.argmax(axis=1)
        sizes = np.array([len(units) for units in groups])
        counts = np.log((sizes / self._model.taught.usual_units[labels], sizes))
        own = np.column_stack((best, *counts, np.log1p(ink), self._margins(groups, labels, best)))
        return Alike(groups, diagonals, likeness, context_rows(own, groups, self._context, lattice))

    def _runs_to_compare(self, last: int, withheld: Container[int]) -> list[Members]:
        """Likeness depends only on a run's own ink, so a run that was unlike every example is left out."""
        run = self._longest_run(last, withheld)
        pieces = self._measurements.pieces(run)
        earlier = self._compared.get(last, _Compared([], []))
        same = sum(takewhile(bool, map(is_, reversed(pieces), reversed(earlier.pieces))))
        self._compared[last] = _Compared(pieces, [])
        sizes = (size for size in self._sizes if size > same or size in earlier.alike_sizes)
        return [run[-size:] for size in sizes if size <= len(run)]

    def _longest_run(self, last: int, withheld: Container[int]) -> Members:
        """It stops at withheld ink, which can be in no symbol. In a large erase most ink is withheld."""
        backwards = reversed(self._sheet.around(last, self.longest - 1))
        return tuple(takewhile(lambda unit: unit not in withheld, backwards))[::-1]

    def _margins(self, groups: Sequence[Members], labels: Indices, likeness: Floats) -> Floats:
        """(groups, 4): how much more like its label each is than with a unit less, or more, at either end.

        An icon and one stray stroke are still like the icon, but less so than the icon by itself.
        """
        variants = []
        for units in groups:
            before, after = self._sheet.before(units[0]), self._sheet.after(units[-1])
            variants += [units[1:], units[:-1], (before, *units), (*units, after)]
        theirs = np.full(len(variants), -np.inf)
        if rows := [row for row, units in enumerate(variants) if units and NO_UNIT not in units]:
            scores = self.scores.of([variants[row] for row in rows])
            theirs[rows] = scores[np.arange(len(rows)), 2 + labels.repeat(4)[rows]]
        return squashed(likeness[:, None] - theirs.reshape(-1, 4), 1)


def _score(taught: Taught, groups: Groups) -> Floats:
    """Each group's diagonal, the length of its ink in diagonals, and its likeness to each label."""
    ink = groups.total(np.abs(groups.segments.step).sum(axis=1))
    return np.column_stack((groups.diagonal, ink, taught.likeness(groups)))
