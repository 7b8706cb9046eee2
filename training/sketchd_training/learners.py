"""How each kind of step is fitted: on which rows of the corpus, and towards what."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from sklearn.base import clone

from sketchd.features.arrays import Floats, Indices
from sketchd.features.fragmentation import Kind
from sketchd.features.groups import Groups
from sketchd.features.observations import primitive_observations
from sketchd.features.stroke_observations import stroke_observations
from sketchd.model.hmm import Hmms
from sketchd_export.estimators.base import Scorer
from sketchd_training.corpus import MAX_STROKES, WRONG, Corpus
from sketchd_training.hmm_fitting import fit_by_em, fit_by_viterbi, join

AnyScorer = TypeVar("AnyScorer", bound=Scorer)


class Learner(Protocol):
    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Hmms | Scorer:
        """Fit on some of `rows`. `inputs` are the tables that the step reads, for the whole corpus."""


@dataclass(frozen=True)
class PrimitiveHmmLearner:
    states: int
    end_observation: bool = True

    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Hmms:
        sequences = map(primitive_observations, _by_class(corpus, rows))
        return join(
            [
                fit_by_em(seen, self.states, len(Kind), end_observation=self.end_observation)
                for seen in sequences
            ]
        )


@dataclass(frozen=True)
class StrokeHmmLearner:
    states: int | None = None  # by default, each class's most frequent number of strokes

    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Hmms:
        hmms = []
        for groups in _by_class(corpus, rows[corpus.is_original[rows]]):
            states = self.states or min(int(np.bincount(groups.sizes).argmax()), MAX_STROKES)
            hmms.append(fit_by_viterbi(stroke_observations(groups, states), states))
        return join(hmms)


@dataclass(frozen=True)
class SymbolLearner:
    """Fits on true symbols and their variations."""

    estimator: Scorer

    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Scorer:
        return _fitted(self.estimator, inputs, corpus.targets, rows[corpus.targets[rows] != WRONG], seed)


@dataclass(frozen=True)
class CalibrationLearner:
    """Fits on the user's own examples alone: variations are harder than real ink, and would mislead it."""

    estimator: Scorer

    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Scorer:
        return _fitted(self.estimator, inputs, corpus.targets, rows[corpus.is_original[rows]], seed)


@dataclass(frozen=True)
class WholenessLearner:
    """Tells each class from the wrong groupings."""

    estimator: Scorer

    def fit(self, corpus: Corpus, rows: Indices, inputs: list[Floats], seed: int) -> Scorer:
        return _fitted(self.estimator, inputs, corpus.targets - WRONG, rows, seed)


def fresh(estimator: AnyScorer, inputs: list[Floats], seed: int) -> AnyScorer:
    """An unfitted copy, with those settings filled in that only training knows."""
    known = {"seed": seed, "blocks": tuple(table.shape[1] for table in inputs)}
    copy: AnyScorer = clone(estimator).set_params(
        **{key: known[key] for key in known.keys() & estimator.get_params()}
    )
    return copy


def _by_class(corpus: Corpus, rows: Indices) -> Iterator[Groups]:
    targets = corpus.targets[rows]
    return (corpus.groups(rows[targets == target]) for target in range(targets.max() + 1))


def _fitted(estimator: Scorer, inputs: list[Floats], targets: Indices, rows: Indices, seed: int) -> Scorer:
    return fresh(estimator, inputs, seed).fit(np.hstack([table[rows] for table in inputs]), targets[rows])
