"""From labelled ink to a checkpoint, with a test on examples that were not fitted."""

from collections.abc import Collection, Iterable
from ctypes import CDLL
from itertools import count

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from sketchd.features.arrays import Floats
from sketchd.ink.drawing import Drawing
from sketchd.model.manifest import new_manifest
from sketchd.model.step import side_by_side
from sketchd.model.validity import Grouping, OneClass
from sketchd_export.checkpoint import Checkpoint
from sketchd_export.estimators.network import Network
from sketchd_training.context.networks import AFFINITIES, ROLES, fit_context, propose
from sketchd_training.examples.gathering import SYNTHETIC, gather
from sketchd_training.fitting.corpus import Corpus, build_corpus, longest_symbol
from sketchd_training.fitting.fitter import Fitter
from sketchd_training.fitting.grouping import GROUPING, context_rows, grouping_training_set
from sketchd_training.fitting.held_out import HeldOut
from sketchd_training.fitting.stacking import stack
from sketchd_training.practice.pages import practice_pages
from sketchd_training.practice.truth import Truth, gather_truth
from sketchd_training.presets import Preset
from sketchd_training.workers import OnProgress, workers_importing


def train(
    drawings: Iterable[Drawing],
    preset: Preset,
    seed: int = 0,
    progress: OnProgress = lambda *_: None,
    shapeless: Collection[str] | None = None,
) -> tuple[Checkpoint, HeldOut]:
    """The same drawings, preset and seed give the same checkpoint. `shapeless` is found if not given."""
    rng, recipe = np.random.default_rng(seed), preset.recipe
    examples, rule = gather(drawings, rng, shapeless, recipe.outlined), recipe.validity
    if preset.shapes:
        examples = preset.shapes.added_to(examples, rng)
    groups = isinstance(rule, Grouping)  # if not, it needs no wrong groupings
    with workers_importing(stack.__module__):
        truth = gather_truth(practice_pages(examples, rng, varied=groups), recipe.units)
    most = longest_symbol(truth, examples.labels, recipe.units)
    manifest = new_manifest(preset.name, examples.labels, examples.shapeless * groups, most, recipe)
    checkpoint = Checkpoint(manifest, hmms={}, estimators={}, sample_rows={})
    by_writer, folds, is_short = examples.by_writer, len(examples.folds), examples.are_few
    # Networks learn from the made-up pages more than from the few examples on them, so halves are enough.
    network_folds = 2 if is_short else folds
    del examples  # the ink is all measured, and can take much memory
    _return_freed_memory()

    done, fits = count(), _count_fits(preset, folds, network_folds)
    with Fitter(checkpoint, rng, lambda name: progress(name, next(done), fits), network_folds) as fitter:
        if isinstance(rule, Grouping):
            corpus, probabilities = _fit_with_grouping(truth, preset, rule, fitter, rng, is_short=is_short)
        else:
            corpus, probabilities = _fit_with_bounds(truth, preset, rule, fitter, rng)
        fitter.collect()

    truths, guesses = corpus.targets, probabilities.argmax(axis=1)
    tested = [place for place, writer in enumerate(corpus.writers) if writer != SYNTHETIC]
    named = (
        [manifest.labels[index] for index in each[corpus.is_original][tested]] for each in (truths, guesses)
    )
    return checkpoint, HeldOut(by_writer, folds, [corpus.writers[place] for place in tested], *named)


def _count_fits(preset: Preset, folds: int, network_folds: int) -> int:
    """Each step is fitted without each fold and on everything, and the grouping network only once."""
    estimators = [getattr(learner, "estimator", None) for learner in preset.learners.values()]
    groups = isinstance(preset.recipe.validity, Grouping)
    estimators += [AFFINITIES, ROLES] * groups
    return sum(1 + (network_folds if isinstance(each, Network) else folds) for each in estimators) + groups


def _return_freed_memory() -> None:
    """glibc would keep what the strokes' many small arrays took. Other C libraries have no such call."""
    if trim := getattr(CDLL(None), "malloc_trim", None):
        trim(0)


def _fit_with_grouping(
    truth: Truth, preset: Preset, rule: Grouping, fitter: Fitter, rng: Generator, *, is_short: bool
) -> tuple[Corpus, Floats]:
    """Gives the corpus and its held-out probabilities."""
    manifest = fitter.checkpoint.manifest
    assert preset.recipe.context  # the grouping network reads their estimates
    context = fit_context(truth, preset.recipe.context, fitter, rng, is_short=is_short)
    proposals = propose(context, preset.recipe.context, manifest.max_units)
    corpus, proposed = build_corpus(truth, manifest.labels, proposals, rng)
    del proposals  # most were not kept
    tables = stack(preset.recipe, preset.learners, corpus, fitter)
    probabilities, evidence = tables[preset.recipe.probabilities], side_by_side(tables, rule.inputs)
    placed = context_rows(context, rule.blocks, proposed, probabilities)
    fitter.fit_last(rule.name, GROUPING, grouping_training_set(corpus, proposed, evidence, placed, rng))
    return corpus, probabilities


def _fit_with_bounds(
    truth: Truth, preset: Preset, rule: OneClass, fitter: Fitter, rng: Generator
) -> tuple[Corpus, Floats]:
    """Likewise, from true symbols alone."""
    checkpoint = fitter.checkpoint
    corpus, _ = build_corpus(truth, checkpoint.manifest.labels, [], rng)
    bounded = replace(preset.recipe, validity=replace(rule, bounds=corpus.size_bounds()))
    checkpoint.manifest = replace(checkpoint.manifest, recipe=bounded)
    return corpus, stack(preset.recipe, preset.learners, corpus, fitter)[preset.recipe.probabilities]
