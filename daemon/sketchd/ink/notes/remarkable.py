"""A page from a reMarkable tablet. Its version and size are checked here."""

import re
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from sketchd.errors import InkError, missing_extra
from sketchd.ink.drawing import Drawing, check_count
from sketchd.ink.faults import NotInkError
from sketchd.ink.streams import read_whole

VERSION = 6
MAX_PAGE_BYTES = 32_000_000  # two million points
MAX_BLOCKS = 200_000  # a stroke is one block, even after it is erased

_HEADER = re.compile(rb"reMarkable (?:\.lines file, version=(\d{1,9})|lines with selections and layers)")
_HEADER_BYTES = 43
_BLOCK_HEADER_BYTES = 8  # of which the first four are the length of what follows


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    if not (header := _HEADER.match(file.peek())):
        raise NotInkError("it does not start as a reMarkable page does")
    if (version := int(header[1] or 2)) != VERSION:  # the header has had a number since version 3
        raise InkError(f"it is version {version} of reMarkable's format, and sketchd reads version {VERSION}")
    try:
        from sketchd.ink.notes.remarkable_scene import read_scene
    except ModuleNotFoundError as error:
        raise InkError(missing_extra("a reMarkable page", error, "remarkable")) from None
    content = bytes(read_whole(file, MAX_PAGE_BYTES))
    _check_blocks(content)
    yield read_scene(content, str(path))


def _check_blocks(content: bytes) -> None:
    """By their lengths alone, which is far quicker than to parse them."""
    at, count = _HEADER_BYTES, 0
    while at < len(content):
        at += _BLOCK_HEADER_BYTES + int.from_bytes(content[at : at + 4], "little")
        check_count(count := count + 1, MAX_BLOCKS, "objects")
    if at > len(content):
        raise InkError("it is cut short")
