"""Ink that is thinned for a small picture."""

from collections.abc import Sequence

Ink = list[list[list[float]]]

_POINTS_IN_STROKE = 40  # as many as a picture of 50 pixels can show
_POINTS_IN_ALL = 4000


def thumbnail(strokes: Sequence[Sequence[Sequence[float]]]) -> Ink:
    most = max(1, min(_POINTS_IN_STROKE, _POINTS_IN_ALL // max(1, len(strokes))))
    return [
        [[x, y] for x, y, *_ in (*points[:: len(points) // most + 1], points[-1])]
        for points in strokes
        if points
    ]
