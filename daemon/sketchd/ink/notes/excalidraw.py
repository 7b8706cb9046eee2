"""Excalidraw's freehand strokes. Its canvas has no size on paper, so lengths stay in pixels."""

import cmath
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing, check_count, check_point_count, check_stroke_count
from sketchd.ink.faults import NotInkError, quoted
from sketchd.ink.notes.pages import IMAGE, OTHER, TOOL_SHAPE, TYPED_TEXT, WHITE, NotePage, from_hex
from sketchd.ink.notes.whole_json import MAX_OBJECTS, decode, read_json

VERSION = 2
FREEHAND_WIDTH = 4.25  # Excalidraw draws a freehand stroke this many times as wide as its `strokeWidth`

_NAME = "an Excalidraw file"
_FREEHAND = ("freedraw", "draw")  # the latter is the older name
_NOUNS = {
    **dict.fromkeys(("rectangle", "diamond", "ellipse", "line", "arrow"), TOOL_SHAPE),
    "text": TYPED_TEXT,
    "image": IMAGE,
    "frame": "frame",
}


class _Header(msgspec.Struct):
    type: str
    version: float = VERSION


class _Element(msgspec.Struct, rename="camel"):
    type: str
    is_deleted: bool | None = None
    x: float | None = None
    y: float | None = None
    angle: float | None = None  # in radians, clockwise
    stroke_color: str | None = None
    stroke_width: float | None = None
    points: msgspec.Raw = msgspec.Raw(b"[]")


class _Point(msgspec.Struct, array_like=True):  # unlike a tuple, this lets a pressure follow
    x: float
    y: float


class _AppState(msgspec.Struct, rename="camel"):
    view_background_color: str | None = None


class _Scene(msgspec.Struct, rename="camel"):
    elements: list[_Element]
    app_state: _AppState | None = None


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    text = read_json(file)
    header = decode(text, _Header, _NAME)
    if header.type != "excalidraw":
        raise NotInkError(f"its type is {quoted(header.type)}, not 'excalidraw'")
    if header.version != VERSION:
        raise InkError(
            f"it is version {header.version:g} of Excalidraw's format, and sketchd reads version {VERSION}"
        )
    check_stroke_count(text.count(b'"freedraw"'))
    check_count(text.count(b'"type"'), MAX_OBJECTS, "objects")
    scene = decode(text, _Scene, _NAME)
    paper = (scene.app_state or _AppState()).view_background_color
    page = NotePage(str(path), None, from_hex(paper or "", WHITE))
    for element in scene.elements:
        if element.is_deleted:
            continue
        if element.type not in _FREEHAND:
            page.left_out[_NOUNS.get(element.type, OTHER)] += 1
        elif len(xy := _points(element)):
            page.add(xy, from_hex(element.stroke_color or ""), FREEHAND_WIDTH * (element.stroke_width or 1))
    yield page.drawing()


@np.errstate(all="ignore")  # what overflows is refused as out of range
def _points(element: _Element) -> NDArray[np.float64]:
    """They count from the element's x and y, and are turned about the middle of their bounding box."""
    text = bytes(element.points)
    check_point_count(text.count(b"[") - 1)
    points = decode(text, list[_Point], f"{_NAME}'s list of points")
    xy = np.array([(point.x, point.y) for point in points]).reshape(-1, 2)
    if element.angle and points:
        middle, turn = (xy.min(axis=0) + xy.max(axis=0)) / 2, cmath.rect(1, element.angle)
        xy = (xy - middle) @ [[turn.real, turn.imag], [-turn.imag, turn.real]] + middle
    xy += (element.x or 0.0, element.y or 0.0)
    return xy
