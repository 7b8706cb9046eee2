"""How each kind of step is fitted: on which rows of the corpus, and towards what."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sketchd.features.arrays import Indices
from sketchd.features.fragmentation import Kind
from sketchd.features.groups import Groups
from sketchd.features.observations import primitive_observations
from sketchd.features.stroke_observations import stroke_observations
from sketchd.model.hmm import Hmms
from sketchd_export.estimators.base import Scorer
from sketchd_training.fitting.corpus import MAX_STROKES, WRONG, Corpus
from sketchd_training.fitting.hmms import fit_by_em, fit_by_viterbi, join
from sketchd_training.fitting.training_set import Selection, TrainingSet

_MOST_SYMBOLS = 45_000  # for one SVM, whose solver takes 12 kB for each


class HmmLearner(ABC):
    @abstractmethod
    def fit(self, corpus: Corpus, rows: Indices) -> Hmms:
        """On some of `rows`."""


@dataclass(frozen=True)
class ScorerLearner(ABC):
    estimator: Scorer

    @abstractmethod
    def training_set(self, corpus: Corpus, rows: Indices, inputs: Selection) -> TrainingSet:
        """From some of `rows`. `inputs` are the tables that the step reads, for the whole corpus."""


Learner = HmmLearner | ScorerLearner


@dataclass(frozen=True)
class PrimitiveHmmLearner(HmmLearner):
    states: int
    end_observation: bool = True

    def fit(self, corpus: Corpus, rows: Indices) -> Hmms:
        sequences = map(primitive_observations, _by_class(corpus, rows))
        return join(
            [
                fit_by_em(seen, self.states, len(Kind), end_observation=self.end_observation)
                for seen in sequences
            ]
        )


@dataclass(frozen=True)
class StrokeHmmLearner(HmmLearner):
    states: int | None = None  # by default, each class's most frequent number of strokes

    def fit(self, corpus: Corpus, rows: Indices) -> Hmms:
        hmms = []
        for groups in _by_class(corpus, rows[corpus.is_original[rows]]):
            states = self.states or min(int(np.bincount(groups.sizes).argmax()), MAX_STROKES)
            hmms.append(fit_by_viterbi(stroke_observations(groups, states), states))
        return join(hmms)


class SymbolLearner(ScorerLearner):
    """Fits on true symbols and their variations."""

    def training_set(self, corpus: Corpus, rows: Indices, inputs: Selection) -> TrainingSet:
        symbols = TrainingSet(inputs, corpus.targets).only(rows[corpus.targets[rows] != WRONG])
        return symbols.thinned(_MOST_SYMBOLS)


class CalibrationLearner(ScorerLearner):
    """Fits on the user's own examples alone: variations are harder than real ink, and would mislead it."""

    def training_set(self, corpus: Corpus, rows: Indices, inputs: Selection) -> TrainingSet:
        return TrainingSet(inputs, corpus.targets).only(rows[corpus.is_original[rows]])


class WholenessLearner(ScorerLearner):
    """Tells each class from the wrong groupings."""

    def training_set(self, corpus: Corpus, rows: Indices, inputs: Selection) -> TrainingSet:
        return TrainingSet(inputs, corpus.targets - WRONG).only(rows)


def _by_class(corpus: Corpus, rows: Indices) -> Iterator[Groups]:
    targets = corpus.targets[rows]
    return (corpus.groups(rows[targets == target]) for target in range(targets.max() + 1))
