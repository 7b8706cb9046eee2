"""A folder of ink, which may also hold notes, pictures and licences."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from sketchd.errors import InkError
from sketchd.ink.faults import NotInkError, in_file

# Hidden files; notes, whose description of a table could pass for one; and Xournal's backup of each file.
_NEVER_INK = re.compile(r"^(\.|readme)|\.(md|xopp~|xoj~)$", re.IGNORECASE)

Found = TypeVar("Found")  # a drawing, or a line that holds one

log = logging.getLogger(__name__)


def read_folder(
    folder: Path, read_file: Callable[[Path], Iterator[Found]], is_named_as_ink: Callable[[Path], bool]
) -> Iterator[Found]:
    """The drawings of every file below `folder`, in order of name. A damaged ink file is still an error."""
    is_empty = True
    for path in _files_below(folder, set()):
        try:
            for drawing in read_file(path):
                is_empty = False
                yield drawing
        except NotInkError as error:
            if is_named_as_ink(path):
                log.warning("passed over %s", error)
    if is_empty:
        raise InkError(f"{folder}: no file in this folder holds ink")


def _files_below(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())  # links may lead in a circle
    with in_file(folder):
        paths = sorted(path for path in folder.iterdir() if not _NEVER_INK.search(path.name))
    for path in paths:
        if path.is_dir() and path.resolve() not in visited:
            yield from _files_below(path, visited)
        elif path.is_file() and not _is_our_output(path):
            yield path


def _is_our_output(path: Path) -> bool:
    """`sketchd convert ink > ink/all.ndjson` would otherwise never end."""
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(1))
    return False
