"""Arrows that are made of parts: drawn leg by leg, head first, or with other ink in between.

The model judges a group by its look and its order of drawing, so it often prefers a line and a shorter arrow
to the whole, or takes two symbols that touch for one arrow. These rules let the outlines decide.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from sketchd.features.arrays import Points
from sketchd.features.boxes import diagonals
from sketchd.features.context import Context, Proposal
from sketchd.model.validity import Judgement
from sketchd.page.geometry.fitting import Fit
from sketchd.page.geometry.plane import turn
from sketchd.page.reading.acceptance import ARROW, Filter
from sketchd.page.reading.candidate import Candidate, Members
from sketchd.page.reading.joints import is_at_end
from sketchd.page.reading.lattice import Lattice
from sketchd.protocol import CONNECTORS

_PART_LABELS = CONNECTORS | {"triangle", "check", "cross", "polygon"}  # what a shaft or a head may be read as
_MOST_SWERVE = math.radians(60)  # between two readings of one head

# These were chosen on the training flowcharts: see benchmarks/graphs.py.
_LEAST_LOG_GAIN = -9.0  # the model's doubt may go this far
_LEAST_SHAFT_ROLE = 0.9  # the chance that the longest stroke is part of a symbol, and so is no handwriting
_LEAST_LEG_ROLE = 0.5  # likewise for a leg that is added to an arrow,
_LEAST_LEG = 0.15  # and its size as a share of the whole's; a smaller stroke may be a letter
_HEAD_SIZES = 0.02, 0.55  # likewise for a stroke that gives bare lines a head
_MOST_GAP = 0.15  # likewise between its strokes
_CONFIDENCE = 0.75  # likely, but never sure
_MARGIN = 0.5  # by which the whole outweighs its parts


class ArrowRules:
    """`fit` gives the outline of a label, if a group's ink supports it."""

    def __init__(
        self,
        context: Context,
        labels: tuple[str, ...],
        wanted: Filter,
        fit: Callable[[Members, str], Fit | None],
    ) -> None:
        self._context, self._labels, self._wanted, self._fit = context, labels, wanted, fit

    def can_hold(self, units: Members, parts: Sequence[Candidate]) -> bool:
        """Whether symbols among an arrow's units may be parts of it. A shorter arrow must share its head."""
        return all(
            self._shares_head(units, part.units) if part.label == ARROW else part.label in _PART_LABELS
            for part in parts
        )

    def completed(
        self,
        proposals: Sequence[Proposal],
        judgement: Judgement,
        lattice: Lattice,
        chosen: Mapping[int, Candidate],
    ) -> Iterator[Candidate]:
        """The groups that are plainly arrows, and that their parts or no reading at all would outweigh.

        `chosen` has the symbol that each unit is now part of. No arrow is completed with a box's side.
        """
        labels, wanted, gains = self._labels, self._wanted, judgement.log_gain
        column = labels.index(ARROW)
        is_possible = (gains.argmax(axis=1) == column) & (gains[:, column] > _LEAST_LOG_GAIN)
        for row in is_possible.nonzero()[0].tolist() if wanted.allows(ARROW) else ():
            units = proposals[row].units
            if len(units) == 1 or any(chosen[u].label not in _PART_LABELS for u in units if u in chosen):
                continue
            sureness, parts = max(judgement.confidence[row, column], _CONFIDENCE), lattice.best_reading(units)
            if sureness >= wanted.min_confidence and self._completes(units, parts):
                confidence = np.where([wanted.allows(each) for each in labels], judgement.confidence[row], -1)
                confidence[column] = sureness
                gain = sum(part.log_gain for part in parts) + _MARGIN
                yield Candidate(units, gain, ARROW, labels, confidence)

    def _completes(self, units: Members, parts: Sequence[Candidate]) -> bool:
        """Whether the group adds a leg to an arrow or a head to a shaft, and makes a neat arrow.

        The fit is costly, so it comes last.
        """
        arrows = [part for part in parts if part.label == ARROW]
        if len(arrows) > 1 or (arrows and arrows[0].units == units):
            return False
        members, sheet = np.array(units), self._context.sheet
        size = float(diagonals(sheet.boxes[members].max(axis=0)))
        shares, roles = diagonals(sheet.boxes[members]) / size, self._context.in_any_symbol(members)
        if roles[shares.argmax()] < _LEAST_SHAFT_ROLE or size < self._wanted.min_size:
            return False
        if arrows:
            legs = members[(shares > _LEAST_LEG) & (roles > _LEAST_LEG_ROLE)]
            adds = self._has_leg(arrows[0].units, legs.tolist(), size)
        else:
            lines = {unit for part in parts if part.label == "line" for unit in part.units}
            small = members[(_HEAD_SIZES[0] < shares) & (shares < _HEAD_SIZES[1])]
            heads, shafts = set(small.tolist()) - lines, members[roles > _LEAST_LEG_ROLE].tolist()
            adds = any(is_at_end(sheet, head, shaft) for head in heads for shaft in shafts if shaft != head)
        if not (adds and _is_connected(sheet.outlines[members], _MOST_GAP * size)):
            return False
        fit = self._fit(units, ARROW)
        return bool(fit and fit.is_neat) and self.can_hold(units, parts)

    def _has_leg(self, arrow: Members, legs: list[int], size: float) -> bool:
        """Whether one of the `legs` is new, and ends at the arrow's tail."""
        if not (new := [unit for unit in legs if unit not in arrow]) or not (fit := self._fit(arrow, ARROW)):
            return False
        ends = self._context.sheet.outlines[new][:, [0, -1]]
        return bool(np.abs(ends - fit.tail).min() < _MOST_GAP * size)

    def _shares_head(self, whole: Members, part: Members) -> bool:
        longer, shorter = self._fit(whole, ARROW), self._fit(part, ARROW)
        if not (longer and shorter):
            return False
        return any(
            abs(tip - other_tip) < shorter.size / 2 + size and turn(heading, other_heading) < _MOST_SWERVE
            for tip, heading, size in longer.heads
            for other_tip, other_heading, _ in shorter.heads
        )


def _is_connected(outlines: Points, most_gap: float) -> bool:
    """Whether each of these strokes comes that near to another."""
    gaps = np.abs(outlines[:, None, :, None] - outlines[:, None]).min(axis=(2, 3))
    np.fill_diagonal(gaps, np.inf)
    return bool(gaps.min(axis=1).max() < most_gap)
