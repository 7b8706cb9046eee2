"""Rebuild the network that compares ink with taught examples: python -m sketchd_training.bundled.likeness

It sees synthetic ink alone. Each drawing must pick out another of its symbol from among hundreds, which
include the symbol's near relation. With that other taken away it must answer "none", and so must doodles.
"""

from pathlib import Path

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.misc.optimizers import adam
from numpy.random import Generator

from sketchd.features.arrays import Floats
from sketchd.features.groups import as_groups, batches
from sketchd.ink.drawing import Drawing
from sketchd.model.likeness import SHARPNESS, WEIGHTS, Weights, views
from sketchd_training.synthesis.curves import stroke_of
from sketchd_training.synthesis.doodles import doodle, writing
from sketchd_training.synthesis.invention import family
from sketchd_training.synthesis.variation import Turn
from sketchd_training.workers import in_parallel

_LOTS, _FAMILIES = 120, 100  # in each lot
_STRAYS, _WRITING_SHARE = 12_000, 0.7
_DRAWINGS = 3  # of each symbol
_TURNS = Turn(1, False), Turn(1j, False), Turn(-1, True), Turn(1j, True)  # a turned symbol is a new one
_VIEW_WEIGHTS = 1, 0.7, 0.5, 1
_HIDDEN, _OUTPUTS = 384, 96
_STEPS = (2e-3, 600), (6e-4, 300), (1.5e-4, 150)  # the size of step, and how many
_BATCH = 192  # families
_EVEN_LIKENESS = 0.6  # higher than in use, since a batch offers so many examples
_NOISE = 0.15  # standard deviations, added to the inputs


def invented_views(seed: int, families: int) -> list[Floats]:
    """Each view as (families, 2 relations, drawings, values)."""
    rng = np.random.default_rng(seed)
    inks = [ink for _ in range(families) for symbol in family(rng, _DRAWINGS) for ink in symbol]
    tables = _views([Drawing([*map(turn.of_stroke, ink)]) for turn in _TURNS for ink in inks])
    return [table.reshape(families * len(_TURNS), 2, _DRAWINGS, -1) for table in tables]


def stray_inputs(rng: Generator, count: int) -> Floats:
    makers = (writing if rng.random() < _WRITING_SHARE else doodle for _ in range(count))
    return np.hstack(_views([Drawing([*map(stroke_of, make(rng))]) for make in makers]))


def fit(
    tables: list[Floats], strays: Floats, rng: Generator, steps: tuple[tuple[float, int], ...] = _STEPS
) -> Weights:
    inputs = np.concatenate(tables, axis=-1)
    width = inputs.shape[-1]
    centre = inputs.mean(axis=(0, 1, 2), dtype=np.float64).astype(np.float32)
    scales = [weight / t.std(axis=(0, 1, 2)).mean() for t, weight in zip(tables, _VIEW_WEIGHTS, strict=True)]
    scale = np.repeat(scales, [table.shape[-1] for table in tables]).astype(np.float32)

    def loss(fitted: list[Floats], _: int) -> Floats:
        chosen = inputs[rng.choice(len(inputs), min(_BATCH, len(inputs)), replace=False)]
        examples, others = (
            chosen[:, :, which].reshape(-1, width) for which in rng.permutation(_DRAWINGS)[:2]
        )
        rows = np.vstack((examples, others, rng.choice(strays, len(chosen) // 2)))
        rows += _NOISE * rng.standard_normal(rows.shape, np.float32) / scale
        vectors, biases = Weights(centre, scale, *fitted).outputs(rows)
        count = len(examples)
        odds = anp.exp(SHARPNESS * (vectors[count:] @ vectors[:count].T + biases[count:] - _EVEN_LIKENESS))
        right = anp.diag(odds[:count])
        wrong_or_none = 1 + anp.sum(odds * (1 - np.eye(*odds.shape, dtype=np.float32)), axis=1)
        missed, accepted = anp.log(1 + wrong_or_none[:count] / right), anp.log(wrong_or_none)
        total: Floats = anp.mean(missed + accepted[:count]) + anp.mean(accepted[count:])
        return total

    shapes = (width, _HIDDEN), (_HIDDEN,), (_HIDDEN, 1 + _OUTPUTS), (width, 1 + _OUTPUTS)
    fitted = [rng.standard_normal(shape, np.float32) / shape[0] ** 0.5 for shape in shapes]
    for size, count in steps:
        fitted = adam(grad(loss), fitted, num_iters=count, step_size=size, b2=0.99)
    return Weights(centre, scale, *fitted)


def rebuild(path: Path) -> None:
    lots = in_parallel(invented_views, ((seed, _FAMILIES) for seed in range(_LOTS)))
    tables, rng = [np.concatenate(table) for table in zip(*lots, strict=True)], np.random.default_rng(0)
    weights = fit(tables, stray_inputs(rng, _STRAYS), rng)
    np.savez(path, **{name: array.astype(np.float16) for name, array in weights._asdict().items()})


def _views(drawings: list[Drawing]) -> list[Floats]:
    _, groups = as_groups(drawings, "strokes")
    tables = zip(*(views(groups.batch(which)) for which in batches(groups.sizes)), strict=True)
    return [np.vstack(table, dtype=np.float32) for table in tables]


if __name__ == "__main__":
    rebuild(WEIGHTS)
