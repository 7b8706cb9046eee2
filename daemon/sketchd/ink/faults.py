"""Readers say what is wrong and in which line; the file's name is added on the way out."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile

from sketchd.errors import InkError


class BadLineError(InkError):
    def __init__(self, number: int, cause: str) -> None:
        super().__init__(cause)
        self.number = number


class NotInkError(InkError):
    """The file is in none of our formats, as opposed to a damaged one. A folder may hold such files."""


@contextmanager
def in_line(number: int) -> Iterator[None]:
    try:
        yield
    except BadLineError:
        raise
    except InkError as error:
        raise BadLineError(number, str(error)) from None


@contextmanager
def in_file(name: object) -> Iterator[None]:
    try:
        yield
    except BadLineError as error:
        raise InkError(f"{name}:{error.number}: {error}") from None
    except NotInkError as error:
        raise NotInkError(f"{name}: {error}") from None
    except OSError as error:
        raise InkError(f"{name}: {error.strerror or error}") from None
    except (InkError, EOFError, zlib.error, BadZipFile) as error:
        raise InkError(f"{name}: {error}") from None


def quoted(text: str) -> str:
    """A piece of a file, fit for a message."""
    return repr(text if len(text) <= 40 else f"{text[:40]}...")
