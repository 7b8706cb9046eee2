"""A sheet, with what a model has estimated of each of its units from the ink around it."""

from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices, grow
from sketchd.features.sheet import PARTNERS, Sheet

SAME_SYMBOL, SAME_TEXT = 0, 1  # the two kinds of affinity
IS_WRITING, IS_SHAPE = 0, 1  # the writing network's two estimates
LOOKAHEAD = 2  # a unit's role depends on so many units after it


class Proposal(NamedTuple):
    """Units that may be one symbol, in order."""

    units: tuple[int, ...]
    log_prior: float = 0.0  # from their affinities alone
    early: int = 0  # if some are late strokes, so many were drawn before other ink came between


class Context:
    """Its tables have a row for each unit of the sheet. Whoever runs the networks fills them in."""

    def __init__(self, sheet: Sheet, labels: int, shapeless: int) -> None:
        self.sheet = sheet
        self.labels = labels  # the number that have a shape
        # The log odds that a unit is handwriting, and that it is part of an everyday shape.
        self.writing = np.zeros((sheet.capacity, 2), np.float32)
        # The chance that it is in one symbol with each partner, and that it is in one block of text.
        self.affinities = np.zeros((sheet.capacity, PARTNERS, 2), np.float32)
        # The chance that it is part of nothing, of each label with a shape, and of each shapeless one.
        self.roles = np.zeros((sheet.capacity, 1 + labels + shapeless), np.float32)
        self._has_shape = np.array([0] + [1] * labels + [0] * shapeless, np.float32)

    def follow_sheet(self) -> None:
        """Call after adding to the sheet, so that the new units have rows."""
        if len(self.roles) < self.sheet.capacity:
            grow((self.writing, self.affinities, self.roles), self.sheet.capacity)

    def affinity_to_previous(self, unit: int) -> float:
        """The chance that it is in one symbol with the unit drawn before it."""
        return self.affinities.item(unit, 0, SAME_SYMBOL)

    def in_nothing(self, units: Indices) -> Floats:
        chances: Floats = self.roles[units, 0]
        return chances

    def in_label(self, units: Indices, labels: Indices) -> Floats:
        """The chance that units are part of symbols with these labels, with broadcasting."""
        chances: Floats = self.roles[units, 1 + labels]
        return chances

    def in_each_label(self, units: Indices) -> Floats:
        return self.roles.take(units, axis=0)[..., 1 : 1 + self.labels]

    def in_any_symbol(self, units: Indices) -> Floats:
        chances: Floats = self.roles.take(units, axis=0).dot(self._has_shape)
        return chances

    def in_each_shapeless(self, units: Indices) -> Floats:
        return self.roles.take(units, axis=0)[..., 1 + self.labels :]
