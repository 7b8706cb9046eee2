"""The one rule by which a judged group is accepted as a symbol.

It is the same for the model and for taught examples, on a page and for an isolated drawing.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.ink.drawing import NO_SYMBOL
from sketchd.model.validity import Judgement

# With its best label ruled out, a group takes another only if that has this share of the best's confidence.
_PLAUSIBLE_SHARE = 0.05


class Filter(NamedTuple):
    """What may be reported. Ink whose diagonal is less than `min_size` never is."""

    min_size: float = 0.0
    labels: Collection[str] | None = None  # None allows every label
    min_confidence: float = 0.0

    def allows(self, label: str) -> bool:
        return self.labels is None or label in self.labels or label == NO_SYMBOL


class Accepted(NamedTuple):
    row: int  # of the judgement
    label: str
    log_gain: float
    confidence: Floats  # for each label, and negative for those that are ruled out


def accept(
    judgement: Judgement, labels: Sequence[str], diagonals: Floats, wanted: Filter
) -> Iterator[Accepted]:
    """Each group whose likeliest allowed label gains something, and is sure enough."""
    log_gain, confidence = judgement
    least = np.maximum(_PLAUSIBLE_SHARE * confidence.max(axis=1), wanted.min_confidence)
    if wanted.labels is not None:
        confidence = np.where([wanted.allows(label) for label in labels], confidence, -1)
    best = np.arange(len(confidence)), confidence.argmax(axis=1)
    is_accepted = (log_gain[best] > 0) & (confidence[best] >= least) & (diagonals >= wanted.min_size)
    for row in is_accepted.nonzero()[0].tolist():
        column = best[1].item(row)
        yield Accepted(row, labels[column], log_gain.item(row, column), confidence[row].copy())
