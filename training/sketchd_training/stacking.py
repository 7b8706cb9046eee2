"""Fit a preset's steps in order, each on scores from models that never saw the row's fold.

A later step then meets the same mistakes as it will on new ink, and the last table is a fair test.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Floats, Indices
from sketchd.model.hmm import Hmms
from sketchd.model.recipe import Step
from sketchd.model.step import Parts, Tables
from sketchd_export.checkpoint import Checkpoint
from sketchd_export.estimators.base import Scorer
from sketchd_training.corpus import WRONG, Corpus
from sketchd_training.learners import Learner, SymbolLearner
from sketchd_training.workers import NO_FOLD, in_parallel


class _FoldResult(NamedTuple):
    part: Hmms | Scorer
    rows: Indices
    scores: Floats  # for those rows


class Stack:
    def __init__(self, checkpoint: Checkpoint, corpus: Corpus, rng: Generator) -> None:
        self.tables: Tables = {}  # every step's held-out scores, for each row of the corpus
        self._folds = [NO_FOLD, *np.unique(corpus.folds).tolist()]  # each is left out in turn
        self._hmm_tables: dict[int, Tables] = {fold: {} for fold in self._folds}  # by each fold's own HMMs
        self._checkpoint, self._corpus, self._rng = checkpoint, corpus, rng
        self._rows = np.arange(len(corpus.targets))

    def compute(self, step: Step) -> None:
        inputs = {name: self.tables[name] for name in step.reads}
        self.tables |= _run(step, self._corpus, self._rows, inputs, {})

    def fit(self, step: Step, learner: Learner) -> Iterator[str]:
        """Yields the step's name before each fit is awaited."""
        seed = int(self._rng.integers(2**31))
        calls = (
            (fold, step, learner, self._corpus, self._inputs(step, learner, fold), seed)
            for fold in self._folds
        )
        yield step.name
        for fold, (part, rows, scores) in zip(self._folds, in_parallel(_fit_without, calls), strict=True):
            table = np.zeros((len(self._rows), scores.shape[1]), np.float32)
            table[rows] = scores
            held_out = self._corpus.folds == fold
            self.tables.setdefault(step.name, np.zeros_like(table))[held_out] = table[held_out]
            if isinstance(part, Hmms):
                self._hmm_tables[fold][step.name] = table
            if fold != NO_FOLD:
                yield step.name
            elif isinstance(part, Hmms):
                self._checkpoint.hmms[step.name] = part
            else:
                self._checkpoint.keep(step.name, part, [self.tables[name] for name in step.reads], self._rng)

    def _inputs(self, step: Step, learner: Learner, fold: int) -> Tables:
        # Each fit of the HMMs finds another optimum, with scores of its own. So a classifier must learn
        # on the scores of the very HMMs that it will be used with.
        tables = self.tables | self._hmm_tables[fold] if isinstance(learner, SymbolLearner) else self.tables
        return {name: tables[name] for name in step.reads}


def _fit_without(
    fold: int, step: Step, learner: Learner, corpus: Corpus, inputs: Tables, seed: int
) -> _FoldResult:
    """Fit on the other folds, then score this one; and with HMMs, every true symbol too."""
    part = learner.fit(corpus, np.flatnonzero(corpus.folds != fold), list(inputs.values()), seed)
    wanted = corpus.folds == fold
    wanted[0] = True  # so that the table's width is known
    rows = np.flatnonzero(wanted | (corpus.targets != WRONG) if isinstance(part, Hmms) else wanted)
    parts = {step.name: part if isinstance(part, Hmms) else part.decision_function}
    return _FoldResult(part, rows, _run(step, corpus, rows, inputs, parts)[step.name])


def _run(step: Step, corpus: Corpus, rows: Indices, inputs: Tables, parts: Parts) -> Tables:
    """The tables that a step adds, for these rows."""
    outputs: Tables = {}
    done = 0
    for batch, groups in corpus.in_batches(rows):
        tables = {name: table[batch] for name, table in inputs.items()}
        step.run(groups, tables, parts)
        for name in step.writes:
            if name not in outputs:
                outputs[name] = np.empty((len(rows), tables[name].shape[1]), np.float32)
            outputs[name][done : done + len(batch)] = tables[name]
        done += len(batch)
    return outputs
