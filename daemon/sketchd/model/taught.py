"""The examples that a user has taught, and how surely other ink is one of them.

Nothing is fitted: ink is compared with each example by `likeness`. So teaching is instant, and the examples
mean the same under any model.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices
from sketchd.features.groups import Groups, as_groups
from sketchd.features.pieces import UnitKind
from sketchd.model.examples import Example
from sketchd.model.likeness import SHARPNESS, describe, unit

_EVEN_LIKENESS = 0.25  # at which ink is as likely to be the taught symbol as not
_RIVALRY = 0.27  # so much more is needed where the model is sure of a label of its own
_KIN_LIKENESS = 0.3  # examples of a label that are less alike are different ways to draw it
_BATCH = 16  # examples; more would raise the daemon's peak memory


class Known(NamedTuple):
    """What is kept of an example. Its ink stays on disk."""

    path: Path
    label: str
    units: int
    vector: Floats


class Taught:
    def __init__(self, known: Sequence[Known] = ()) -> None:
        self.known = tuple(known)  # oldest first
        # Newest first, so that a tie goes to what was taught last.
        self.labels = tuple(dict.fromkeys(each.label for each in reversed(known)))

    def __bool__(self) -> bool:
        return bool(self.known)

    def plus(self, examples: Iterable[Example], kind: UnitKind) -> "Taught":
        known = list(self.known)
        unread = iter(examples)
        while batch := list(islice(unread, _BATCH)):
            _, groups = as_groups([example.drawing for example in batch], kind)
            for example, units, vector in zip(
                batch, groups.sizes.tolist(), describe(groups)[:, 1:], strict=True
            ):
                known.append(Known(example.path, example.label, units, vector))
        return Taught(known)

    def minus(self, paths: Collection[Path]) -> "Taught":
        return Taught([each for each in self.known if each.path not in paths])

    @cached_property
    def sizes(self) -> frozenset[int]:
        """The numbers of units that are worth comparing: people lift the pen more or less often."""
        counts = {each.units for each in self.known}
        return frozenset().union(*(range(max(count // 2 - 1, 1), count + 3) for count in counts))

    @cached_property
    def most_units(self) -> dict[str, int]:
        """In any example of each label."""
        return {each.label: each.units for each in sorted(self.known, key=lambda each: each.units)}

    def likeness(self, groups: Groups) -> Floats:
        """(groups, labels): to the nearest example of each."""
        prototypes, starts = self._prototypes
        described = describe(groups)
        nearest: Floats = (
            np.maximum.reduceat(described[:, 1:] @ prototypes.T, starts, axis=1) + described[:, :1]
        )
        return nearest

    @staticmethod
    def log_odds(likeness: Floats, rival: Floats) -> Floats:
        """Of each label against none of them. `rival` is the model's own best confidence in each group."""
        return SHARPNESS * (likeness - _EVEN_LIKENESS - _RIVALRY * rival[:, None])

    @cached_property
    def _prototypes(self) -> tuple[Floats, Indices]:
        """Each example drawn towards its kin, which evens out its accidents; and where each label's begin."""
        by_label: dict[str, list[Floats]] = {label: [] for label in self.labels}
        for each in self.known:
            by_label[each.label].append(each.vector)
        blends = [
            np.maximum(own @ own.T - _KIN_LIKENESS, 0) @ own for own in map(np.array, by_label.values())
        ]
        counts = np.array([len(blend) for blend in blends])
        return unit(np.concatenate(blends)), counts.cumsum() - counts
