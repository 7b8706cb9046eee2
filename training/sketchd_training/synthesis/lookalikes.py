"""Sets of real drawings that could pass for one person's tries at one symbol.

Most open ink has one drawing of a symbol by each writer, or names no writer. Two people may draw a symbol
in quite different ways, so a drawing is grouped only with the nearest others that have its label.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Floats
from sketchd.features.course import course
from sketchd.features.groups import Groups, as_groups
from sketchd.features.maps import direction_maps
from sketchd.ink.drawing import Drawing
from sketchd_training.synthesis.curves import Outline, stroke_of
from sketchd_training.synthesis.open_ink import OpenInk

TRIES = 4  # drawings of each symbol: three to teach, and one to find
Tries = list[Outline]

_MOST_STROKES = 8  # few symbols that people teach have more
_MOST_NEIGHBOURS = 7  # from which the other tries are chosen
_MOST_DISTANCE = 1.3  # beyond this, plots show different designs and not just different hands
_CELLS = 6


def lookalikes(ink: OpenInk, source: str, word: str, count: int, rng: Generator) -> list[Tries]:
    """Up to `count` sets for one label. A drawing with too few near others stands in for them itself."""
    sets = [tries for pool in _pools(ink, source, word) for tries in _sets_in(pool, rng)]
    return [sets[index] for index in rng.permutation(len(sets))[:count]]


def _pools(ink: OpenInk, source: str, word: str) -> Iterator[list[Outline]]:
    """One for each writer if all have drawn the label often enough, or else one in all."""
    pools = [ink.drawings(source, word, writer) for writer in ink.writers(source, word)]
    for pool in pools if min(map(len, pools)) >= TRIES else [ink.drawings(source, word)]:
        if short := [each for each in pool if len(each) <= _MOST_STROKES]:
            yield short


def _sets_in(pool: list[Outline], rng: Generator) -> Iterator[Tries]:
    _, groups = as_groups([Drawing([*map(stroke_of, each)]) for each in pool], "strokes")
    rows = groups.in_batches(_appearance)
    for index, row in enumerate(rows):
        distances = np.linalg.norm(rows - row, axis=1)
        nearest = distances.argsort()[1 : 1 + rng.integers(TRIES - 1, _MOST_NEIGHBOURS + 1)]
        others = rng.permutation(nearest[distances[nearest] < _MOST_DISTANCE])
        yield [pool[each] for each in (index, *others, *[index] * TRIES)[:TRIES]]


def _appearance(groups: Groups) -> Floats:
    return np.hstack((direction_maps(groups, _CELLS)[0], course(groups)))
