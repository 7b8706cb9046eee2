"""Rules that say whether a group is a symbol at all."""

from typing import ClassVar, NamedTuple

import msgspec
import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices
from sketchd.features.context import IS_WRITING, Context
from sketchd.features.group_blocks import GROUP_BLOCKS, PlacedGroups
from sketchd.model.context import MOST_WRITING_LOG_ODDS
from sketchd.model.step import Parts, check_blocks, predict

# The paper leaves no ink unassigned. Here that is the last resort, for ink that no valid group covers.
_LOG_GAIN_PER_UNIT = 50.0
_OUT_OF_BOUNDS = 1e-9  # not zero, so that labels still rank when all are out of bounds


class Judgement(NamedTuple):
    """Both are (groups, labels)."""

    log_gain: Floats  # from reading the group as that label, over leaving its ink unassigned
    confidence: Floats  # that it is that symbol


class _Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="rule"):
    inputs: tuple[str, ...]  # the tables that make up its evidence

    def even_gain(self, context: Context, units: Indices) -> float:
        """The gain of a group of these units that is as likely as not to be a symbol."""
        return 0.0


class Grouping(_Rule, frozen=True, tag="grouping"):
    """A network gives the log odds that a group is a symbol, from its evidence and its context."""

    name: str
    blocks: tuple[str, ...]  # of GROUP_BLOCKS, which the network reads after the evidence
    # Added to a group's log odds. It is kept only if they come to more than even.
    log_bias: float  # on a page
    alone_log_bias: float  # where the caller says that the drawing is one thing
    unit_weight: float  # how far it counts against leaving out units that look like parts of symbols
    role_weight: float  # how far the roles of a group's units count towards its label
    whole_weight: float = 0.0  # the share of its parts' gain that a likely group of several units takes over
    writing_weight: float = 0.0  # how far it counts against a group to be letter-sized among writing
    # On a page, confidence comes from the log odds in context, times this. With None it comes from the
    # higher of those and the log odds alone, by which a letter that looks like a shape is a sure one.
    sharpness: float | None = None

    def __post_init__(self) -> None:
        check_blocks(self.blocks, GROUP_BLOCKS)

    def even_gain(self, context: Context, units: Indices) -> float:
        return self.log_bias + float(self._unit_gains(context, units).sum())

    def judge(
        self, probabilities: Floats, evidence: Floats, placed: PlacedGroups | None, parts: Parts
    ) -> Judgement:
        """The network is asked about each group alone, with zeros for its context, and then in its place."""
        count, width = evidence.shape
        context_width = sum([GROUP_BLOCKS[name].width for name in self.blocks])
        rows = np.zeros((1 if placed is None else 2, count, width + context_width), np.float32)
        rows[:, :, :width] = evidence
        if placed is not None:
            rows[1, :, width:] = placed.rows(self.blocks, probabilities.argmax(axis=1))
            weighed = (probabilities + TINY) * np.exp(self.role_weight * placed.role_evidence())
            probabilities = weighed / weighed.sum(axis=1, keepdims=True)
        log_odds = predict(parts, self.name, rows.reshape(-1, rows.shape[2])).reshape(len(rows), -1, 1)
        log_odds[0] += self.alone_log_bias
        log_odds[1:] += self.log_bias
        if placed is not None and self.writing_weight:
            log_odds[1, :, 0] -= self.writing_weight * _letter_likeness(placed)
        log_gain = log_odds[-1] + np.log(probabilities + TINY)
        if placed is not None:
            log_gain += np.vecdot(self._unit_gains(placed.context, placed.members), placed.is_member)[:, None]
        sureness = log_odds.max(axis=0) if self.sharpness is None else self.sharpness * log_odds[-1]
        return Judgement(log_gain, probabilities / (1 + np.exp(-sureness)))

    def _unit_gains(self, context: Context, units: Indices) -> Floats:
        """What each unit adds to the gain of any group, for looking like part of a symbol."""
        gains: Floats = -self.unit_weight * np.log(1.02 - context.in_any_symbol(units))
        return gains


def _letter_likeness(placed: PlacedGroups) -> Floats:
    """Nothing for a group with no writing beside it, or with a unit that is surely no writing itself.

    Real letters fool the networks more often than the synthetic ones that they learned from did.
    """
    doubt = placed.context.writing[placed.members, IS_WRITING].min(axis=1) + MOST_WRITING_LOG_ODDS
    likeness: Floats = placed.writing_beside * doubt
    return likeness


class OneClass(_Rule, frozen=True, tag="one-class"):
    """The 2011 paper's section 5: a one-class SVM's verdict, and each class's least and most units."""

    whole_weight: ClassVar[float] = 0.0
    bounds: tuple[tuple[int, int], ...] = ()

    def judge(
        self, probabilities: Floats, evidence: Floats, placed: PlacedGroups | None, parts: Parts
    ) -> Judgement:
        least, most = np.array(self.bounds).T
        sizes = most if placed is None else placed.sizes[:, None]  # the bounds serve segmentation only
        in_bounds = (least <= sizes) & (sizes <= most)
        log_gain = np.log(probabilities + TINY, dtype=np.float64) + _LOG_GAIN_PER_UNIT * sizes
        confidence = probabilities * np.where(in_bounds, 1, _OUT_OF_BOUNDS)
        return Judgement(np.where(in_bounds & (evidence >= 0), log_gain, -np.inf), confidence)
