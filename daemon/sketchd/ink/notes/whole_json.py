"""Files that are one JSON value, and so are held whole.

Decoded JSON can take fifty times the room of its text, so readers count in the text before they decode it.
"""

import codecs
from io import BufferedReader
from typing import TypeVar

import msgspec

from sketchd.errors import InkError
from sketchd.ink.streams import NOT_UTF8, read_whole

MAX_JSON_BYTES = 256_000_000  # images are in it too, and Rnote's are uncompressed
MAX_OBJECTS = 1_000_000  # strokes, shapes and images, with the deleted ones that a file still lists

_T = TypeVar("_T")


def read_json(file: BufferedReader) -> bytearray:
    if file.peek().startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    return read_whole(file, MAX_JSON_BYTES)


def decode(text: bytes | bytearray | msgspec.Raw, kind: type[_T], name: str) -> _T:
    """`name` says what the text should be, such as "an Excalidraw file"."""
    try:
        return msgspec.json.decode(text, type=kind)
    except UnicodeDecodeError:
        raise InkError(NOT_UTF8) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InkError(f"it cannot be read as {name}: {error}") from None
