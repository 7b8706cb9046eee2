"""Rules that say whether a group is a symbol at all."""

from typing import NamedTuple

import msgspec
import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices
from sketchd.features.groups import Groups
from sketchd.features.layout import CONTEXT_VALUES, context
from sketchd.model.step import Parts, predict

# The paper leaves no ink unassigned. Here that is the last resort, for ink that no valid group covers.
_LOG_GAIN_PER_UNIT = 50.0
_OUT_OF_BOUNDS = 1e-9  # not zero, so that labels still rank when all are out of bounds


class Judgement(NamedTuple):
    """Both are (groups, labels)."""

    log_gain: Floats  # from reading the group as that label, over leaving its ink unassigned
    confidence: Floats  # that it is that symbol, seen alone, so that later ink cannot change it


class _Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="rule"):
    inputs: tuple[str, ...]  # the tables that make up its evidence


class Grouping(_Rule, frozen=True, tag="grouping"):
    """An estimator gives the log odds that a group is a whole symbol, from the evidence and its context."""

    name: str
    log_bias: float  # added to those odds; a group is kept only if they come to more than even

    def judge(
        self,
        groups: Groups,
        probabilities: Floats,
        evidence: Floats,
        neighbours: Indices | None,
        parts: Parts,
    ) -> Judgement:
        width = evidence.shape[1]
        rows = np.zeros((1 if neighbours is None else 2, len(groups), width + CONTEXT_VALUES), np.float32)
        rows[:, :, :width] = evidence
        if neighbours is not None:
            rows[1, :, width:] = context(groups, neighbours)
        log_odds = predict(parts, self.name, rows.reshape(-1, rows.shape[2])).reshape(len(rows), -1, 1)
        log_odds += self.log_bias
        log_gain = log_odds[-1] + np.log(probabilities + TINY)
        return Judgement(log_gain, probabilities / (1 + np.exp(-log_odds[0])))


class OneClass(_Rule, frozen=True, tag="one-class"):
    """The 2011 paper's section 5: a one-class SVM's verdict, and each class's least and most units."""

    bounds: tuple[tuple[int, int], ...] = ()

    def judge(
        self,
        groups: Groups,
        probabilities: Floats,
        evidence: Floats,
        neighbours: Indices | None,
        parts: Parts,
    ) -> Judgement:
        least, most = np.array(self.bounds).T
        sizes = groups.sizes[:, None]
        in_bounds = (least <= sizes) & (sizes <= most) | (neighbours is None)  # they serve segmentation only
        log_gain = np.log(probabilities + TINY, dtype=np.float64) + _LOG_GAIN_PER_UNIT * sizes
        confidence = probabilities * np.where(in_bounds, 1, _OUT_OF_BOUNDS)
        return Judgement(np.where(in_bounds & (evidence >= 0), log_gain, -np.inf), confidence)
