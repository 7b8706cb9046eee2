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
from sketchd.page.geometry.fitting import Fit, supported_fit

ARROW = "arrow"

# With its best label ruled out, a group takes another only if that has this share of the best's confidence.
_PLAUSIBLE_SHARE = 0.05
# A rectangle on its corner looks like a diamond, and only the fit can tell. So if the ink does not support
# the first label, the second takes over its confidence.
_HEIRS = {"diamond": "rectangle", "parallelogram": "rectangle"}
# A small head or a slight lean hardly changes a shape's look, and only the fit can tell. So the second
# label takes over from the first, if it is plausible and the ink supports it.
_SPECIAL_CASES = {"polyline": ARROW, "curve": ARROW, "rectangle": "parallelogram"}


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
            if (special := _SPECIAL_CASES.get(labels[best])) and special in labels:
                to = labels.index(special)
                if shares[to] > _PLAUSIBLE_SHARE * shares[best] and is_supported(row, special):
                    gains[to], shares[to], shares[best] = gains[best], shares[to] + shares[best], 0
                    best = to
            if is_supported(row, labels[best]):
                yield Accepted(row, labels[best], gains.item(best), shares)
                break
            if (heir := _HEIRS.get(labels[best])) in labels and shares[to := labels.index(heir)] >= 0:
                gains[to], shares[to] = gains[best], shares[to] + shares[best]
            shares[best] = -1


def supports(model: Model, label: str, fit_of: Callable[[str], Fit | None]) -> bool:
    """Whether the ink has all that the label's outline implies and nothing else, if the model asks that."""
    return label not in model.manifest.recipe.outlined or fit_of(label) is not None


def fit_pieces(pieces: Iterable[Piece], label: str) -> Fit | None:
    """The label's outline, if their ink supports it."""
    return supported_fit(label, [piece.ink().xy for piece in pieces])
