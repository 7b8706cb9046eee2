"""How well ink bears out an outline that was fitted to it."""

import math
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from sketchd.features.arrays import Floats, Points
from sketchd.page.geometry.figure import Figure
from sketchd.page.geometry.heads import Head
from sketchd.page.geometry.plane import cross, distances
from sketchd.page.geometry.sampling import Sample, extent

# A stroke's span is the diagonal of its box.
_LEEWAY = 0.02  # how far a stroke may stray from the outline,
_LEEWAY_SLOPE = 0.15  # and more for each unit of its span, since a long stroke may be a rough side
_TOUCH_UP_GAP = 0.03  # how far it may stray from a stroke that it goes over
_MOST_OVERSHOOT = 0.08  # how far it may run on past a corner
_DOT_SPAN = 0.04
_DOT_LEEWAY = 0.07  # a pen often touches down once before it draws
_LETTER_SPAN = 0.35  # a smaller stroke may be a letter that happens to lie on the outline,
_MOST_WINDING = 1.7  # and is taken for one if it is this many spans long
_MOST_APART = 0.45  # of its span: how far a small part of an arrow may be from the rest
_BARB_START = 0.42  # a barb comes this near to the tip, as a share of how far from it it goes,
_BARB_GAP = 0.06  # or this near, since a hand is no more exact for a small head
_HEAD_REACH = 2.0  # of a clean barb's length: how far from the tip the ink of a head may go
_FILLING_GAP = 0.3  # likewise: how far from the barbs a stroke in a head may end,
_BASE_GAP = 0.8  # and one that closes it, across the shaft


class Comparison:
    def __init__(self, figure: Figure, ink: Sample) -> None:
        self._figure, self._ink = figure, ink
        paths = [contour.flattened() for contour in figure.contours]
        self._starts = np.array([point for path in paths for point in path[:-1]])
        self._ends = np.array([point for path in paths for point in path[1:]])
        gaps = distances(ink.points, self._starts, self._ends)  # (segments, points)
        nearest = gaps.min(axis=0)
        # Clean barbs are sized to take in any stray ink, so they are no evidence that it belongs.
        self._to_all_but_barbs = gaps[: -2 * len(figure.heads)].min(axis=0) if figure.heads else nearest
        self.mean_gap = float(nearest.mean())  # from the ink to the outline
        self.stray_gap = float(nearest.max())

    @cached_property
    def bare_gap(self) -> float:
        """The furthest that the middle of any side of the outline is from the ink."""
        return float(np.abs(((self._starts + self._ends) / 2)[:, None] - self._ink.points).min(axis=1).max())

    @property
    def cover(self) -> float:
        """The length of the ink over that of the outline."""
        return sum(self._ink.lengths) / float(np.abs(self._ends - self._starts).sum())

    @cached_property
    def explains_every_stroke(self) -> bool:
        """Whether each stroke is part of the outline, of an arrow's head, or a touch-up of another stroke."""
        ink, heads, gaps = self._ink, self._figure.heads, self._to_all_but_barbs
        if ink.dots and self._to_ink_or_outline(np.array(ink.dots)).max() > _DOT_LEEWAY:
            return False
        if len(ink.strokes) == 1:
            return True
        places = pairwise(accumulate(map(len, ink.strokes), initial=0))
        explained, doubtful = [], []
        for stroke, length, (first, stop) in zip(ink.strokes, ink.lengths, places, strict=True):
            span = extent(stroke)[1]
            leeway = _DOT_LEEWAY if span < _DOT_SPAN else _LEEWAY + _LEEWAY_SLOPE * span
            astray = stroke[gaps[first:stop] > leeway]
            if _DOT_SPAN <= span < _LETTER_SPAN:
                # A shaft would bend or stretch to take in a letter that is near its end.
                if heads and self._gap_to_others(stroke) > max(_BARB_GAP, _MOST_APART * span):
                    return False
                if length > _MOST_WINDING * span and gaps[first:stop].max() > _LEEWAY:
                    astray = stroke
            if (
                not len(astray)
                or any(_is_barb(stroke, astray, head) for head in heads)
                or (not heads and self._overshoots(span, astray))
            ):
                explained.append(stroke)
            else:
                doubtful.append((stroke, astray))
        return not doubtful or (
            bool(explained)
            and all(
                _to_strokes(astray, explained).max() < _TOUCH_UP_GAP
                or any(_is_base(stroke, explained, head) for head in heads)
                for stroke, astray in doubtful
            )
        )

    def _overshoots(self, span: float, astray: Points) -> bool:
        """Whether a whole side runs straight on past a corner. A shorter stroke may be a barb."""
        sides = self._ends - self._starts
        if not self._figure.vertices or span < np.abs(sides).min():
            return False
        beyond = _MOST_OVERSHOOT * np.exp(1j * np.angle(sides))
        gaps = distances(astray, self._starts - beyond, self._ends + beyond).min(axis=0)
        return bool(gaps.max() < _LEEWAY)

    def _gap_to_others(self, stroke: Points) -> float:
        return float(_to_strokes(stroke, [other for other in self._ink.strokes if other is not stroke]).min())

    def _to_ink_or_outline(self, points: Points) -> Floats:
        to_outline = distances(points, self._starts, self._ends).min(axis=0)
        gaps: Floats = np.minimum(to_outline, _to_strokes(points, self._ink.strokes))
        return gaps


def _is_barb(stroke: Points, astray: Points, head: Head) -> bool:
    """Whether a stroke spreads from the tip, and leaves the shaft only there."""
    reach = np.abs(astray - head.tip).max()
    nearest = np.abs(stroke - head.tip).min()
    return bool(nearest < max(_BARB_START * reach, _BARB_GAP) and reach < _HEAD_REACH * head.size + _BARB_GAP)


def _is_base(stroke: Points, others: list[Points], head: Head) -> bool:
    """Whether a stroke closes or fills a head."""
    size = head.size
    is_near = np.abs(stroke - head.tip).max() < _HEAD_REACH * size
    ends = stroke[0], stroke[-1]
    crosses = math.prod(cross(head.left + head.right - 2 * head.tip, end - head.tip) for end in ends) < 0
    return bool(
        is_near
        and _to_strokes(np.array(ends), others).max() < (_BASE_GAP if crosses else _FILLING_GAP) * size
    )


def _to_strokes(points: Points, strokes: list[Points]) -> Floats:
    starts = np.concatenate([stroke[:-1] for stroke in strokes])
    ends = np.concatenate([stroke[1:] for stroke in strokes])
    gaps: Floats = distances(points, starts, ends).min(axis=0)
    return gaps
