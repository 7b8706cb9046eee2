"""The XML formats share suffixes, and are told apart by their root element."""

from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from sketchd.ink.dollar import read_gestures
from sketchd.ink.drawing import Drawing
from sketchd.ink.inkml.reading import read_inkml
from sketchd.ink.markup import Document

_READERS = {"ink": read_inkml, "gesture": read_gestures, "gestures": read_gestures}


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    document = Document(file, _READERS)
    return _READERS[document.root.name](document, path, labels)
