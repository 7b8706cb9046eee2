"""From callers' lists and arrays to checked strokes. Whatever is wrong with them is an `InkError`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing, Stroke

StrokeLike = ArrayLike | Stroke
InkLike = Iterable[StrokeLike] | Drawing

_STROKE = "a stroke is one point or more, all [x, y] or all [x, y, t]"


def as_stroke(points: StrokeLike) -> Stroke:
    """A copy, so the caller may go on to use its array for something else."""
    if isinstance(points, Stroke):
        return Stroke.from_channels([*points.xy.T, *([] if points.t_ms is None else [points.t_ms])])
    try:
        values = np.asarray(points)
    except (ValueError, TypeError):
        raise InkError(f"{_STROKE}, but these points differ in length") from None
    if values.ndim != 2 or values.shape[1] not in (2, 3):
        found = f"has the shape {values.shape}" if values.ndim else f"is a {type(points).__name__}"
        raise InkError(f"{_STROKE}, but this {found}")
    try:
        if values.dtype.kind not in "iufO":  # NumPy would take text, truth values and complex numbers too
            raise TypeError
        return Stroke.from_channels(list(values.astype(np.float64, copy=False).T))
    except (ValueError, TypeError, OverflowError):
        raise InkError("a point holds something that is not a real number") from None


def as_drawing(ink: InkLike) -> Drawing:
    if isinstance(ink, Drawing):
        return replace(ink, strokes=_as_strokes(ink.strokes))
    if isinstance(ink, str | bytes | Mapping) or not np.iterable(ink):
        raise InkError(f"ink is a list of strokes, or a drawing from `read`, but not a {type(ink).__name__}")
    return Drawing(_as_strokes(ink))


def _as_strokes(ink: Iterable[StrokeLike]) -> list[Stroke]:
    strokes = []
    for index, points in enumerate(ink):
        try:
            strokes.append(as_stroke(points))
        except InkError as error:
            raise InkError(f"stroke {index}: {error}") from None
    return strokes
