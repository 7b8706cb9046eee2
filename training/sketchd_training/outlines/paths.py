"""Tidy polylines into the strokes that a person would see in them."""

from itertools import combinations

import numpy as np

from sketchd.features.arrays import Points, to_segments
from sketchd_training.synthesis.curves import Outline, closed, distances, evenly


def simplified(path: Points, tolerance: float) -> Points:
    """With as few of its points as keep it within `tolerance` (Douglas and Peucker)."""
    kept, spans = {0, len(path) - 1}, [(0, len(path) - 1)]
    while spans:
        first, last = spans.pop()
        errors = to_segments(path[first:last], path[[first]], path[[last]])
        if errors.max() > tolerance:
            kept.add(worst := first + int(errors.argmax()))
            spans += [(first, worst), (worst, last)]
    return path[sorted(kept)]


def joined(paths: Outline, reach: float) -> Outline:
    """Paths whose ends lie within `reach` become one, those that run on straightest first."""
    ends = [(index, end) for index, path in enumerate(paths) if path[0] != path[-1] for end in (0, -1)]
    places = {(index, end): complex(paths[index][end]) for index, end in ends}
    inward = {(index, end): _heading(paths[index][:: end or 1], reach) for index, end in ends}
    meetings = [
        (one, other)
        for one, other in combinations(ends, 2)
        if one[0] != other[0] and abs(places[one] - places[other]) <= reach
    ]
    partners: dict[tuple[int, int], tuple[int, int]] = {}
    for one, other in sorted(meetings, key=lambda pair: abs(inward[pair[0]] + inward[pair[1]])):
        if one not in partners and other not in partners:
            partners[one], partners[other] = other, one

    strokes, unused = {}, set(range(len(paths)))
    starts = [end for end in ends if end not in partners] + [(index, 0) for index in range(len(paths))]
    for start in starts:
        parts, (index, end) = [], start
        while index in unused:
            unused.remove(index)
            parts.append(paths[index][:: end or 1])
            index, end = partners.get((index, ~end), start)
        if parts:
            stroke = np.concatenate(parts)
            is_loop = abs(stroke[0] - stroke[-1]) <= reach < distances(stroke)[-1] / 3
            strokes[start] = closed(stroke) if is_loop else stroke
    return [strokes[start] for start in sorted(strokes)]


def _heading(path: Points, reach: float) -> complex:
    """Judged beyond the meeting place, where lines bend."""
    ahead = evenly(path, int(distances(path)[-1] / (3 * reach)) + 2)[1]
    return complex(np.exp(1j * np.angle(ahead - path[0])))
