"""Xournal's pages. Its shape tools leave ordinary pen strokes, so those are ink too."""

from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError
from sketchd.ink.drawing import MAX_STROKE_POINTS, Drawing, check_point_count
from sketchd.ink.faults import in_line, quoted
from sketchd.ink.markup import Document, Element
from sketchd.ink.notes.pages import (
    ERASER,
    HIGHLIGHTER,
    IMAGE,
    MM_PER_INCH,
    OTHER,
    TYPED_TEXT,
    WHITE,
    NotePage,
    from_hex,
    mean_width,
)
from sketchd.ink.numbers import to_numbers

MM_PER_POINT = MM_PER_INCH / 72
NEWEST_VERSION = 5  # Xournal's files have no number, and count as 1

_TOOLS = {"highlighter": HIGHLIGHTER, "eraser": ERASER}  # Xournal++ takes any other for a pen
_OBJECTS = {"text": TYPED_TEXT, "image": IMAGE, "teximage": "LaTeX formula", "link": "link"}
_BACKGROUNDS = {"pdf": "PDF background", "pixmap": "background image"}
_COLOURS = {
    "blue": "#3333cc",
    "red": "#ff0000",
    "green": "#008000",
    "gray": "#808080",
    "lightblue": "#00c0ff",
    "lightgreen": "#00ff00",
    "magenta": "#ff00ff",
    "orange": "#ff8000",
    "yellow": "#ffff00",
    "white": "#ffffff",
}


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    for number, page in enumerate(pages_of(file), start=1):
        yield _drawing(page, f"{path}, page {number}")


def pages_of(file: BufferedReader) -> Iterator[Element]:
    # Xournal++ saves pasted text as it is, with any control characters, which XML forbids.
    document = Document(file, ["xournal"], blanks_controls=True)
    version = document.root.attributes.get("fileversion", "1")
    if version not in map(str, range(1, NEWEST_VERSION + 1)):
        raise InkError(
            f"it is version {quoted(version)} of Xournal++'s format, and sketchd reads 1 to {NEWEST_VERSION}"
        )
    for part in document.parts():
        if part.name == "page":
            yield part
        document.drawing_ended()


def pen_strokes(page: Element) -> list[Element]:
    """One for each stroke of the page's drawing, in the same order: from the bottom layer up."""
    return [each for each in _objects(page) if each.name == "stroke" and not _noun(each) and each.text]


def points_of(stroke: Element) -> NDArray[np.float64]:
    with in_line(stroke.line):
        values = _numbers(stroke.text, "a coordinate")
        if len(values) % 2:
            raise InkError("a stroke has an x with no y")
    return values.reshape(-1, 2)


def widths_of(stroke: Element) -> tuple[float, float]:
    """The pen's width, and the mean width under pressure, which is 0 if the stroke has no pressure."""
    with in_line(stroke.line):
        widths = _numbers(stroke.attributes.get("width", ""), "a width")
    return mean_width(widths[:1]) or 1.0, mean_width(widths[1:])


def _drawing(element: Element, origin: str) -> Drawing:
    background = next((each.attributes for each in element.children if each.name == "background"), {})
    page = NotePage(origin, MM_PER_POINT, from_hex(background.get("color", ""), WHITE))
    page.left_out.update(filter(None, [_BACKGROUNDS.get(background.get("type", ""))]))
    page.left_out.update(filter(None, map(_noun, _objects(element))))
    for stroke in pen_strokes(element):
        colour, (pen_width, pressed_width) = stroke.attributes.get("color", ""), widths_of(stroke)
        with in_line(stroke.line):
            page.add(points_of(stroke), from_hex(_COLOURS.get(colour, colour)), pressed_width or pen_width)
    return page.drawing()


def _objects(page: Element) -> Iterator[Element]:
    return (each for layer in page.children if layer.name == "layer" for each in layer.children)


def _noun(element: Element) -> str | None:
    """What it is, unless it is ink or shows nothing."""
    if element.name == "stroke":
        return _TOOLS.get(element.attributes.get("tool", ""))
    return None if element.name == "timestamp" else _OBJECTS.get(element.name, OTHER)


def _numbers(text: str, name: str) -> NDArray[np.float64]:
    # Old versions wrote decimal commas in some locales.
    words = text.replace(",", ".").split(maxsplit=2 * MAX_STROKE_POINTS + 1)
    check_point_count(len(words) // 2)
    return to_numbers(words, name)
