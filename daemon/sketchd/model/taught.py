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
from sketchd.model.swipes import like_swipes

_EVEN_LIKENESS = 0.25  # at which ink is as likely to be the taught symbol as not
_RIVALRY = 0.27  # so much more is needed where the model is sure of a label of its own
_SWIPE_RIVALRY = 0.32
_LEAST_BIAS = -0.25  # an example with less has its vector lengthened, or it might not even match itself
_KIN_LIKENESS = 0.3  # examples of a label that are less alike are different ways to draw it
_BATCH = 16  # examples; more would raise the daemon's peak memory


class Known(NamedTuple):
    """What is kept of an example. Its ink stays on disk."""

    path: Path
    label: str
    units: int
    described: Floats  # a row for the example, and then for any others that it stands for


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
            for example, units, row in zip(batch, groups.sizes.tolist(), describe(groups), strict=True):
                swipes = like_swipes(example.drawing)
                rows = np.vstack((row, describe(as_groups(swipes, kind)[1]))) if swipes else row[None]
                known.append(Known(example.path, example.label, units, rows))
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

    @cached_property
    def swipes(self) -> frozenset[str]:
        """The labels that have a straight stroke for an example."""
        return frozenset(each.label for each in self.known if len(each.described) > 1)

    def likeness(self, groups: Groups) -> Floats:
        """(groups, labels): to the nearest example of each."""
        prototypes, starts = self._prototypes
        described = describe(groups)
        each = described[:, 1:] @ prototypes.T
        nearest: Floats = np.maximum.reduceat(each, starts, axis=1) + described[:, :1]
        return nearest

    def log_odds(self, likeness: Floats, rival: Floats) -> Floats:
        """Of each label against none of them. `rival` is the model's own best confidence in each group."""
        rivalry: Floats = np.maximum(_RIVALRY * rival[:, None], self._least_rivalry)
        return SHARPNESS * (likeness - _EVEN_LIKENESS - rivalry)

    @cached_property
    def _least_rivalry(self) -> Floats:
        """For each label. Straight strokes are everywhere, whether or not the model calls them lines."""
        return np.array([_SWIPE_RIVALRY * (label in self.swipes) for label in self.labels], np.float32)

    @cached_property
    def _prototypes(self) -> tuple[Floats, Indices]:
        """A row for each thing to compare with, by label; and where each label's begin."""
        by_label: dict[str, list[Floats]] = {label: [] for label in self.labels}
        for each in self.known:
            by_label[each.label].append(each.described)
        blocks = [_prototypes_of(examples) for examples in by_label.values()]
        counts = np.array([len(block) for block in blocks])
        return np.concatenate(blocks), counts.cumsum() - counts


def _prototypes_of(examples: Sequence[Floats]) -> Floats:
    """One label's."""
    own = np.array([rows[0] for rows in examples])
    # Drawing each example towards its kin evens out its accidents.
    own[:, 1:] = unit(np.maximum(own[:, 1:] @ own[:, 1:].T - _KIN_LIKENESS, 0) @ own[:, 1:])
    described = np.concatenate((own, *(rows[1:] for rows in examples)))
    prototypes: Floats = described[:, 1:] * (1 + np.maximum(_LEAST_BIAS - described[:, :1], 0))
    return prototypes
