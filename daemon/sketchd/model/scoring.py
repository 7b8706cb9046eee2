"""The one entry for scoring ink, shared by the daemon, the command line and training.

Scoring has two steps. `shapes` is costly but depends only on a group's own ink, so callers cache it.
`judge` is cheap, adds the group's context, and is run again when that changes.
"""

from dataclasses import dataclass

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.context import PlacedGroups
from sketchd.features.groups import BATCH_MEMBERS, Groups, batches
from sketchd.model.manifest import Manifest
from sketchd.model.step import Parts, Tables, side_by_side
from sketchd.model.validity import Judgement


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    parts: Parts

    @property
    def labels(self) -> tuple[str, ...]:
        """Those that have a shape."""
        return self.manifest.labels

    @property
    def all_labels(self) -> tuple[str, ...]:
        return self.manifest.labels + self.manifest.shapeless

    @property
    def id(self) -> str:
        return self.manifest.checksum[:12]

    def tables(self, groups: Groups) -> Tables:
        """What every step of the recipe makes of the groups."""
        tables: Tables = {}
        for step in self.manifest.recipe.steps:
            step.run(groups, tables, self.parts)
        return tables

    def shapes(self, groups: Groups) -> Floats:
        """One row a group: the probability of each label, then the evidence that `judge` needs."""
        recipe = self.manifest.recipe
        kept = recipe.probabilities, *recipe.validity.inputs
        if len(groups.members) <= BATCH_MEMBERS:
            return side_by_side(self.tables(groups), kept)
        return np.vstack(
            [side_by_side(self.tables(groups.batch(which)), kept) for which in batches(groups.sizes)]
        )

    def judge(self, shapes: Floats, placed: PlacedGroups | None = None) -> Judgement:
        """Weigh groups where they are `placed` on a page, or alone."""
        probabilities, evidence = shapes[:, : len(self.labels)], shapes[:, len(self.labels) :]
        return self.manifest.recipe.validity.judge(probabilities, evidence, placed, self.parts)
