"""Fit a preset's steps in order, each on scores from models that never saw the row's fold.

A later step then meets the same mistakes as it will on new ink, and the last table is a fair test.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices, Mask
from sketchd.model.hmm import Hmms
from sketchd.model.recipe import Recipe, Step
from sketchd.model.step import Parts, Tables
from sketchd_training.fitting.corpus import WRONG, Corpus
from sketchd_training.fitting.fitter import NO_FOLD, Fitter
from sketchd_training.fitting.learners import HmmLearner, Learner, ScorerLearner, SymbolLearner
from sketchd_training.fitting.training_set import Selection, TrainingSet


class _FittedHmms(NamedTuple):
    hmms: Hmms
    scores: Floats  # for the fold left out and for every true symbol; zeros for other rows


def stack(recipe: Recipe, learners: Mapping[str, Learner], corpus: Corpus, fitter: Fitter) -> Tables:
    """The held-out probabilities and the evidence for validity, for each row of the corpus."""
    return _Stack(corpus, fitter).run(recipe, learners)


class _Stack:
    def __init__(self, corpus: Corpus, fitter: Fitter) -> None:
        self._corpus, self._fitter = corpus, fitter
        self._tables: Tables = {}
        # For each fold, the scores by the HMMs that left it out.
        self._hmm_tables: dict[int, Tables] = {
            fold: {} for fold in (NO_FOLD, *np.unique(corpus.folds).tolist())
        }

    def run(self, recipe: Recipe, learners: Mapping[str, Learner]) -> Tables:
        # HMMs read only ink, so workers can fit them while the first views are computed here.
        hmm_fits = {
            step.name: self._fitter.start(
                _fit_hmms, [(fold, step, learner, self._corpus) for fold in self._hmm_tables]
            )
            for step in recipe.steps
            if isinstance(learner := learners.get(step.name), HmmLearner)
        }
        waiting: list[Step] = []  # to be run together, since views share measurements
        for index, step in enumerate(recipe.steps):
            if (learner := learners.get(step.name)) is None:
                waiting.append(step)
                continue
            self._compute(waiting)
            waiting = []
            if isinstance(learner, HmmLearner):
                self._await_hmms(step.name, hmm_fits[step.name])
            else:
                self._fit(step, learner)
            later = (name for each in recipe.steps[index + 1 :] for name in each.reads)
            for name in self._tables.keys() - {recipe.probabilities, *recipe.validity.inputs, *later}:
                del self._tables[name]
        self._compute(waiting)
        return self._tables

    def _compute(self, steps: Sequence[Step]) -> None:
        if steps:
            self._tables |= _run(steps, self._corpus, np.arange(len(self._corpus)), self._tables, {})

    def _await_hmms(self, name: str, fits: Iterator[_FittedHmms]) -> None:
        self._fitter.new_seed()  # every step takes one, so a later step's does not depend on this one's kind
        for fold, (hmms, scores) in zip(self._hmm_tables, fits, strict=True):
            self._fitter.on_fit(name)
            self._hmm_tables[fold][name] = scores
            if fold == NO_FOLD:
                self._fitter.checkpoint.hmms[name] = hmms
            else:
                held_out = self._corpus.folds == fold
                self._put(name, held_out, scores[held_out])

    def _fit(self, step: Step, learner: ScorerLearner) -> None:
        corpus = self._corpus
        folds = self._fitter.folds_for(learner.estimator, corpus.folds)

        def inputs_in(tables: Tables) -> Selection:
            return Selection.all_of(*(tables[name] for name in step.reads))

        def set_without(fold: int) -> TrainingSet:
            # Each fit of the HMMs finds another optimum, with scores of its own. So a classifier must learn
            # on the scores of the very HMMs that it will be used with.
            own = self._hmm_tables[fold] if isinstance(learner, SymbolLearner) else {}
            return learner.training_set(corpus, np.flatnonzero(folds != fold), inputs_in(self._tables | own))

        inputs, each_fold = inputs_in(self._tables), np.unique(folds).tolist()
        fits = self._fitter.fit_by_fold(step.name, learner.estimator, inputs, each_fold, set_without)
        for fold, fitted in fits:
            self._put(step.name, folds == fold, fitted.decision_function(inputs.only(folds == fold)))

    def _put(self, name: str, rows: Mask, scores: Floats) -> None:
        if name not in self._tables:
            self._tables[name] = np.empty((len(self._corpus), scores.shape[1]), np.float32)
        self._tables[name][rows] = scores


def _fit_hmms(fold: int, step: Step, learner: HmmLearner, corpus: Corpus) -> _FittedHmms:
    hmms = learner.fit(corpus, np.flatnonzero(corpus.folds != fold))
    wanted = np.flatnonzero((corpus.folds == fold) | (corpus.targets != WRONG))
    return _FittedHmms(hmms, _run([step], corpus, wanted, {}, {step.name: hmms})[step.name])


def _run(steps: Sequence[Step], corpus: Corpus, rows: Indices, inputs: Tables, parts: Parts) -> Tables:
    """The tables that these steps add, with only these rows filled in."""
    outputs: Tables = {}
    for batch, groups in corpus.in_batches(rows):
        for step in steps:
            tables = {name: (outputs if name in outputs else inputs)[name][batch] for name in step.reads}
            step.run(groups, tables, parts)
            for name in step.writes:
                if name not in outputs:
                    outputs[name] = np.zeros((len(corpus), tables[name].shape[1]), np.float32)
                outputs[name][batch] = tables[name]
    return outputs
