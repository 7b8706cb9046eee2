"""Fit the networks that read a page unit by unit, and let them propose groups.

Each unit is read by networks that never saw its fold. So the wrong proposals are the very mistakes that new
writers will cause, and the later steps learn to reject those.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from sklearn.base import clone

from sketchd.features.arrays import Indices, slices
from sketchd.features.context import Proposal, link_rows, role_rows
from sketchd.features.sheet import NO_UNIT, RECENT, Sheet
from sketchd.model.manifest import Manifest
from sketchd.model.step import Parts
from sketchd.model.validity import Grouping
from sketchd.page.reading.proposals import likely_groups
from sketchd_export.estimators.network import Network
from sketchd_training.context.sheets import sheet_of_pages
from sketchd_training.fitting.fitter import Fitter
from sketchd_training.fitting.training_set import Selection, TrainingSet
from sketchd_training.practice.truth import Truth
from sketchd_training.synthesis.habits import NO_ITEM

LINKS = Network(hidden=(96, 48), passes=10, outcomes=3)
ROLES = Network(hidden=(128, 64), passes=10)

_MOST_UNITS = 150_000
_MOST_PAIRS = 300_000
_BATCH = 512


class Survey:
    """The first of the truth's pages, on one sheet. A unit's slot is one more than its index."""

    def __init__(self, truth: Truth, manifest: Manifest, rng: Generator) -> None:
        self._truth, self._manifest, self._rng = truth, manifest, rng
        starts = truth.page_starts[: truth.page_starts.searchsorted(_MOST_UNITS) + 1]
        self.sheet = sheet_of_pages(truth.units, truth.times_ms, starts)
        self._slots = np.arange(starts[-1]) + 1
        self._folds = truth.folds[: starts[-1]]
        self._labels = manifest.labels + manifest.shapeless
        self.sheet.roles = np.zeros((len(self.sheet.rank), 1 + len(self._labels)), np.float32)
        index_of = {label: index for index, label in enumerate(self._labels, start=1)}
        self._roles = np.insert(
            truth.of_units([index_of.get(item.label, 0) for item in truth.items], 0), 0, 0
        )

    def fit(self, rule: Grouping, fitter: Fitter) -> None:
        self._fit(fitter, rule.links, LINKS, *self._link_training_set(), rule.link)
        roles = clone(ROLES).set_params(outcomes=1 + len(self._labels))
        self._fit(fitter, rule.roles, roles, self._role_training_set(), self._folds, rule.cast)

    def proposals(self) -> list[Proposal]:
        most = self._manifest.max_units
        return [
            proposal for last in self._slots.tolist() for proposal in likely_groups(self.sheet, last, most)
        ]

    def _fit(
        self,
        fitter: Fitter,
        name: str,
        network: Network,
        training_set: TrainingSet,
        row_folds: Indices,
        apply: Callable[[Sheet, Indices, Parts], None],
    ) -> None:
        folds = np.unique(self._truth.folds).tolist()
        fits = fitter.fit_by_fold(
            name, network, training_set.inputs, folds, lambda fold: training_set.only(row_folds != fold)
        )
        for fold, fitted in fits:
            for batch in _batches(self._slots[self._folds == fold]):
                apply(self.sheet, batch, {name: fitted.decision_function})

    def _link_training_set(self) -> tuple[TrainingSet, Indices]:
        """Pairs are apart (0), in one symbol (1), or in one item of another kind (2); and their folds."""
        slots, partners = self._slots, self.sheet.partners[self._slots]
        item_of = np.insert(self._truth.item_of, 0, NO_ITEM)
        together = (item_of[partners] == item_of[slots, None]) & (item_of[partners] != NO_ITEM)
        is_shape = (self._roles[slots] > 0) & (self._roles[slots] <= len(self._manifest.labels))
        targets = together * np.where(is_shape, 1, 2)[:, None]
        # The unit just before decides most proposals, and late strokes are rare.
        worth = np.where(partners == NO_UNIT, 0, 1.0)
        worth[:, 0] *= 3
        worth[:, RECENT:][targets[:, RECENT:] == 1] *= 3
        chance = np.minimum(worth * _MOST_PAIRS / worth.sum(), 1)
        kept = self._rng.random(chance.shape) < chance
        rows = np.concatenate([link_rows(self.sheet, batch)[kept[batch - 1]] for batch in _batches(slots)])
        weights = np.where(targets == 1, 1, worth.clip(1) ** -0.5)[kept]
        return TrainingSet(Selection.all_of(rows), targets[kept], weights), self._folds[kept.nonzero()[0]]

    def _role_training_set(self) -> TrainingSet:
        rows = np.concatenate([role_rows(self.sheet, batch) for batch in _batches(self._slots)])
        return TrainingSet(Selection.all_of(rows), self._roles[self._slots], np.ones(len(rows)))


def _batches(slots: Indices) -> Iterator[Indices]:
    return (slots[batch] for batch in slices(len(slots), _BATCH))
