"""Fit a preset's steps in order, each on scores from models that never saw the row's fold.

A later step then meets the same mistakes as it will on new ink, and the last table is a fair test.
"""

import signal
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from msgspec.structs import replace
from numpy.random import Generator

from sketchd.features.arrays import Floats, Indices
from sketchd.features.layout import context
from sketchd.model.hmm import Hmms
from sketchd.model.manifest import new_manifest
from sketchd.model.recipe import Step
from sketchd.model.step import Parts, Tables, side_by_side
from sketchd.model.validity import Grouping, OneClass
from sketchd_export.checkpoint import Checkpoint
from sketchd_export.estimators.base import Scorer
from sketchd_training.corpus import WRONG, Corpus
from sketchd_training.learners import Learner, SymbolLearner, fresh
from sketchd_training.presets import GROUPING, Preset

_NO_FOLD = -1  # leaving it out gives the model that is kept
_SAMPLE_ROWS = 500
# Parts are seldom shown alone, or a lone line would be rejected for being the start of a rectangle.
_PART_ALONE_SHARE = 0.03

OnProgress = Callable[[str, int, int], None]  # the task in hand, and how many of how many fits are done


class Fitted(NamedTuple):
    checkpoint: Checkpoint
    tables: Tables  # every step's held-out scores, for each row of the corpus


def fit_preset(
    preset: Preset, corpus: Corpus, labels: tuple[str, ...], rng: Generator, progress: OnProgress
) -> Fitted:
    recipe = preset.recipe
    if isinstance(recipe.validity, OneClass):
        recipe = replace(recipe, validity=replace(recipe.validity, bounds=corpus.size_bounds()))
    manifest = new_manifest(preset.name, labels, corpus.max_units, recipe)
    stack = _Stack(Checkpoint(manifest, hmms={}, estimators={}, sample_rows={}), corpus, rng)
    done, total = 0, len(preset.learners) * len(stack.folds) + 1
    for step in recipe.steps:
        progress(step.name, done, total)
        if step.name in preset.learners:
            for _ in stack.fit(step, preset.learners[step.name]):
                progress(step.name, done := done + 1, total)
        else:
            stack.compute(step)
    if isinstance(recipe.validity, Grouping):
        progress(recipe.validity.name, done, total)
        stack.fit_grouping(recipe.validity)
    return Fitted(stack.checkpoint, stack.tables)


class _FoldResult(NamedTuple):
    part: Hmms | Scorer
    rows: Indices
    scores: Floats  # for those rows


class _Stack:
    def __init__(self, checkpoint: Checkpoint, corpus: Corpus, rng: Generator) -> None:
        self.checkpoint = checkpoint
        self.tables: Tables = {}
        self.folds = [_NO_FOLD, *np.unique(corpus.folds).tolist()]  # each is left out in turn
        self._hmm_tables: dict[int, Tables] = {fold: {} for fold in self.folds}  # by each fold's own HMMs
        self._corpus, self._rng = corpus, rng
        self._rows = np.arange(len(corpus.targets))

    def compute(self, step: Step) -> None:
        inputs = {name: self.tables[name] for name in step.reads}
        self.tables |= _run(step, self._corpus, self._rows, inputs, {})

    def fit(self, step: Step, learner: Learner) -> Iterator[None]:
        """Yields as each fold is done."""
        seed = int(self._rng.integers(2**31))
        tasks = (
            delayed(_fit_without)(fold, step, learner, self._corpus, self._inputs(step, learner, fold), seed)
            for fold in self.folds
        )
        for fold, (part, rows, scores) in zip(self.folds, _in_parallel(tasks), strict=True):
            table = np.zeros((len(self._rows), scores.shape[1]), np.float32)
            table[rows] = scores
            held_out = self._corpus.folds == fold
            self.tables.setdefault(step.name, np.zeros_like(table))[held_out] = table[held_out]
            if isinstance(part, Hmms):
                self._hmm_tables[fold][step.name] = table
            if fold == _NO_FOLD:
                self._keep(step, part)
            yield

    def fit_grouping(self, rule: Grouping) -> None:
        rows, is_symbol = _grouping_rows(self._corpus, side_by_side(self.tables, rule.inputs), self._rng)
        network = fresh(GROUPING, [], int(self._rng.integers(2**31)))
        self.checkpoint.estimators[rule.name] = network.fit(rows, is_symbol)
        self.checkpoint.sample_rows[rule.name] = rows[self._sample(len(rows))]

    def _inputs(self, step: Step, learner: Learner, fold: int) -> Tables:
        # Each fit of the HMMs finds another optimum, with scores of its own. So a classifier must learn
        # on the scores of the very HMMs that it will be used with.
        tables = self.tables | self._hmm_tables[fold] if isinstance(learner, SymbolLearner) else self.tables
        return {name: tables[name] for name in step.reads}

    def _keep(self, step: Step, part: Hmms | Scorer) -> None:
        if isinstance(part, Hmms):
            self.checkpoint.hmms[step.name] = part
        else:
            sample = self._sample(len(self._rows))
            inputs = [self.tables[name][sample] for name in step.reads]
            self.checkpoint.estimators[step.name] = part
            self.checkpoint.sample_rows[step.name] = np.hstack(inputs)

    def _sample(self, count: int) -> Indices:
        return self._rng.permutation(count)[:_SAMPLE_ROWS]


def _in_parallel(tasks: Iterable[object]) -> Iterator[_FoldResult]:
    # On Ctrl-C joblib stops the workers. Left to hear it themselves, each would print a traceback.
    ignore_ctrl_c = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    yield from Parallel(n_jobs=-1, return_as="generator", **ignore_ctrl_c)(tasks)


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


def _grouping_rows(corpus: Corpus, evidence: Floats, rng: Generator) -> tuple[Floats, Indices]:
    """Each row's evidence and context on its page, and again alone for some; and whether it is a symbol."""
    is_symbol = corpus.targets != WRONG
    batches = corpus.in_batches(np.arange(len(is_symbol)))
    on_page = np.vstack(
        [context(groups, corpus.neighbours[rows]) for rows, groups in batches], dtype=np.float32
    )
    alone = rng.random(len(is_symbol)) < np.where(is_symbol | corpus.is_stray, 0.5, _PART_ALONE_SHARE)
    rows = np.block([[evidence, on_page], [evidence[alone], np.zeros_like(on_page[alone])]])
    return rows, np.concatenate((is_symbol, is_symbol[alone])).astype(np.intp)
