"""A page from a reMarkable tablet. Its version is checked here, which needs no extra."""

import re
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from sketchd.errors import InkError, missing_extra
from sketchd.ink.drawing import Drawing
from sketchd.ink.faults import NotInkError
from sketchd.ink.streams import read_whole

VERSION = 6
MAX_PAGE_BYTES = 32_000_000  # two million points

_HEADER = re.compile(rb"reMarkable (?:\.lines file, version=(\d{1,9})|lines with selections and layers)")


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    if not (header := _HEADER.match(file.peek())):
        raise NotInkError("it does not start as a reMarkable page does")
    if (version := int(header[1] or 2)) != VERSION:  # the header has had a number since version 3
        raise InkError(f"it is version {version} of reMarkable's format, and sketchd reads version {VERSION}")
    try:
        from sketchd.ink.notes.remarkable_scene import read_scene
    except ModuleNotFoundError as error:
        raise InkError(missing_extra("a reMarkable page", error, "remarkable")) from None
    yield read_scene(bytes(read_whole(file, MAX_PAGE_BYTES)), str(path))
