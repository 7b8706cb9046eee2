"""From labelled ink to a checkpoint, with a test on examples that were not fitted."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from sketchd.ink.drawing import Drawing
from sketchd.model.manifest import new_manifest
from sketchd.model.step import side_by_side
from sketchd.model.validity import Grouping, OneClass
from sketchd_export.checkpoint import Checkpoint
from sketchd_training.corpus import build_corpus, longest_symbol
from sketchd_training.examples import Examples, gather
from sketchd_training.grouping import GROUPING, context_rows, grouping_lesson
from sketchd_training.learners import fresh
from sketchd_training.practice import practice_pages
from sketchd_training.presets import Preset
from sketchd_training.stacking import Stack
from sketchd_training.survey import Survey
from sketchd_training.truth import gather_truth
from sketchd_training.workers import OnProgress


@dataclass(frozen=True)
class HeldOut:
    """How each example was labelled by the models of the fold that left it out."""

    by_writer: bool
    folds: int
    writers: list[str | None]
    truths: list[str]
    guesses: list[str]

    def summary(self) -> Iterator[str]:
        mistakes = Counter(pair for pair in zip(self.truths, self.guesses, strict=True) if pair[0] != pair[1])
        unseen = "writers" if self.by_writer else "examples"
        right = 1 - mistakes.total() / len(self.truths)
        tested = f"{unseen} not fitted ({self.folds} folds)"
        yield f"{right:.1%} of {len(self.truths):,} symbols labelled right on {tested}."
        hits: dict[str | None, list[bool]] = {}
        for writer, truth, guess in zip(self.writers, self.truths, self.guesses, strict=True):
            hits.setdefault(writer, []).append(truth == guess)
        if len(hits) > 1:
            ranked = sorted(
                (float(np.mean(theirs)), "unnamed" if writer is None else repr(writer))
                for writer, theirs in hits.items()
            )
            yield "By writer, worst first: " + ", ".join(
                f"{writer} {share:.1%}" for share, writer in ranked[:20]
            )
        if mistakes:
            common = mistakes.most_common(5)
            yield "Most confused: " + ", ".join(
                f"{truth!r} as {guess!r} ({count})" for (truth, guess), count in common
            )


def train(
    drawings: Iterable[Drawing],
    preset: Preset,
    seed: int = 0,
    progress: OnProgress = lambda *_: None,
    shapeless: Collection[str] | None = None,
) -> tuple[Checkpoint, HeldOut]:
    """The same drawings, preset and seed give the same checkpoint. `shapeless` is found if not given."""
    rng = np.random.default_rng(seed)
    fitting = _Fitting(gather(drawings, rng, shapeless), preset, rng)
    for done, task in enumerate(fitting.run()):
        progress(task, done, fitting.fits)
    return fitting.checkpoint, fitting.held_out()


class _Fitting:
    def __init__(self, examples: Examples, preset: Preset, rng: Generator) -> None:
        self._examples, self._preset, self._rng = examples, preset, rng
        groups = isinstance(preset.recipe.validity, Grouping)  # if not, it needs no wrong groupings
        self.fits = (len(preset.learners) + 2 * groups) * (len(examples.folds) + 1) + groups
        self._truth = gather_truth(practice_pages(examples, rng, varied=groups), preset.recipe.units)
        most = longest_symbol(self._truth, examples.labels, preset.recipe.units)
        manifest = new_manifest(
            preset.name, examples.labels, examples.shapeless * groups, most, preset.recipe
        )
        self.checkpoint = Checkpoint(manifest, hmms={}, estimators={}, sample_rows={})

    def run(self) -> Iterator[str]:
        """Yields the name of each fit as it begins."""
        recipe, rng = self._preset.recipe, self._rng
        rule, proposals = recipe.validity, []
        if isinstance(rule, Grouping):
            survey = Survey(self._truth, self.checkpoint.manifest, rng)
            yield from survey.fit(rule, self.checkpoint)
            proposals = survey.proposals()
        self._corpus, proposed = build_corpus(self._truth, self._examples.labels, proposals, rng)

        stack = Stack(self.checkpoint, self._corpus, rng)
        for step in recipe.steps:
            if step.name in self._preset.learners:
                yield from stack.fit(step, self._preset.learners[step.name])
            else:
                stack.compute(step)
        self._probabilities = stack.tables[recipe.probabilities]

        if isinstance(rule, OneClass):
            bounded = replace(recipe, validity=replace(rule, bounds=self._corpus.size_bounds()))
            self.checkpoint.manifest = replace(self.checkpoint.manifest, recipe=bounded)
            return
        yield rule.name
        context = context_rows(rule, survey.sheet, proposed, self._probabilities)
        evidence = side_by_side(stack.tables, rule.inputs)
        rows, targets, weights = grouping_lesson(self._corpus, proposed, evidence, context, rng)
        network = fresh(GROUPING, [], int(rng.integers(2**31))).fit(rows.copy(), targets, weights)
        self.checkpoint.keep(rule.name, network, [rows], rng)

    def held_out(self) -> HeldOut:
        examples, corpus = self._examples, self._corpus
        truths, guesses = corpus.targets, self._probabilities.argmax(axis=1)
        named = ([examples.labels[index] for index in each[corpus.is_original]] for each in (truths, guesses))
        return HeldOut(examples.by_writer, len(examples.folds), corpus.writers, *named)
