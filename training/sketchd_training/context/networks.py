"""Fit the networks that read a page unit by unit, and let them propose groups.

Each unit is read by networks that never saw its fold. So the wrong proposals are the very mistakes that new
writers will cause, and the later steps learn to reject those.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from sklearn.base import clone

from sketchd.features.arrays import Indices, slices
from sketchd.features.context import IS_WRITING, Context, Proposal
from sketchd.features.sheet import NO_UNIT, RECENT
from sketchd.features.unit_blocks import pair_rows, unit_rows
from sketchd.model.context import Affinities, ContextNetworks, Roles, Writing
from sketchd.model.step import Parts
from sketchd.page.reading.proposals import likely_groups, worth_scoring
from sketchd_export.estimators.network import Network
from sketchd_training.context.sheets import WRITING_NETWORK, lay_pages
from sketchd_training.fitting.fitter import Fitter
from sketchd_training.fitting.training_set import Selection, TrainingSet
from sketchd_training.practice.truth import Truth
from sketchd_training.synthesis.habits import NO_ITEM

AFFINITIES = Network(hidden=(96, 48), passes=10, outcomes=3)
ROLES = Network(hidden=(128, 64), passes=10)

_MOST_UNITS = 150_000  # besides those of synthetic pages
_MOST_PAIRS = 300_000  # and one more for each unit of those
# In a short training. With ten examples a label, more than this found symbols on real pages no better.
_SHORT_LEAST_UNITS, _SHORT_UNITS_AN_EXAMPLE, _SHORT_PAIRS_A_UNIT = 4000, 40, 2.5
_PLAIN_WRITING = 4  # log odds
_BATCH = 512


def fit_context(
    truth: Truth, networks: ContextNetworks, fitter: Fitter, rng: Generator, *, is_short: bool
) -> Context:
    """The first of the truth's pages with held-out estimates. A unit's number is one more than its index."""
    assert networks.writing  # only released models lack it
    most_units, most_pairs = _MOST_UNITS, _MOST_PAIRS
    if is_short:
        examples = sum(item.is_original for item in truth.items)
        most_units = max(_SHORT_LEAST_UNITS, _SHORT_UNITS_AN_EXAMPLE * examples)
        most_pairs = int(_SHORT_PAIRS_A_UNIT * most_units)
    fitting = _Fitting(truth, networks.writing, fitter, most_units)
    fitting.fit_affinities(networks.affinities, most_pairs, rng)
    fitting.fit_roles(networks.roles)
    return fitting.context


def propose(context: Context, networks: ContextNetworks, most_units: int) -> list[Proposal]:
    """The groups that a reader would score, and those somewhat under its bar, as new writers' may be."""
    ends = range(1, len(context.sheet) + 1)
    proposals = [proposal for last in ends for proposal in likely_groups(context, last, most_units, {})]
    return worth_scoring(context, proposals, networks.least_role / 10)


class _Fitting:
    def __init__(self, truth: Truth, writing: Writing, fitter: Fitter, most_units: int) -> None:
        self._truth, self._fitter, manifest = truth, fitter, fitter.checkpoint.manifest
        most = min(most_units, truth.units_on["practice"]) + truth.units_on["synthetic"]
        starts = truth.page_starts[: truth.page_starts.searchsorted(most) + 1]
        network = fitter.checkpoint.copied[writing.name] = WRITING_NETWORK.read_bytes()
        sheet, log_odds = lay_pages(truth.units, truth.times_ms, starts, writing, network)
        self.context = Context(sheet, len(manifest.labels), len(manifest.shapeless))
        self.context.writing[1 : 1 + len(sheet)] = log_odds
        self._units, self._folds = np.arange(len(sheet)) + 1, truth.folds[: len(sheet)]
        role_of = {label: role for role, label in enumerate(manifest.labels + manifest.shapeless, start=1)}
        self._roles = truth.of_units([role_of.get(item.label, 0) for item in truth.items], 0)[: len(sheet)]

    def fit_affinities(self, network: Affinities, most_pairs: int, rng: Generator) -> None:
        """Pairs are apart (0), in one symbol (1), or in one item of another kind (2)."""
        sheet, units = self.context.sheet, self._units
        partners, item_of = sheet.partners[units], np.insert(self._truth.item_of, NO_UNIT, NO_ITEM)
        together = (item_of[partners] == item_of[units, None]) & (item_of[partners] != NO_ITEM)
        is_shape = (self._roles > 0) & (self._roles <= self.context.labels)
        targets = together * np.where(is_shape, 1, 2)[:, None]
        # The unit just before decides most proposals, and late strokes are rare.
        worth = np.where(partners == NO_UNIT, 0, 1.0)
        worth[:, 0] *= 3
        worth[:, RECENT:][targets[:, RECENT:] == 1] *= 3
        # Pairs within handwriting are many and easy, so fewer are kept and each stands for more.
        stands_for = np.where(
            (targets == 2) & (self.context.writing[units, IS_WRITING, None] > _PLAIN_WRITING), 4, 1
        )
        most = most_pairs + self._truth.units_on["synthetic"]
        kept = rng.random(worth.shape) < worth / stands_for * most / (worth / stands_for).sum()
        rows = [pair_rows(sheet, batch, network.blocks)[kept[batch - 1]] for batch in _batches(units)]
        weights = np.where(targets == 1, 1, stands_for * worth.clip(1) ** -0.5)[kept]
        pairs = TrainingSet(Selection.all_of(np.concatenate(rows)), targets[kept], weights)
        del rows
        for batch, parts in self._held_out(network.name, AFFINITIES, pairs, self._folds[kept.nonzero()[0]]):
            self.context.affinities[batch] = network.estimate(sheet, batch, parts)

    def fit_roles(self, network: Roles) -> None:
        context = self.context
        rows = np.concatenate([unit_rows(context, batch, network.blocks) for batch in _batches(self._units)])
        estimator = clone(ROLES).set_params(outcomes=context.roles.shape[1])
        units = TrainingSet(Selection.all_of(rows), self._roles)
        for batch, parts in self._held_out(network.name, estimator, units, self._folds):
            context.roles[batch] = network.estimate(context, batch, parts)

    def _held_out(
        self, name: str, estimator: Network, rows: TrainingSet, row_folds: Indices
    ) -> Iterator[tuple[Indices, Parts]]:
        """Fit a network. Gives batches of units, each with a fit that never saw them."""
        row_folds, unit_folds, all_folds = (
            self._fitter.folds_for(estimator, each) for each in (row_folds, self._folds, self._truth.folds)
        )
        fits = self._fitter.fit_by_fold(
            name,
            estimator,
            rows.inputs,
            np.unique(all_folds).tolist(),
            lambda fold: rows.only(row_folds != fold),
        )
        for fold, fitted in fits:
            for batch in _batches(self._units[unit_folds == fold]):
                yield batch, {name: fitted.decision_function}


def _batches(units: Indices) -> Iterator[Indices]:
    return (units[batch] for batch in slices(len(units), _BATCH))
