"""The XML formats share suffixes, and are told apart by their root element."""

from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from sketchd.ink.dollar import read_gestures
from sketchd.ink.drawing import Drawing
from sketchd.ink.faults import NotInkError, quoted
from sketchd.ink.inkml.reading import read_inkml
from sketchd.ink.markup import Document


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    document = Document(file)
    if document.root.name == "ink":
        return read_inkml(document, path, labels)
    if document.root.name.startswith("gesture"):
        return read_gestures(document, path, labels)
    raise NotInkError(
        f"it is XML whose root is {quoted(document.root.name)}, not InkML's ink or $1's Gesture"
    )
