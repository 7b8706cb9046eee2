"""Fit a preset's steps in order, each on scores from models that never saw the row's fold.

A later step then meets the same mistakes in training as it will on new ink, and the last table is a fair test.
"""

from collections.abc import Callable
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
from sketchd_training.learners import Learner, fresh
from sketchd_training.presets import GROUPING, Preset

_SAMPLE_ROWS = 500
# A symbol must be found with nothing around it. Its first strokes are then a symbol too, if they look like one.
_PART_ALONE_SHARE = 0.05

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
    checkpoint = Checkpoint(new_manifest(preset.name, labels, corpus.max_units, recipe), {}, {}, {})
    everything = np.arange(len(corpus.targets))
    sample = np.sort(rng.permutation(everything)[:_SAMPLE_ROWS])
    held_out = [None, *np.unique(corpus.folds).tolist()]
    done, total = 0, len(preset.learners) * len(held_out) + 1
    tables: Tables = {}

    with Parallel(n_jobs=-1, return_as="generator") as parallel:
        for step in recipe.steps:
            progress(step.name, done, total)
            inputs = {name: tables[name] for name in step.reads}
            if step.name not in preset.learners:
                tables |= _run(step, corpus, everything, inputs, {})
                continue
            learner, seed = preset.learners[step.name], int(rng.integers(2**31))
            tasks = (delayed(_fit_without)(fold, step, learner, corpus, inputs, seed) for fold in held_out)
            for fold, result in zip(held_out, parallel(tasks), strict=True):
                if isinstance(result, Hmms):
                    checkpoint.hmms[step.name] = result
                elif isinstance(result, Scorer):
                    checkpoint.estimators[step.name] = result
                    checkpoint.sample_rows[step.name] = side_by_side(_some(inputs, sample), step.reads)
                else:
                    table = tables.setdefault(
                        step.name, np.empty((len(everything), result.shape[1]), np.float32)
                    )
                    table[corpus.folds == fold] = result
                progress(step.name, done := done + 1, total)

    if isinstance(rule := recipe.validity, Grouping):
        progress(rule.name, done, total)
        rows, is_symbol = _grouping_rows(corpus, side_by_side(tables, rule.inputs), rng)
        checkpoint.estimators[rule.name] = fresh(GROUPING, [], int(rng.integers(2**31))).fit(rows, is_symbol)
        checkpoint.sample_rows[rule.name] = rows[rng.permutation(len(rows))[:_SAMPLE_ROWS]]
    return Fitted(checkpoint, tables)


def _fit_without(
    fold: int | None, step: Step, learner: Learner, corpus: Corpus, inputs: Tables, seed: int
) -> Hmms | Scorer | Floats:
    """The fold's scores from a part fitted without it; or, for no fold, the part fitted on everything."""
    part = learner.fit(corpus, np.flatnonzero(corpus.folds != fold), list(inputs.values()), seed)
    if fold is None:
        return part
    parts = {step.name: part if isinstance(part, Hmms) else part.decision_function}
    return _run(step, corpus, np.flatnonzero(corpus.folds == fold), inputs, parts)[step.name]


def _run(step: Step, corpus: Corpus, rows: Indices, inputs: Tables, parts: Parts) -> Tables:
    """The tables that a step adds, for these rows."""
    outputs: dict[str, list[Floats]] = {}
    for batch, groups in corpus.in_batches(rows):
        tables = _some(inputs, batch)
        step.run(groups, tables, parts)
        for name in tables.keys() - inputs.keys():
            outputs.setdefault(name, []).append(tables[name].astype(np.float32))
    return {name: np.concatenate(pieces) for name, pieces in outputs.items()}


def _some(tables: Tables, rows: Indices) -> Tables:
    return {name: table[rows] for name, table in tables.items()}


def _grouping_rows(corpus: Corpus, evidence: Floats, rng: Generator) -> tuple[Floats, Indices]:
    """Each row's evidence and context on its page, and again alone for some; and whether it is a symbol."""
    is_symbol = corpus.targets != WRONG
    everything = np.arange(len(is_symbol))
    on_page = np.concatenate(
        [context(groups, corpus.neighbours[rows]) for rows, groups in corpus.in_batches(everything)]
    )
    alone = rng.random(len(is_symbol)) < np.where(is_symbol | corpus.is_stray, 0.5, _PART_ALONE_SHARE)
    rows = np.block(
        [[evidence, on_page.astype(np.float32)], [evidence[alone], np.zeros_like(on_page[alone], np.float32)]]
    )
    return rows, np.concatenate((is_symbol, is_symbol[alone])).astype(np.intp)
