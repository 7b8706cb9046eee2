"""Score the runs of units that could be symbols, and keep those worth reading as one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices
from sketchd.features.groups import Groups
from sketchd.features.layout import AFTER, BEFORE, neighbours_of
from sketchd.features.pieces import Piece, measure
from sketchd.features.units import Units
from sketchd.model.scoring import Model

# With its best label ruled out, a group takes another only if that is nearly as good.
_PLAUSIBLE_SHARE = 0.05


@dataclass(slots=True, eq=False)
class Unit:
    piece: Piece
    candidates: list["Candidate"] = field(default_factory=list)  # those that end here


class Candidate(NamedTuple):
    units: tuple[Unit, ...]
    size: int
    log_gain: float
    label: str
    labels: tuple[str, ...]
    confidence: Floats  # for each of `labels`


class CandidateScorer:
    """Remembers the units and shapes of its last call, which the next stroke needs, and no older ones."""

    def __init__(
        self, model: Model, min_size: float, labels: Collection[str] | None, min_confidence: float
    ) -> None:
        self.model = model
        self._min_size = min_size
        self._min_confidence = min_confidence
        self._ruled_out = [
            i for i, label in enumerate(model.labels) if labels is not None and label not in labels
        ]
        self._rows: dict[Unit, Floats] = {}
        self._shapes: dict[tuple[Unit, ...], Floats] = {}

    def rescore(self, order: Sequence[Unit], first_end: int, last_end: int) -> None:
        """Replace the candidates of the units order[first_end : last_end + 1]."""
        most = self.model.manifest.max_units
        offset = max(first_end + 1 - most - BEFORE, 0)
        window = tuple(order[offset : last_end + 1 + AFTER])
        runs, starts, sizes, neighbours = _runs(first_end - offset, last_end - offset, len(window), most)
        members = [window[run] for run in runs]
        groups = Groups.of_runs(self._measured(window), starts, sizes)

        if new := [index for index, units in enumerate(members) if units not in self._shapes]:
            scored = self.model.shapes(Groups.of_runs(groups.units, starts[new], sizes[new]))
            self._shapes.update(zip([members[index] for index in new], scored, strict=True))
        self._shapes = {units: self._shapes[units] for units in members}
        log_gain, confidence = self.model.judge(groups, np.array(list(self._shapes.values())), neighbours)

        least = np.maximum(_PLAUSIBLE_SHARE * confidence.max(axis=1), self._min_confidence)
        if self._ruled_out:
            confidence[:, self._ruled_out] = -1
        best = np.arange(len(groups)), confidence.argmax(axis=1)
        gain = log_gain[best]
        worthwhile = (gain > 0) & (confidence[best] >= least) & (groups.diagonal >= self._min_size)

        for unit in order[first_end : last_end + 1]:
            unit.candidates = []
        labels = self.model.labels
        for index in worthwhile.nonzero()[0].tolist():
            units, label = members[index], labels[best[1][index]]
            candidate = Candidate(
                units, len(units), float(gain[index]), label, labels, confidence[index].copy()
            )
            units[-1].candidates.append(candidate)

    def _measured(self, window: tuple[Unit, ...]) -> Units:
        if new := [unit for unit in window if unit not in self._rows]:
            measured = measure([unit.piece for unit in new], self.model.manifest.recipe.units)
            self._rows.update(zip(new, measured.rows, strict=True))
        self._rows = {unit: self._rows[unit] for unit in window}
        return Units(np.array(list(self._rows.values())))


@lru_cache(maxsize=64)  # once a page is under way, each new stroke asks for the same ones
def _runs(
    first_end: int, last_end: int, count: int, most: int
) -> tuple[list[slice], Indices, Indices, Indices]:
    """The runs of up to `most` of `count` units that end in a range: slices, starts, sizes, neighbours."""
    runs = [
        slice(start, end)
        for end in range(first_end + 1, last_end + 2)
        for start in range(max(end - most, 0), end)
    ]
    starts, ends = np.array([(run.start, run.stop) for run in runs]).T
    return runs, starts, ends - starts, neighbours_of(starts, ends, 0, count)
