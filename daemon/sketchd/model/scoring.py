"""The one entry for scoring ink, shared by the daemon, the command line and training.

Scoring has two steps. `shapes` is costly but depends only on a group's own ink, so callers cache it.
`judge` is cheap, adds the group's context, and is run again when that changes.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import TINY, Floats, Indices
from sketchd.features.groups import Groups
from sketchd.features.layout import CONTEXT_VALUES, context
from sketchd.model.manifest import Manifest
from sketchd.model.recipe import Parts, Tables, side_by_side


class Judgement(NamedTuple):
    """Both are (groups, labels)."""

    log_gain: Floats  # from reading the group as that label, over leaving its ink unassigned
    confidence: Floats  # that it is that symbol, seen alone, so that later ink cannot change it


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    parts: Parts

    @property
    def labels(self) -> tuple[str, ...]:
        return self.manifest.labels

    @property
    def id(self) -> str:
        return self.manifest.checksum[:12]

    def shapes(self, groups: Groups) -> Floats:
        """One row a group: the probability of each label, then the evidence that `judge` needs."""
        recipe = self.manifest.recipe
        tables: Tables = {}
        for step in recipe.steps:
            step.run(groups, tables, self.parts)
        return side_by_side(tables, (recipe.probabilities, *recipe.validity.inputs))

    def judge(self, groups: Groups, shapes: Floats, neighbours: Indices | None = None) -> Judgement:
        """Weigh groups among their `neighbours` (see `features.layout.context`), or alone."""
        rule = self.manifest.recipe.validity
        probabilities, evidence = shapes[:, : len(self.labels)], shapes[:, len(self.labels) :]
        width = evidence.shape[1]
        rows = np.zeros(
            (1 if neighbours is None else 2, len(groups), width + CONTEXT_VALUES), dtype=np.float32
        )
        rows[:, :, :width] = evidence
        if neighbours is not None:
            rows[1, :, width:] = context(groups, neighbours)
        predict = self.parts[rule.name]
        assert callable(predict)
        log_odds = predict(rows.reshape(-1, rows.shape[2])).reshape(len(rows), -1, 1)
        log_gain = log_odds[-1] + rule.log_bias + np.log(probabilities + TINY)
        return Judgement(log_gain, probabilities / (1 + np.exp(-log_odds[0])))
