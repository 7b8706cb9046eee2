"""Rnote from 0.6. A document is one canvas, whose page borders are only guides, so it is one drawing."""

import re
import struct
from collections.abc import Iterator
from io import BufferedReader
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Generic, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing, check_count, check_point_count, check_stroke_count
from sketchd.ink.faults import quoted
from sketchd.ink.notes.pages import (
    HIGHLIGHTER,
    IMAGE,
    MM_PER_INCH,
    OTHER,
    TOOL_SHAPE,
    TYPED_TEXT,
    NotePage,
    Rgb,
    mean_width,
)
from sketchd.ink.notes.whole_json import MAX_OBJECTS, decode, read_json

OLDEST_MINOR_VERSION = 6
CURVE_STEPS = 4  # a curve spans only two reports of the pen, so a few chords follow it closely

# Rnote's binary container: its mark, the container's version, and three numbers of the app's version.
_BINARY_MARK = "RNOTE-ΦΛ".encode()
_BINARY_HEADER = struct.Struct(f"<{len(_BINARY_MARK)}x2x3Q")
_VERSION = re.compile(r"0\.(\d{1,4})\.[-+.\w]{1,30}")
_NOUNS = {"shapestroke": TOOL_SHAPE, "textstroke": TYPED_TEXT, "vectorimage": IMAGE, "bitmapimage": IMAGE}
# The width at a point is the brush's, times the pressure to this power.
_POWERS = {"const": 0, "linear": 1, "sqrt": 1 / 2, "cbrt": 1 / 3, "pow2": 2, "pow3": 3}

_T = TypeVar("_T")
_Xy = tuple[float, float]


class _Colour(msgspec.Struct, frozen=True):
    r: float
    g: float
    b: float

    def rgb(self) -> Rgb:
        r, g, b = (min(max(part, 0.0), 1.0) for part in (self.r, self.g, self.b))
        return r, g, b


class _Point(msgspec.Struct):
    pos: _Xy
    pressure: float = 0.5


class _Segment(msgspec.Struct):
    """A line, or a Bézier curve with one control point or two."""

    end: _Point
    cp: _Xy | None = None
    cp1: _Xy | None = None
    cp2: _Xy | None = None


class _Path(msgspec.Struct):
    start: _Point
    segments: list[dict[str, _Segment]]  # each under the name of its kind


class _Brush(msgspec.Struct):
    stroke_width: float = 2.0
    stroke_color: _Colour | None = None
    pressure_curve: str = "linear"


class _BrushStroke(msgspec.Struct):
    path: _Path
    style: dict[str, _Brush] = {}  # under the name of its kind


class _Order(msgspec.Struct):
    t: float = 0  # a count of the strokes drawn, not a time
    layer: str | dict[str, float] = ""


class _Slot(msgspec.Struct, Generic[_T]):
    value: _T | None  # None where something was deleted


class _Format(msgspec.Struct, frozen=True):
    dpi: Annotated[float, msgspec.Meta(ge=1, le=1e6)] = 96.0


class _Background(msgspec.Struct, frozen=True):
    color: _Colour = _Colour(1, 1, 1)


class _Document(msgspec.Struct, frozen=True):
    format: _Format = _Format()
    background: _Background = _Background()
    config: "_Document | None" = None  # where those two are from 0.13 on


class _Snapshot(msgspec.Struct):
    stroke_components: list[_Slot[dict[str, msgspec.Raw]]]
    chrono_components: list[_Slot[_Order]] = []  # one for each of those, but it may end early
    document: _Document = _Document()


class _Data(msgspec.Struct):
    engine_snapshot: _Snapshot


class _Header(msgspec.Struct):
    version: str


class _File(msgspec.Struct):
    data: _Data


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    text = read_json(file)
    name = f"a file of Rnote {_checked_version(text)}"
    check_stroke_count(text.count(b'"brushstroke"'))
    check_count(text.count(b'"value"') // 2, MAX_OBJECTS, "objects")
    snapshot = decode(text, _File, name).data.engine_snapshot
    document = snapshot.document.config or snapshot.document
    page = NotePage(str(path), MM_PER_INCH / document.format.dpi, document.background.color.rgb())
    for order, kind, content in _in_order_of_drawing(snapshot):
        if kind != "brushstroke":
            page.left_out[_NOUNS.get(kind, OTHER)] += 1
        elif order.layer in ("highlighter", "Highlighter"):
            page.left_out[HIGHLIGHTER] += 1
        else:
            check_point_count(bytes(content).count(b'"pos"'))
            _add(page, decode(content, _BrushStroke, name))
    yield page.drawing()


def _checked_version(text: bytearray) -> str:
    if text.startswith(_BINARY_MARK) and len(text) >= _BINARY_HEADER.size:
        version = ".".join(map(str, _BINARY_HEADER.unpack_from(text)))
        raise InkError(f"it is in the binary format of Rnote {version}; export it from Rnote as .xopp")
    version = decode(text, _Header, "an Rnote file").version
    if not (match := _VERSION.fullmatch(version)) or int(match[1]) < OLDEST_MINOR_VERSION:
        raise InkError(
            f"it is from Rnote {quoted(version)}, and sketchd reads 0.x from 0.6 on; "
            "save it with such a version, or export it as .xopp"
        )
    return version


def _in_order_of_drawing(snapshot: _Snapshot) -> list[tuple[_Order, str, msgspec.Raw]]:
    """The file's own order is not that, since a new stroke takes the slot of a deleted one."""
    orders = (slot.value for slot in snapshot.chrono_components)
    objects = []
    for slot in snapshot.stroke_components:
        order = next(orders, None) or _Order()
        objects += [(order, kind, content) for kind, content in (slot.value or {}).items()]
    return sorted(objects, key=lambda each: each[0].t)


def _add(page: NotePage, stroke: _BrushStroke) -> None:
    segments = [segment for named in stroke.path.segments for segment in named.values()]
    brush = next(iter(stroke.style.values()), _Brush())
    pressures = np.clip([stroke.path.start.pressure, *(each.end.pressure for each in segments)], 0, 1)
    width = brush.stroke_width * mean_width(pressures ** _POWERS.get(brush.pressure_curve, 1))
    page.add(
        _flattened(stroke.path.start.pos, segments), (brush.stroke_color or _Colour(0, 0, 0)).rgb(), width
    )


def _flattened(start: _Xy, segments: list[_Segment]) -> NDArray[np.float64]:
    points = [complex(*start)]
    for segment in segments:
        end = complex(*segment.end.pos)
        if controls := [complex(*xy) for xy in (segment.cp, segment.cp1, segment.cp2) if xy]:
            curve = [points[-1], *controls, end]
            points += [_along(curve, step / CURVE_STEPS) for step in range(1, CURVE_STEPS)]
        points.append(end)
    return np.array(points).view(np.float64).reshape(-1, 2)


def _along(curve: list[complex], share: float) -> complex:
    """A point of a Bézier curve, by De Casteljau's algorithm."""
    while len(curve) > 1:
        curve = [a + share * (b - a) for a, b in pairwise(curve)]
    return curve[0]
