"""What the network that tells symbols from wrong groupings learns from, on a page and alone."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Floats, slices
from sketchd.features.context import Context
from sketchd.features.group_blocks import PlacedGroups
from sketchd_export.estimators.network import OddsNetwork
from sketchd_training.fitting.corpus import WRONG, Corpus, Proposed
from sketchd_training.fitting.training_set import Selection, TrainingSet

GROUPING = OddsNetwork(hidden=(96, 48), passes=12)

# Parts are seldom shown alone, or a lone line would be rejected for being the start of a rectangle.
_PART_ALONE_SHARE = 0.03
_BATCH = 512


def context_rows(
    context: Context, blocks: Sequence[str], proposed: Proposed, probabilities: Floats
) -> Floats:
    winners = probabilities.argmax(axis=1)[proposed.rows]
    return np.vstack(
        [
            PlacedGroups(context, proposed.proposals[batch]).rows(blocks, winners[batch])
            for batch in slices(len(winners), _BATCH)
        ]
    )


def grouping_training_set(
    corpus: Corpus, proposed: Proposed, evidence: Floats, context: Floats, rng: Generator
) -> TrainingSet:
    """Each proposal in its context, and then some rows again with none."""
    is_symbol = corpus.targets != WRONG
    alone = rng.random(len(is_symbol)) < np.where(is_symbol | corpus.is_stray, 0.5, _PART_ALONE_SHARE)
    nothing = np.zeros((alone.sum(), context.shape[1]), np.float32)
    rows = np.block([[evidence[proposed.rows], context], [evidence[alone], nothing]])
    targets = np.concatenate((is_symbol[proposed.rows], is_symbol[alone])).astype(np.intp)
    weights = np.pad(proposed.weights, (0, len(nothing)), constant_values=1)
    return TrainingSet(Selection.all_of(rows), targets, weights)
