"""Rules that say whether a group is a symbol at all."""

from typing import ClassVar, NamedTuple

import msgspec
import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices
from sketchd.features.context import GROUP_VALUES, PlacedGroups, link_rows, role_rows
from sketchd.features.sheet import NO_UNIT, PARTNERS, Sheet
from sketchd.model.step import Parts, predict

# The paper leaves no ink unassigned. Here that is the last resort, for ink that no valid group covers.
_LOG_GAIN_PER_UNIT = 50.0
_OUT_OF_BOUNDS = 1e-9  # not zero, so that labels still rank when all are out of bounds


class Judgement(NamedTuple):
    """Both are (groups, labels)."""

    log_gain: Floats  # from reading the group as that label, over leaving its ink unassigned
    confidence: Floats  # that it is that symbol


class _Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="rule"):
    has_links: ClassVar[bool] = False
    inputs: tuple[str, ...]  # the tables that make up its evidence

    def link(self, sheet: Sheet, slots: Indices, parts: Parts) -> None:
        """Fill in these units' links, if the rule has any."""

    def cast(self, sheet: Sheet, slots: Indices, parts: Parts) -> None:
        """Likewise for their roles."""

    def even_gain(self, sheet: Sheet, slots: Indices, labels: int) -> float:
        """The gain of a group of these units that is as likely as not to be a symbol."""
        return 0.0


class Grouping(_Rule, frozen=True, tag="grouping"):
    """Three estimators give units' links, their roles, and the log odds that a group is a symbol."""

    has_links: ClassVar[bool] = True
    name: str
    links: str
    roles: str
    # Added to a group's log odds. It is kept only if they come to more than even.
    log_bias: float  # on a page
    alone_log_bias: float  # where the caller says that the drawing is one thing
    unit_weight: float  # how far it counts against leaving out units that look like parts of symbols
    role_weight: float  # how far the roles of a group's units count towards its label

    def link(self, sheet: Sheet, slots: Indices, parts: Parts) -> None:
        rows = link_rows(sheet, slots).reshape(len(slots) * PARTNERS, -1)
        links = predict(parts, self.links, rows)[:, 1:].reshape(len(slots), PARTNERS, -1)
        sheet.links[slots] = links * (sheet.partners[slots, :, None] != NO_UNIT)

    def cast(self, sheet: Sheet, slots: Indices, parts: Parts) -> None:
        sheet.roles[slots] = predict(parts, self.roles, role_rows(sheet, slots))

    def even_gain(self, sheet: Sheet, slots: Indices, labels: int) -> float:
        return self.log_bias + float(self.unit_gains(sheet, slots, labels).sum())

    def unit_gains(self, sheet: Sheet, slots: Indices, labels: int) -> Floats:
        """What each unit adds to the gain of any group, for looking like part of a symbol."""
        gains: Floats = -self.unit_weight * np.log(1.02 - sheet.roles[slots, 1 : 1 + labels].sum(axis=-1))
        return gains

    def in_context(self, probabilities: Floats, placed: PlacedGroups) -> tuple[Floats, Floats]:
        """The labels' probabilities once the units' roles are counted, and the values that go with them."""
        labels = probabilities.shape[1]
        weighed = (probabilities + TINY) * np.exp(self.role_weight * placed.role_evidence(labels))
        return weighed / weighed.sum(axis=1, keepdims=True), placed.rows(probabilities.argmax(axis=1), labels)

    def judge(
        self, probabilities: Floats, evidence: Floats, placed: PlacedGroups | None, parts: Parts
    ) -> Judgement:
        count, width = evidence.shape
        rows = np.zeros((1 if placed is None else 2, count, width + GROUP_VALUES), np.float32)
        rows[:, :, :width] = evidence
        if placed is not None:
            probabilities, rows[1, :, width:] = self.in_context(probabilities, placed)
        log_odds = predict(parts, self.name, rows.reshape(-1, rows.shape[2])).reshape(len(rows), -1, 1)
        log_odds[0] += self.alone_log_bias
        log_odds[1:] += self.log_bias
        log_gain = log_odds[-1] + np.log(probabilities + TINY)
        if placed is not None:
            gains = self.unit_gains(placed.sheet, placed.members, probabilities.shape[1])
            log_gain += np.vecdot(gains, placed.is_member)[:, None]
        return Judgement(log_gain, probabilities / (1 + np.exp(-log_odds.max(axis=0))))


class OneClass(_Rule, frozen=True, tag="one-class"):
    """The 2011 paper's section 5: a one-class SVM's verdict, and each class's least and most units."""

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
