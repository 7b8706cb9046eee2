"""The order and rhythm in which people draw a page: late strokes, reordered symbols and pauses."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Floats
from sketchd.ink.drawing import TEXT, Drawing, Stroke

NO_ITEM = -1

_LATE_SHARES = 0.04, 0.04, 0.08, 0.08, 0.3  # of a page's symbols that have several strokes
_UNTIMED_SHARE = 0.3  # of pages
_THINKING_SHARE = 0.06  # of pauses
_LEAST_DRAW_OVER_MS = 900  # the least pause before a new symbol on top of an old one


class Mark(NamedTuple):
    """A stroke, with what must go with it if it is drawn at another time."""

    stroke: Stroke
    item: int  # the index of its symbol on the page, or NO_ITEM
    pause_ms: float = np.nan  # before it


def marks_of(page: Drawing) -> list[Mark]:
    item_of = {stroke: item for item, symbol in enumerate(page.symbols or ()) for stroke in symbol.strokes}
    pauses = [
        np.nan if before.t_ms is None or after.t_ms is None else after.t_ms[0] - before.t_ms[-1]
        for before, after in pairwise(page.strokes)
    ]
    return [
        Mark(stroke, item_of.get(index, NO_ITEM), pause if pause > 0 else np.nan)
        for index, (stroke, pause) in enumerate(zip(page.strokes, (np.nan, *pauses), strict=True))
    ]


def reordered(marks: Sequence[Mark], labels: Sequence[str], rng: Generator) -> list[Mark]:
    """Some neighbours change places, the writing may be left for later, and the page may end early."""
    runs = _runs(marks)
    places = np.arange(len(runs)) + rng.normal(
        0, rng.choice([0, 0.4, 0.8, 3], p=(0.3, 0.4, 0.2, 0.1)), len(runs)
    )
    if rng.random() < 0.15:
        places += [len(runs) * (run[0].item != NO_ITEM and labels[run[0].item] == TEXT) for run in runs]
    kept = [runs[index] for index in places.argsort()]
    if rng.random() < 0.3:
        ended = {run[0].item for run in kept[: rng.integers(len(kept)) + 1]}
        kept = [run for run in kept if run[0].item in ended]
    return [mark for run in kept for mark in run]


def with_late_strokes(marks: Sequence[Mark], can_wait: Sequence[bool], rng: Generator) -> list[Mark]:
    """The last strokes of a few items come after some other items."""
    placed, share = [], rng.choice(_LATE_SHARES)
    for place, run in enumerate(_runs(marks)):
        cut = len(run)
        if cut > 1 and run[0].item != NO_ITEM and can_wait[run[0].item] and rng.random() < share:
            cut = cut - 1 if rng.random() < 0.4 else int(rng.integers(1, cut))
            first, *rest = run[cut:]
            placed.append(
                (
                    place + rng.geometric(rng.choice([0.5, 0.08])) + 0.5,
                    [first._replace(pause_ms=np.nan), *rest],
                )
            )
        placed.append((place, run[:cut]))
    return [mark for _, run in sorted(placed, key=lambda pair: pair[0]) for mark in run]


def own_times(marks: Sequence[Mark]) -> Floats:
    """(marks, 2): when the pen went down and up, or NaN. A stroke takes no time: only pauses are used."""
    pauses = np.array([mark.pause_ms for mark in marks])
    if np.isnan(pauses).all():
        return np.full((len(marks), 2), np.nan)
    return _times(np.nan_to_num(pauses))


def new_times(marks: Sequence[Mark], rng: Generator, *, draws_over: bool = False) -> Floats:
    """Real pauses where they are known, and made-up ones. Any page may be timed, or not, in use."""
    if rng.random() < _UNTIMED_SHARE and not draws_over:
        return np.full((len(marks), 2), np.nan)
    items = np.array([mark.item for mark in marks])
    moves_on = np.diff(items, prepend=items[0]) != 0
    between = 1 if rng.random() < 0.4 else np.exp(rng.uniform(0, 2))
    usual = np.exp(rng.uniform(np.log(120), np.log(500))) * np.where(moves_on, between, 1)
    pauses = np.array([mark.pause_ms for mark in marks]) * np.exp(rng.normal(0, 0.25))
    pauses = np.where(np.isnan(pauses), usual * np.exp(rng.normal(0, 0.6, len(marks))), pauses)
    long = _LEAST_DRAW_OVER_MS * np.exp(rng.uniform(0, 2.4, len(marks)))
    pauses = np.where((rng.random(len(marks)) < _THINKING_SHARE) | (moves_on & draws_over), long, pauses)
    return _times(pauses)


def _times(pauses_ms: Floats) -> Floats:
    times: Floats = pauses_ms.cumsum()[:, None].repeat(2, axis=1)
    return times


def _runs(marks: Sequence[Mark]) -> list[list[Mark]]:
    return [list(run) for _, run in groupby(marks, key=lambda mark: mark.item)]
