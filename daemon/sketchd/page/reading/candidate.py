"""A group of units that could be a symbol, and what a page allows to be one."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices, Mask
from sketchd.ink.drawing import NO_SYMBOL

# With its best label ruled out, a group takes another only if that is nearly as good.
_PLAUSIBLE_SHARE = 0.05

Key = tuple[tuple[int, ...], str, bool]


class Candidate(NamedTuple):
    units: tuple[int, ...]
    log_gain: float
    label: str
    labels: tuple[str, ...]
    confidence: Floats  # for each of `labels`
    era: int = 0  # see `Candidates.outdate`
    basis: Literal["model", "example", "correction"] = "model"

    @property
    def key(self) -> Key:
        """What makes it the same symbol as before."""
        return self.units, self.label, self.basis == "correction"


class Filter(NamedTuple):
    """What may be reported. Ink whose diagonal is less than `min_size` never is."""

    min_size: float = 0.0
    labels: Collection[str] | None = None  # None allows every label
    min_confidence: float = 0.0

    def allows(self, label: str) -> bool:
        return self.labels is None or label in self.labels or label == NO_SYMBOL

    def choose(self, confidence: Floats, labels: Sequence[str]) -> tuple[Floats, Indices, Mask]:
        """`confidence` with -1 where it is ruled out; each row's best label; and whether that will do."""
        least = np.maximum(_PLAUSIBLE_SHARE * confidence.max(axis=1), self.min_confidence)
        if self.labels is not None:
            confidence = np.where([self.allows(label) for label in labels], confidence, -1)
        return confidence, confidence.argmax(axis=1), confidence.max(axis=1) >= least
