"""How alike two drawings are, whatever they show.

A small network gives each group a unit vector and a bias. Ink's likeness to an example is the product of
their vectors plus the ink's bias, which is low for ink that resembles much by chance, as handwriting does.
The network was fitted to invented symbols, so it belongs to no model and serves them all.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.course import course
from sketchd.features.groups import Groups
from sketchd.features.layout import layout
from sketchd.features.maps import direction_maps

WEIGHTS = Path(__file__).parent.parent / "models" / "likeness.npz"
SHARPNESS = 14.0  # log odds per unit of likeness

_CELLS = 8
_MAPS_WEIGHT = 0.05  # the plain maps go in too, since they keep details that synthetic ink never taught


class Weights(NamedTuple):
    centre: Floats
    scale: Floats
    hidden: Floats
    hidden_bias: Floats
    from_hidden: Floats
    from_inputs: Floats

    def outputs(self, inputs: Floats) -> tuple[Floats, Floats]:
        """Vectors, and biases in a column. It uses operators alone, so that training can differentiate it."""
        scaled = (inputs - self.centre) * self.scale
        hidden = scaled @ self.hidden + self.hidden_bias
        values = (hidden * (hidden > 0)) @ self.from_hidden + scaled @ self.from_inputs
        return unit(values[:, 1:]), values[:, :1] / SHARPNESS


def views(groups: Groups) -> tuple[Floats, ...]:
    """The network's inputs, when side by side."""
    return *direction_maps(groups, _CELLS), layout(groups), course(groups)


def describe(groups: Groups) -> Floats:
    """(groups, 1 + values): the bias, and then the vector."""
    return groups.in_batches(_describe)


def _describe(groups: Groups) -> Floats:
    maps, *others = views(groups)
    vectors, biases = _bundled().outputs(np.concatenate((maps, *others), axis=1, dtype=np.float32))
    return np.concatenate((biases, unit(np.concatenate((vectors, _MAPS_WEIGHT * maps), axis=1))), axis=1)


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / (rows * rows).sum(axis=1, keepdims=True) ** 0.5
    return scaled


@cache
def _bundled() -> Weights:
    with np.load(WEIGHTS) as arrays:
        return Weights(**{name: array.astype(np.float32) for name, array in arrays.items()})
