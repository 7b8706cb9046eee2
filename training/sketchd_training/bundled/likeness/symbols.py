"""The symbols that stand in for whatever users will teach, as inputs to the description network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Floats, Indices
from sketchd.features.groups import as_groups, batches
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.likeness import views
from sketchd_training.synthesis import passages
from sketchd_training.synthesis.curves import stroke_of
from sketchd_training.synthesis.doodles import doodle
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.invention import Inventor
from sketchd_training.synthesis.lookalikes import TRIES, Tries, lookalikes
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.variation import Turn

# Sets of tries for each label. The sources with few labels must not crowd out the rest.
_PER_LABEL = {"uji": 22, "pendigits": 100, "detexify": 11, "omniglot": 16, "quickdraw": 10}
_HELD_OUT_SHARE = 0.08  # of labels
_TURNS = [Turn(factor, mirrored) for factor in (1, 1j, -1, -1j) for mirrored in (False, True)]
_FAMILIES_PER_PLAIN_SET = 8
_WRITING_SHARE = 0.7  # of strays


class Symbols(NamedTuple):
    """Rows are the network's inputs, in float16."""

    real: Floats  # (symbols, TRIES, values)
    invented: Floats  # (families, 2 near relations, TRIES, values)
    plain: Floats  # (sets, swipes and circles, TRIES, values)
    strokes: Indices  # (symbols, TRIES): how many each drawing has, for some symbols of both kinds


def real_tries(ink: OpenInk, rng: Generator) -> tuple[list[Tries], list[Tries]]:
    """Those for the description network, and those of other labels, for what is fitted after it. Shuffled."""
    fitted: list[Tries] = []
    held_out: list[Tries] = []
    for source, count in _PER_LABEL.items():
        for word in ink.words(source):
            (held_out if rng.random() < _HELD_OUT_SHARE else fitted).extend(
                lookalikes(ink, source, word, count, rng)
            )
    rng.shuffle(fitted)
    rng.shuffle(held_out)
    return fitted, held_out


def symbols_from(real: Sequence[Tries], families: int, turns: int, seed: int) -> Symbols:
    """The real symbols and so many invented families. A turned or mirrored symbol is a new one."""
    rng = np.random.default_rng(seed)
    inventor = Inventor(real, rng)
    copies = [ink for tries in real for ink in inventor.copies(tries)]
    invented = [ink for _ in range(families) for symbol in inventor.family() for ink in symbol]
    chosen = [_TURNS[index] for index in rng.permutation(len(_TURNS))[:turns]]
    real_rows, invented_rows = (
        inputs([[*map(turn.of_stroke, ink)] for turn in chosen for ink in inks])
        for inks in (copies, invented)
    )
    sets = [[*inventor.plain_strokes()] for _ in range(families // _FAMILIES_PER_PLAIN_SET)]
    plain_rows = inputs([ink for each in sets for symbol in each for ink in symbol])
    tries = TRIES, real_rows.shape[1]
    strokes = np.reshape([len(ink) for ink in copies + invented], (-1, TRIES))
    return Symbols(
        real_rows.reshape(-1, *tries),
        invented_rows.reshape(-1, 2, *tries),
        plain_rows.reshape(len(sets), -1, *tries),
        strokes,
    )


def strays(ink: OpenInk | None, count: int, rng: Generator) -> Floats:
    """Words and scribbles, which should match nothing."""
    outlines = (
        passages.word(Penmanship.random(rng, ink), rng) if rng.random() < _WRITING_SHARE else doodle(rng)
        for _ in range(count)
    )
    return inputs([[*map(stroke_of, outline)] for outline in outlines])


def inputs(inks: Sequence[Sequence[Stroke]]) -> Floats:
    _, groups = as_groups([Drawing(ink) for ink in inks], "strokes")
    return np.vstack(
        [np.hstack(views(groups.batch(each)), dtype=np.float16) for each in batches(groups.sizes)]
    )


def view_widths() -> list[int]:
    _, line = as_groups([Drawing([stroke_of(np.array([0j, 1]))])], "strokes")
    return [view.shape[1] for view in views(line)]
