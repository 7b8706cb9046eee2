"""The text of a trace: points between commas, each of one value a channel."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError
from sketchd.ink.drawing import MAX_STROKE_POINTS
from sketchd.ink.faults import quoted

_MAX_POINT_CHARACTERS = 1000
_UNDECLARED_VALUES = 2  # writers often add time or pressure without declaring them
# A prefix and a value, which need no space before them; or else a character that starts neither.
_VALUE = re.compile(
    r"""([!'"]?)\s*([-+]?\s*(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\#[0-9A-Fa-f]{1,16})|[TF*?])|(\S)"""
)


def read_trace(text: str, wanted: Sequence[int], declared: int) -> list[NDArray[np.float64]]:
    """The channels at the `wanted` places: X, Y and maybe T, which is left out unless every point has it."""
    if (count := text.count(",")) > MAX_STROKE_POINTS:
        raise InkError(f"a stroke has at most {MAX_STROKE_POINTS:,} points, but this has {count:,} or more")
    points = text.rstrip(", \t\r\n").split(",")
    if max(map(len, points)) > _MAX_POINT_CHARACTERS:
        raise InkError("a point of the trace is too long; commas must separate the points")
    rows = [point.split() for point in points]
    with suppress(ValueError):  # most traces are plain tables of numbers
        table = np.array(rows, dtype=np.float64)
        if max(wanted) < table.shape[1] <= declared:
            return [table[:, place] for place in wanted]

    values = [_values(point, index) for index, point in enumerate(points)]
    widths = [len(point) for point in values]
    most = max(declared, min(widths) if len(widths) > 1 else declared + _UNDECLARED_VALUES)
    for index, width in enumerate(widths):
        if not max(wanted[:2]) < width <= most:
            raise InkError(
                f"point {index} of the trace, {quoted(points[index].strip())}, should have {declared} values"
            )
    channels = [_decode([point[place] for point in values]) for place in wanted if place < min(widths)]
    return channels[:2] if np.isnan(channels[-1]).any() else channels


def _values(point: str, index: int) -> list[tuple[str, str]]:
    found = _VALUE.findall(" ".join(point.split()))
    if any(stray for _, _, stray in found):
        raise InkError(f"point {index} of the trace, {quoted(point.strip())}, is not made of numbers")
    return [(prefix, value.replace(" ", "")) for prefix, value, _ in found]


def _decode(values: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
    """A prefix holds until the next: ! for values, ' for differences and " for second differences."""
    decoded = []
    mode, given, position, velocity = "!", np.nan, np.nan, 0.0
    for prefix, value in values:
        mode = prefix or mode
        if value in ("?", "T", "F"):
            decoded.append(np.nan)
            continue
        if value != "*":  # which repeats the last value or difference
            given = float(int(value.replace("#", ""), 16)) if "#" in value else float(value)
        if mode == "!":
            position, velocity = given, given - position if decoded else 0.0
        else:
            velocity = given if mode == "'" else velocity + given
            position += velocity
        decoded.append(position)
    return np.array(decoded)
