"""Which turns and reflections leave every label what it is.

A diagram may run down the page or across it, and a few pages will not show every way. So pages are also
practised turned, mirrored or drawn backwards, unless that would make one label look like another.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import pairwise_distances

from sketchd.features.arrays import Floats
from sketchd.ink.drawing import Drawing, Stroke
from sketchd_training.examples.shapeless import maps_of
from sketchd_training.synthesis.variation import Turn, backwards

_TURNS = [Turn(1j**quarters, mirrored) for mirrored in (False, True) for quarters in range(4)][1:]
_MOST_COMPARED = 60  # of a label
_MOST_MISTAKEN = 0.3  # of a label's changed examples


class Symmetry:
    def __init__(self, by_label: Sequence[Sequence[Drawing]]) -> None:
        samples = [examples[:: 1 + len(examples) // _MOST_COMPARED] for examples in by_label]
        self._examples = [example for sample in samples for example in sample]
        self._labels = np.repeat(range(len(samples)), [len(sample) for sample in samples])
        self._views = _views(self._examples)
        apart = pairwise_distances(self._views)
        apart[(self._labels[:, None] != self._labels) | np.eye(len(apart), dtype=bool)] = np.inf
        nearest = apart.min(axis=1)
        self._usual = np.array([np.quantile(nearest[self._labels == at], 0.75) for at in range(len(samples))])

        safe = [turn for turn in _TURNS if self._keeps_labels(turn.of_stroke)]
        # If turning one way makes a label into another, turning back does too, however it looked.
        self.turns = [turn for turn in safe if turn.mirrored or Turn(1 / turn.factor, False) in safe]
        self.reverses = self._keeps_labels(backwards)

    def _keeps_labels(self, change: Callable[[Stroke], Stroke]) -> bool:
        changed = [replace(each, strokes=list(map(change, each.strokes))) for each in self._examples]
        apart = pairwise_distances(_views(changed), self._views)
        taken_for = self._labels[apart.argmin(axis=1)]
        mistaken = (taken_for != self._labels) & (apart.min(axis=1) <= self._usual[taken_for])
        return bool((np.bincount(self._labels, mistaken) <= _MOST_MISTAKEN * np.bincount(self._labels)).all())


def _views(drawings: Sequence[Drawing]) -> Floats:
    return np.hstack(maps_of(drawings))
