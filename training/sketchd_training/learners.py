"""How each kind of step is fitted: on which rows of the corpus, and towards what."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from sklearn.base import clone

from sketchd.features.arrays import Floats, Indices
from sketchd.features.fragmentation import Kind
from sketchd.features.observations import primitive_observations
from sketchd.model.hmm import Hmms
from sketchd_export.estimators import Scorer
from sketchd_training.corpus import WRONG, Corpus
from sketchd_training.hmm_fitting import fit_hmm, join


class Learner(Protocol):
    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Hmms | Scorer:
        """Fit on some of `rows`. `inputs` are the tables that the step reads, for the whole corpus."""


@dataclass(frozen=True)
class HmmLearner:
    states: int

    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Hmms:
        targets = corpus.targets[rows]
        classes = (corpus.groups(rows[targets == target]) for target in range(targets.max() + 1))
        return join([fit_hmm(primitive_observations(groups), self.states, len(Kind)) for groups in classes])


@dataclass(frozen=True)
class SymbolLearner:
    """Tells true symbols apart. Variations are harder than real ink, so they would mislead a calibration."""

    estimator: Scorer
    originals_only: bool = False

    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Scorer:
        rows = rows[corpus.is_original[rows] if self.originals_only else corpus.targets[rows] != WRONG]
        return fresh(self.estimator, inputs, seed).fit(_rows_of(inputs, rows), corpus.targets[rows])


@dataclass(frozen=True)
class WholenessLearner:
    """Tells each class from the wrong groupings."""

    estimator: Scorer

    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Scorer:
        return fresh(self.estimator, inputs, seed).fit(_rows_of(inputs, rows), corpus.targets[rows] - WRONG)


def fresh(estimator: Scorer, inputs: list[Floats], seed: int) -> Scorer:
    """An unfitted copy, with those settings filled in that only training knows."""
    known = {"seed": seed, "blocks": tuple(table.shape[1] for table in inputs)}
    copy: Scorer = clone(estimator).set_params(
        **{key: known[key] for key in known.keys() & estimator.get_params()}
    )
    return copy


def _rows_of(tables: list[Floats], rows: Indices) -> Floats:
    return np.concatenate([table[rows] for table in tables], axis=1)
