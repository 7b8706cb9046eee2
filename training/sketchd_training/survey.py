"""Fit the networks that read a page unit by unit, and let them propose groups.

Each unit is read by networks that never saw its fold. So the wrong proposals are the very mistakes that new
writers will cause, and the later steps learn to reject those.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Floats, Indices
from sketchd.features.context import Proposal, link_rows, role_rows
from sketchd.features.sheet import NO_UNIT, RECENT, Sheet
from sketchd.features.units import Units
from sketchd.model.manifest import Manifest
from sketchd.model.step import Parts
from sketchd.model.validity import Grouping
from sketchd.page.proposals import likely_groups
from sketchd_export.checkpoint import Checkpoint
from sketchd_export.estimators.network import Network
from sketchd_training.learners import fresh
from sketchd_training.synthesis.habits import NO_ITEM
from sketchd_training.truth import Truth
from sketchd_training.workers import NO_FOLD, in_parallel

LINKS = Network(hidden=(96, 48), passes=10)
ROLES = Network(hidden=(128, 64), passes=10)

_MOST_UNITS = 150_000
_MOST_PAIRS = 300_000
_BATCH = 512


class _Lesson(NamedTuple):
    rows: Floats
    targets: Indices
    weights: Floats
    folds: Indices


class Survey:
    """The first of the truth's pages, on one sheet. A unit's slot is one more than its index."""

    def __init__(self, truth: Truth, manifest: Manifest, rng: Generator) -> None:
        self.sheet = Sheet()
        self._truth, self._manifest, self._rng = truth, manifest, rng
        starts = truth.page_starts[: truth.page_starts.searchsorted(_MOST_UNITS) + 1].tolist()
        for start, stop in pairwise(starts):
            self.sheet.turn()
            for at in range(start, stop, _BATCH):
                batch = slice(at, min(at + _BATCH, stop))
                self.sheet.add(Units(truth.units.rows[batch]), truth.times_ms[batch])
        self._slots = np.arange(starts[-1]) + 1
        self._labels = manifest.labels + manifest.shapeless
        self.sheet.roles = np.zeros((len(self.sheet.rank), 1 + len(self._labels)), np.float32)
        index_of = {label: index for index, label in enumerate(self._labels, start=1)}
        self._roles = np.insert(
            truth.of_units([index_of.get(item.label, 0) for item in truth.items], 0), 0, 0
        )

    def fit(self, rule: Grouping, checkpoint: Checkpoint) -> Iterator[str]:
        """Yields the name of a network before each of its fits is awaited."""
        yield from self._fit(rule.links, LINKS, 3, self._link_lesson, rule.link, checkpoint)
        yield from self._fit(
            rule.roles, ROLES, 1 + len(self._labels), self._role_lesson, rule.cast, checkpoint
        )

    def proposals(self) -> list[Proposal]:
        most = self._manifest.max_units
        return [
            proposal for last in self._slots.tolist() for proposal in likely_groups(self.sheet, last, most)
        ]

    def _fit(
        self,
        name: str,
        network: Network,
        outcomes: int,
        make_lesson: Callable[[], _Lesson],
        apply: Callable[[Sheet, Indices, Parts], None],
        checkpoint: Checkpoint,
    ) -> Iterator[str]:
        yield name
        lesson, own_folds = make_lesson(), self._truth.folds[self._slots - 1]
        unfitted = fresh(network, [], int(self._rng.integers(2**31))).set_params(outcomes=outcomes)
        folds = [NO_FOLD, *np.unique(self._truth.folds).tolist()]
        networks = in_parallel(_fit_without, ((fold, unfitted, lesson) for fold in folds))
        for fold, fitted in zip(folds, networks, strict=True):
            if fold == NO_FOLD:
                checkpoint.keep(name, fitted, [lesson.rows], self._rng)
            else:
                yield name
            for batch in _batches(self._slots[own_folds == fold]):
                apply(self.sheet, batch, {name: fitted.decision_function})

    def _link_lesson(self) -> _Lesson:
        """Pairs are apart (0), in one symbol (1), or in one item of another kind (2)."""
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
        return _Lesson(rows, targets[kept], weights, self._truth.folds[kept.nonzero()[0]])

    def _role_lesson(self) -> _Lesson:
        rows = np.concatenate([role_rows(self.sheet, batch) for batch in _batches(self._slots)])
        return _Lesson(rows, self._roles[self._slots], np.ones(len(rows)), self._truth.folds[self._slots - 1])


def _fit_without(fold: int, network: Network, lesson: _Lesson) -> Network:
    kept = lesson.folds != fold
    return network.fit(lesson.rows[kept], lesson.targets[kept], lesson.weights[kept])


def _batches(slots: Indices) -> Iterator[Indices]:
    return (slots[at : at + _BATCH] for at in range(0, len(slots), _BATCH))
