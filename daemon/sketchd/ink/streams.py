"""A file's bytes and lines, within limits. A file is gzipped if its name ends in .gz."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sketchd.errors import InkError
from sketchd.ink.faults import BadLineError, in_file

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

NumberedLines = Iterator[tuple[int, str]]

NOT_UTF8 = "not UTF-8 text; save it as UTF-8 (and a gzipped file's name must end in .gz)"
MAX_LINE_BYTES = 32_000_000  # over a million points
MAX_GZIP_RATIO = 200  # real ink packs about 5 to 1; gzip -1 packs a run of one byte 229 to 1
MAX_DENSE_BYTES = 32_000_000  # how much in a row may be packed more tightly than that

_BLOCK_BYTES = 65_536


@contextmanager
def open_ink(path: Path) -> Iterator[io.BufferedReader]:
    """Faults met while the file is open become an InkError that names it."""
    with in_file(path), path.open("rb") as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        with gzip.GzipFile(fileobj=file) as unpacked:
            # A pipe cannot say how much of it has been read.
            yield io.BufferedReader(_BombGuard(file, unpacked) if file.seekable() else unpacked, _BLOCK_BYTES)


def numbered_lines(
    file: io.BufferedReader, max_characters: int = MAX_LINE_BYTES, errors: str = "surrogateescape"
) -> NumberedLines:
    """Bytes that are not UTF-8 do no harm in a comment, so they pass. Put what is kept through `as_name`."""
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors=errors) as text:
        for number, line in enumerate(iter(partial(text.readline, max_characters + 1), ""), start=1):
            if len(line) > max_characters:
                raise BadLineError(number, f"the line is longer than {max_characters:,} characters")
            yield number, line


def as_name(text: str) -> str | None:
    """A label or a writer, or None if it is blank."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InkError(NOT_UTF8) from None
    return text.strip() or None


class _BombGuard(io.RawIOBase):
    """Holds tightly packed data back until it ends, so that a bomb is refused before it is parsed."""

    def __init__(self, packed: io.BufferedReader, unpacked: gzip.GzipFile) -> None:
        self._packed = packed
        self._unpacked = unpacked
        self._cleared = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if count := self._cleared.readinto(buffer):
            return count
        self._cleared = io.BytesIO(self._next_stretch())
        return self._cleared.readinto(buffer)

    def _next_stretch(self) -> bytearray:
        start, stretch = self._packed.tell(), bytearray()
        while block := self._unpacked.read1(_BLOCK_BYTES):
            stretch += block
            if len(stretch) <= MAX_GZIP_RATIO * (self._packed.tell() - start):
                break
            if len(stretch) > MAX_DENSE_BYTES:
                raise InkError(
                    f"it unpacks to over {MAX_GZIP_RATIO} times its size, like a gzip bomb; "
                    "if it is ink, unpack it first"
                )
        return stretch
