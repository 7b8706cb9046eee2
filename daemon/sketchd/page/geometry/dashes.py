"""Dashed lines: runs of short, straight strokes, each a little way on from the last."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from sketchd.features.arrays import Floats, Points
from sketchd.page.geometry.plane import dot, offsets_from, turn

LEAST_DASHES = 4
MOST_DASHES = 64

_LEAST_STRAIGHTNESS = 0.8  # a dash's chord over its length, which leaves room for a small hook
_MOST_TURN = 0.5  # radians, between a dash and the way to the next
_GAPS = 0.1, 1.7  # the least and the most, over the mean of the two dashes; written dots are further apart
_MOST_RATIO = 2.2  # between the median and any one, of the dashes' lengths and of their spacings
_MOST_OFFSET = 0.3  # of a dash's middle from the line, as a share of the spacing,
_MOST_BOW = 0.03  # or of the whole line if that is more


def count_dashes(starts: Points, ends: Points, lengths: Floats) -> int:
    """How many of the last strokes form one dashed line, or 0. `lengths` are measured along the strokes.

    Most ink is turned down at its last stroke, and no more than the last MOST_DASHES are looked at.
    """
    if len(lengths) < LEAST_DASHES:
        return 0
    middles: list[complex] = []  # newest first
    chords: list[complex] = []
    for back in range(-1, -1 - min(len(lengths), MOST_DASHES), -1):
        start = starts.item(back)
        chord = ends.item(back) - start
        if abs(chord) <= _LEAST_STRAIGHTNESS * lengths.item(back):
            break
        middle = start + chord / 2
        if chords and not _leads_to(chord, middles[-1] - middle, chords[-1]):
            break
        middles.append(middle)
        chords.append(chord)
    for count in range(len(chords), LEAST_DASHES - 1, -1):
        if _is_even(middles[:count], chords[:count]):
            return count
    return 0


def _leads_to(chord: complex, step: complex, next_chord: complex) -> bool:
    """Whether one stroke points at the next, across a gap. `step` is from middle to middle."""
    if dot(chord, step) <= 0 or max(turn(chord, step), turn(step, next_chord)) > _MOST_TURN:
        return False
    dash = (abs(chord) + abs(next_chord)) / 2
    return _GAPS[0] * dash < abs(step) - dash < _GAPS[1] * dash


def _is_even(middles: Sequence[complex], chords: Sequence[complex]) -> bool:
    """Whether dashes are in one line, and alike in length and spacing."""
    spacings = [abs(after - before) for before, after in pairwise(middles)]
    leeway = max(_MOST_OFFSET * median(spacings), _MOST_BOW * abs(middles[-1] - middles[0]))
    return (
        max(offsets_from(middles[0], middles[-1], middles)) < leeway
        and _are_alike(spacings)
        and _are_alike([abs(chord) for chord in chords])
    )


def _are_alike(sizes: Sequence[float]) -> bool:
    usual = median(sizes)
    return usual < _MOST_RATIO * min(sizes) and max(sizes) < _MOST_RATIO * usual
