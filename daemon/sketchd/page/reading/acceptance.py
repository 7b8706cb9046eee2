"""The one rule by which a judged group is accepted as a symbol.

It is the same for the model and for taught examples, on a page and for an isolated drawing.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.pieces import Piece
from sketchd.ink.drawing import NO_SYMBOL
from sketchd.model.scoring import Model
from sketchd.model.validity import Judgement
from sketchd.page.geometry.fitting import fit_outline

# With its best label ruled out, a group takes another only if that has this share of the best's confidence.
_PLAUSIBLE_SHARE = 0.05
# A rectangle on its corner looks like a diamond, and only the fit can tell. So if the ink does not support
# the first label, the second takes over its confidence.
_HEIRS = {"diamond": "rectangle"}


class Filter(NamedTuple):
    """What may be reported. Ink whose diagonal is less than `min_size` never is."""

    min_size: float = 0.0
    labels: Collection[str] | None = None  # None allows every label
    min_confidence: float = 0.0
    for_gestures: bool = False  # a gesture may run a command, so a match with an example must be closer

    def allows(self, label: str) -> bool:
        return self.labels is None or label in self.labels or label == NO_SYMBOL


class Accepted(NamedTuple):
    row: int  # of the judgement
    label: str
    log_gain: float
    confidence: Floats  # for each label, and negative for those that are ruled out


def accept(
    judgement: Judgement,
    labels: Sequence[str],
    diagonals: Floats,
    wanted: Filter,
    is_supported: Callable[[int, str], bool] = lambda *_: True,
) -> Iterator[Accepted]:
    """Each group with its likeliest label that is allowed and supported, if that gains and is sure enough.

    `is_supported` says whether a row's ink supports a label. It is costly, so it is asked last.
    """
    log_gain, confidence = judgement
    least = np.maximum(_PLAUSIBLE_SHARE * confidence.max(axis=1), wanted.min_confidence)
    if wanted.labels is not None:
        confidence = np.where([wanted.allows(label) for label in labels], confidence, -1)
    would_do = (log_gain > 0) & (confidence >= least[:, None])
    for row in (would_do.any(axis=1) & (diagonals >= wanted.min_size)).nonzero()[0].tolist():
        gains, shares = log_gain[row].copy(), confidence[row].copy()
        while gains[best := int(shares.argmax())] > 0 and shares[best] >= least[row]:
            if is_supported(row, labels[best]):
                yield Accepted(row, labels[best], gains.item(best), shares)
                break
            if (heir := _HEIRS.get(labels[best])) in labels and shares[to := labels.index(heir)] >= 0:
                gains[to], shares[to] = gains[best], shares[to] + shares[best]
            shares[best] = -1


def supports(model: Model, label: str, pieces: Iterable[Piece]) -> bool:
    """Whether the ink has all that the label's outline implies and nothing else, if the model asks that."""
    if label not in model.manifest.recipe.outlined:
        return True
    fit = fit_outline(label, [piece.ink().xy for piece in pieces])
    return fit is not None and fit.is_supported
