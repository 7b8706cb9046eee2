"""Split a block of handwriting into lines, by where its ink is and not by the order of drawing.

Letters go up and down, so a level cut through a line of writing crosses many strokes, and a cut between
two lines crosses few. The block is cut at the emptiest such valley, and each part is cut again.
"""

import numpy as np
from numpy.typing import NDArray

from sketchd.features.arrays import Floats

Ink = list[Floats]  # the points of each stroke, (points, 2)

_SLOPES = np.linspace(-0.2, 0.2, 21)  # at which lines may run: up to 11 degrees
_CUTS = 400  # tried between the top and the bottom: ten a line on a full page
_MAX_CROSSINGS = 0.3  # at a valley, as a share of those in the emptier of the two lines
_MIN_HEIGHT = 0.4  # of a line's letters, as a share of the other line's. Dots and accents are smaller
_MIN_SPACING = 1.0  # between the middles of two lines, in heights of their letters
_MIN_OVERLAP = 0.3  # of the narrower line's width. An exponent is above its line but also beside it


def split_lines(ink: Ink) -> list[Ink]:
    """From top to bottom."""
    lines, pending = [], [ink]
    while pending:
        block = pending.pop()
        if halves := _cut(block):
            pending += reversed(halves)
        else:
            lines.append(block)
    return lines


def _cut(ink: Ink) -> tuple[Ink, Ink] | None:
    """The strokes above and below the best valley that has a line on either side."""
    segments = np.concatenate([np.stack((xy[:-1], xy[1:]), axis=1) for xy in ink])
    if len(ink) < 2 or not len(segments):
        return None
    slope = max(_SLOPES, key=lambda slope: _sharpness(_profile(segments @ (-slope, 1))[1]))
    level = [xy - np.outer(xy[:, 0], (0, slope)) for xy in ink]
    lows, highs = np.array([xy.min(axis=0) for xy in level]), np.array([xy.max(axis=0) for xy in level])
    for y in _valleys(*_profile(segments @ (-slope, 1))):
        is_above = (lows + highs)[:, 1] / 2 < y
        if _are_lines(lows, highs, is_above):
            return [ink[i] for i in np.flatnonzero(is_above)], [ink[i] for i in np.flatnonzero(~is_above)]
    return None


def _profile(ys: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """Evenly spaced cuts, and how many segments cross each. `ys` has a row for each segment's two ends."""
    tops, bottoms = np.sort(np.minimum(*ys.T)), np.sort(np.maximum(*ys.T))
    cuts = np.linspace(tops[0], bottoms[-1], _CUTS + 2)[1:-1]
    return cuts, np.searchsorted(tops, cuts) - np.searchsorted(bottoms, cuts)


def _sharpness(crossings: NDArray[np.intp]) -> float:
    """It is greatest when the cuts run along the lines."""
    return float(crossings @ crossings / (crossings.sum() + 1))


def _valleys(cuts: Floats, crossings: NDArray[np.intp]) -> list[float]:
    """The y of each, the emptiest first."""
    peaks = np.minimum(np.maximum.accumulate(crossings), np.maximum.accumulate(crossings[::-1])[::-1])
    shares = (crossings + 0.25) / (peaks + 0.25)  # so that of two clear gaps, that between fuller lines wins
    edges = np.flatnonzero(np.diff(shares <= _MAX_CROSSINGS, prepend=False, append=False))
    floors = []
    for first, last in edges.reshape(-1, 2):
        floor = first + np.flatnonzero(shares[first:last] == shares[first:last].min())
        floors.append(floor[len(floor) // 2])
    return [cuts[floor] for floor in sorted(floors, key=lambda floor: shares[floor])]


def _are_lines(lows: Floats, highs: Floats, is_above: NDArray[np.bool_]) -> bool:
    """Whether the strokes on the two sides, whose boxes have these corners, are one line above another."""
    if is_above.all() or not is_above.any():
        return False
    sides = is_above, ~is_above
    heights = (highs - lows)[:, 1]
    letters = [np.quantile(heights[side], 0.75) for side in sides]
    upper, lower = (np.median((lows + highs)[side, 1]) / 2 for side in sides)
    lefts = np.array([lows[side, 0].min() for side in sides])
    rights = np.array([highs[side, 0].max() for side in sides])
    return bool(
        min(letters) > _MIN_HEIGHT * max(letters)
        and lower - upper >= _MIN_SPACING * np.mean(letters)
        and rights.min() - lefts.max() >= _MIN_OVERLAP * (rights - lefts).min()
    )
