"""The examples that a user has taught, and how surely other ink is one of them.

Teaching fits nothing: ink is compared with each example. So it is instant, and the examples mean the same
under any model.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices
from sketchd.features.groups import Groups, as_groups
from sketchd.features.pieces import UnitKind
from sketchd.model.examples import Example
from sketchd.model.likeness import describe, manifest, prototypes, similarity

_BATCH = 16  # examples; more would raise the daemon's peak memory


class Known(NamedTuple):
    """What is kept of an example. Its ink stays on disk."""

    path: Path
    label: str
    units: int
    description: Floats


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
                known.append(Known(example.path, example.label, units, row))
        return Taught(known)

    def minus(self, paths: Collection[Path]) -> "Taught":
        return Taught([each for each in self.known if each.path not in paths])

    @cached_property
    def sizes(self) -> frozenset[int]:
        """The numbers of units that are worth comparing: people lift the pen more or less often."""
        if not self.known:
            return frozenset()
        share, extra = manifest().decision.least_unit_share, manifest().decision.most_extra_units
        counts = {each.units for each in self.known}
        return frozenset().union(*(range(ceil(share * count), count + extra + 1) for count in counts))

    @cached_property
    def usual_units(self) -> Floats:
        """For each label, the mean number in its examples."""
        return np.array([np.mean([each.units for each in examples]) for examples in self._by_label])

    def likeness(self, groups: Groups) -> Floats:
        """(groups, labels): the log odds that a group, drawn alone, has that label and is not untaught."""
        rows, counts = self._prototypes
        nearest = np.maximum.reduceat(similarity(describe(groups), rows), counts.cumsum() - counts, axis=1)
        return manifest().decision.log_odds(nearest, counts)

    @cached_property
    def _by_label(self) -> list[list[Known]]:
        by_label: dict[str, list[Known]] = {label: [] for label in self.labels}
        for each in self.known:
            by_label[each.label].append(each)
        return list(by_label.values())

    @cached_property
    def _prototypes(self) -> tuple[Floats, Indices]:
        """A row for each example, label by label; and how many each label has."""
        blocks = [
            prototypes(np.array([each.description for each in examples])) for examples in self._by_label
        ]
        return np.concatenate(blocks), np.array([len(block) for block in blocks])
