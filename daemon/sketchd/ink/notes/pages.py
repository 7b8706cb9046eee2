"""What the readers of note apps share: a page's pen strokes, their styles, and a count of all else."""

import colorsys
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sketchd.ink.drawing import (
    MAX_COORDINATE,
    MAX_DRAWING_POINTS,
    Drawing,
    Stroke,
    Style,
    check_count,
    check_stroke_count,
)

MM_PER_INCH = 25.4

# The nouns of `Drawing.left_out` that several apps have.
HIGHLIGHTER = "highlighter stroke"
ERASER = "eraser stroke"
IMAGE = "image"
TYPED_TEXT = "typed text block"
TOOL_SHAPE = "tool-drawn shape"
OTHER = "other object"

Rgb = tuple[float, float, float]  # each from 0 to 1
BLACK: Rgb = (0, 0, 0)
WHITE: Rgb = (1, 1, 1)

_HEX_COLOUR = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


class NotePage:
    """Gathers a drawing. Lengths are given in the file's unit, and become millimetres if that is known."""

    def __init__(self, origin: str, mm_per_unit: float | None, paper: Rgb = WHITE) -> None:
        self.left_out: Counter[str] = Counter()
        self._origin = origin
        self._is_in_mm = mm_per_unit is not None
        self._scale = mm_per_unit or 1.0
        self._is_dark = _brightness(paper) < 0.5
        self._strokes: list[Stroke] = []
        self._styles: list[Style] = []
        self._points = 0

    def add(self, xy: NDArray[np.float64], colour: Rgb, width: float) -> None:
        """`xy` has one point or more. A width that makes no sense becomes one unit."""
        self._points += len(xy)
        check_stroke_count(len(self._strokes) + 1)
        check_count(self._points, MAX_DRAWING_POINTS, "points")
        with np.errstate(all="ignore"):  # what overflows is refused as out of range
            self._strokes.append(Stroke.from_channels(list(xy.T * self._scale)))
        width = width if 1 / MAX_COORDINATE < width < MAX_COORDINATE else 1.0
        self._styles.append(Style(self._on_white(colour), width * self._scale))

    def drawing(self) -> Drawing:
        return Drawing(
            self._strokes,
            origin=self._origin,
            is_in_mm=self._is_in_mm,
            styles=self._styles,
            left_out=dict(self.left_out),
        )

    def _on_white(self, colour: Rgb) -> str:
        """A drawing has no paper, so light ink from a dark page is darkened, or exports would not show it."""
        if self._is_dark:
            hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
            colour = colorsys.hls_to_rgb(hue, min(lightness, 1 - lightness), saturation)
        return "#" + bytes(round(255 * part) for part in colour).hex()


def from_hex(text: str, default: Rgb = BLACK) -> Rgb:
    """A colour such as #f00 or #ff0000, less any opacity."""
    if not (match := _HEX_COLOUR.fullmatch(text.strip())):
        return default
    digits = match[1] if len(match[1]) > 4 else "".join(2 * digit for digit in match[1])
    return from_bytes(bytes.fromhex(digits))


def from_bytes(parts: Sequence[int]) -> Rgb:
    return parts[0] / 255, parts[1] / 255, parts[2] / 255


def mean_width(widths: ArrayLike) -> float:
    """Of those that can be seen, since apps end a stroke with 0 or -1. It is 0 if none can."""
    values = np.asarray(widths, dtype=np.float64)
    seen = values[(values > 0) & (values < MAX_COORDINATE)]
    return float(seen.mean()) if len(seen) else 0.0


def _brightness(colour: Rgb) -> float:
    return colorsys.rgb_to_yiq(*colour)[0]
