"""A file's bytes and lines, within limits."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from sketchd.errors import InkError
from sketchd.ink.faults import BadLineError, NotInkError, in_file

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

NumberedLines = Iterator[tuple[int, str]]

NOT_UTF8 = "not UTF-8 text; save it as UTF-8 (and a gzipped file's name must end in .gz)"
MAX_LINE_BYTES = 32_000_000  # over a million points
MAX_PACKING_RATIO = 200  # real ink packs about 5 to 1; gzip -1 packs a run of one byte 229 to 1
MAX_DENSE_BYTES = 32_000_000  # how much in a row may be packed more tightly than that
ZIP_CONTENT = "content.xml"

_BLOCK_BYTES = 65_536
_GZIP_MARK = b"\x1f\x8b"
_ZIP_MARK = b"PK\x03\x04"


@contextmanager
def open_ink(path: Path, *, by_content: bool = False) -> Iterator[io.BufferedReader]:
    """The file, unpacked if its name ends in .gz, or with `by_content` if it starts as gzip or zip does.

    Faults met while it is open become an InkError that names it.
    """
    with in_file(path), path.open("rb") as file:
        if path.suffix.lower() == ".gz" or (by_content and file.peek().startswith(_GZIP_MARK)):
            yield io.BufferedReader(_BombGuard(file), _BLOCK_BYTES)
        elif by_content and is_zip(file):
            with open_zip(file) as archive, archive.open(ZIP_CONTENT) as content:
                yield io.BufferedReader(cast(io.RawIOBase, content), _BLOCK_BYTES)
        else:
            yield file


def is_zip(file: io.BufferedReader) -> bool:
    return file.peek().startswith(_ZIP_MARK)


def open_zip(file: io.BufferedReader) -> zipfile.ZipFile:
    """A zipped Xournal++ file, any member of which is safe to unpack. No other format of ours is zipped."""
    if not file.seekable():
        raise InkError("a zipped file cannot be read from a pipe")
    try:
        archive = zipfile.ZipFile(file)
        members = archive.infolist()
        for member in members:
            archive.open(member).close()  # which checks its own header
    except (zipfile.BadZipFile, RuntimeError, ValueError, OverflowError, OSError) as error:
        fault = InkError if str(file.name).lower().endswith(".xopp") else NotInkError
        raise fault(f"it is a zip file that is encrypted, damaged or cut short ({error})") from None
    if ZIP_CONTENT not in archive.namelist():
        raise NotInkError(f"it is a zip file with no {ZIP_CONTENT} of Xournal++; if it holds ink, unpack it")
    # zipfile never gives more than the stated size, but only for these two methods does it unpack no more.
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(each.compress_type not in methods for each in members):
        raise NotInkError("it is a zip file that is packed by another method than deflate")
    unpacked_bytes = sum(member.file_size for member in members)
    if unpacked_bytes > max(MAX_DENSE_BYTES, MAX_PACKING_RATIO * file.seek(0, io.SEEK_END)):
        raise _bomb("zip")
    return archive


def read_whole(file: io.BufferedReader, max_bytes: int) -> bytearray:
    content = bytearray()
    while block := file.read(_BLOCK_BYTES):
        content += block
        if len(content) > max_bytes:
            raise InkError(f"it holds more than {max_bytes:,} bytes, which is the limit for its format")
    return content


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


def _bomb(packing: str) -> InkError:
    return InkError(
        f"it unpacks to over {MAX_PACKING_RATIO} times its size, like a {packing} bomb; "
        "if it is ink, unpack it first"
    )


class _Counted(io.RawIOBase):
    """Counts the bytes that are read, which a pipe cannot tell."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        self.count = 0

    def readinto(self, buffer: "WriteableBuffer") -> int:
        self.count += (count := self._file.readinto(buffer))
        return count


class _BombGuard(io.RawIOBase):
    """Holds tightly packed data back until it ends, so that a bomb is refused before it is parsed."""

    def __init__(self, packed: io.BufferedReader) -> None:
        self._packed = _Counted(packed)
        self._unpacked = gzip.GzipFile(fileobj=self._packed, mode="rb")
        self._cleared = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if count := self._cleared.readinto(buffer):
            return count
        self._cleared = io.BytesIO(self._next_stretch())
        return self._cleared.readinto(buffer)

    def _next_stretch(self) -> bytearray:
        start, stretch = self._packed.count, bytearray()
        while block := self._unpacked.read1(_BLOCK_BYTES):
            stretch += block
            if len(stretch) <= MAX_PACKING_RATIO * (self._packed.count - start):
                break
            if len(stretch) > MAX_DENSE_BYTES:
                raise _bomb("gzip")
        return stretch
