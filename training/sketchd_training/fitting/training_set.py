"""What an estimator learns from: some rows of some tables, and their targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from sketchd.features.arrays import Floats, Indices, Mask
from sketchd_export.estimators.base import Scorer


@dataclass(frozen=True, eq=False)
class Selection:
    """Rows of tables, side by side. They are copied only when read, so that all fits share the tables."""

    tables: Sequence[Floats]
    rows: Indices

    @classmethod
    def all_of(cls, *tables: Floats) -> Self:
        return cls(tables, np.arange(len(tables[0])))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: slice | Indices) -> Floats:
        blocks = [table[self.rows[which]] for table in self.tables]
        return np.hstack(blocks) if len(blocks) > 1 else blocks[0]

    def only(self, which: Indices | Mask) -> "Selection":
        return Selection(self.tables, self.rows[which])


class TrainingSet(NamedTuple):
    inputs: Selection
    targets: Indices
    weights: Floats | None = None  # only for networks

    def only(self, which: Indices | Mask) -> "TrainingSet":
        weights = None if self.weights is None else self.weights[which]
        return TrainingSet(self.inputs.only(which), self.targets[which], weights)

    def thinned(self, most: int) -> "TrainingSet":
        """With at most so many rows. The commonest targets lose their last ones."""
        by_target = self.targets.argsort(stable=True)
        in_order = self.targets[by_target]
        place = np.arange(len(in_order)) - in_order.searchsorted(in_order)  # among those with its target
        return self.only(np.sort(by_target[place.argsort(stable=True)[:most]]))

    def fit(self, estimator: Scorer) -> Scorer:
        weighted = {} if self.weights is None else {"weights": self.weights}
        return estimator.fit(self.inputs, self.targets, **weighted)
