"""Work out which labels on pages have no shape of their own, as wires have none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import pairwise_distances

from sketchd.features.arrays import Floats
from sketchd.features.groups import as_groups, batches
from sketchd.features.maps import direction_maps
from sketchd.ink.drawing import Drawing

_MOST_COMPARED = 200
_LEAST_EXAMPLES = 8  # of several strokes
_LEAST_SHARE = 0.15
_LEAST_LIKENESS = 0.9


def likeness_of_parts(examples: Sequence[Drawing]) -> float:
    """How well single strokes of an example pass for the whole of another, against how well it does itself.

    A piece of wire is a wire, which gives 1 or more. One side of a box is no box, which gives far less.
    """
    examples = examples[:: 1 + len(examples) // _MOST_COMPARED]
    several = [index for index, example in enumerate(examples) if len(example.strokes) > 1]
    if len(several) < max(_LEAST_EXAMPLES, _LEAST_SHARE * len(examples)):
        return 0.0
    wholes, _ = maps_of(examples)
    as_whole, by_parts = [], []
    for index in several:
        parts, _ = maps_of([replace(examples[index], strokes=[stroke]) for stroke in examples[index].strokes])
        nearest = pairwise_distances(np.vstack((wholes[index], parts)), np.delete(wholes, index, 0)).min(
            axis=1
        )
        as_whole.append(nearest[0])
        by_parts.append(nearest[1:].mean())
    return float(np.median(as_whole) / (np.median(by_parts) + 1e-3))


def has_no_shape(examples: Sequence[Drawing]) -> bool:
    return likeness_of_parts(examples) >= _LEAST_LIKENESS


def maps_of(drawings: Sequence[Drawing]) -> tuple[Floats, Floats]:
    """Their direction maps, without and with the direction of travel."""
    _, groups = as_groups(drawings, "strokes")
    parts = [direction_maps(groups.batch(which), cells=8) for which in batches(groups.sizes)]
    undirected, directed = map(np.concatenate, zip(*parts, strict=True))
    return undirected, directed
