"""The gesture logs of the $1, $N and $P recognisers: a Gesture of Points, or of Strokes of Points."""

import re
from collections.abc import Iterator
from pathlib import Path

from sketchd.ink.drawing import Drawing, Stroke
from sketchd.ink.faults import BadLineError, in_line
from sketchd.ink.markup import Document, Element
from sketchd.ink.numbers import to_number


def read_gestures(document: Document, path: Path, labels: bool) -> Iterator[Drawing]:
    """The root is one gesture, or a list of them."""
    root = document.root
    if root.name == "gesture":
        yield _drawing(Element(root.name, root.attributes, root.line, list(document.parts())), path, labels)
        return
    for part in document.parts():
        for gesture in part.named("gesture"):
            yield _drawing(gesture, path, labels)
        document.drawing_ended()


def _drawing(gesture: Element, path: Path, labels: bool) -> Drawing:
    holders = list(gesture.named("stroke")) or [gesture]
    strokes = [_stroke(points) for holder in holders if (points := list(holder.named("point")))]
    if not strokes:
        raise BadLineError(gesture.line, "the Gesture has no Point")
    origin = f"{path}:{gesture.line}"
    if not labels:
        return Drawing(strokes, origin=origin)
    name, number, writer = (gesture.attributes.get(key, "").strip() for key in ("name", "number", "subject"))
    ending = re.escape(number) if len(number) > 2 and name.endswith(number) else r"\d\d"
    # The loggers number each example after its label: "arrow01" in $1, "arrowhead~01" in $N.
    label = re.sub(rf"(?<=.)(~\d{{1,9}}|[-_ ]?{ending})$", "", name)
    return Drawing(strokes, label or None, writer or None, origin=origin)


def _stroke(points: list[Element]) -> Stroke:
    keys = "xyt" if all(point.attributes.get("t") for point in points) else "xy"
    with in_line(points[0].line):
        return Stroke.from_channels([[_value(point, key) for point in points] for key in keys])


def _value(point: Element, key: str) -> float:
    text = point.attributes.get(key, "")
    try:
        return float(text.replace(",", "."))  # the .NET loggers write numbers as the user's locale does
    except ValueError:
        with in_line(point.line):
            return to_number(text, f"a Point's {key.upper()}")
