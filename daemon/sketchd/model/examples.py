"""Taught examples on disk: a private folder with one ink file for each, which `train` takes as it is.

An example gets its name only once it is whole and synced. So a crash or a full disk damages none, and
forgetting one needs no free space. Several programs may share the folder, so an id is never used twice.
"""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing
from sketchd.ink.lines import format_line, read_lines
from sketchd.ink.streams import MAX_LINE_BYTES
from sketchd.model.disk import explained, locked, sync

MAX_EXAMPLES = 1_000  # in a model folder, or in all of a daemon's vocabularies; `train` does better
MAX_EXAMPLE_STROKES = 32

_NAME = re.compile(r"[0-9]{1,9}\.ndjson")
_UNFINISHED = ".unfinished"
_FORGOTTEN = re.compile(r"\.[0-9]{1,9}\.forgotten")  # an empty file, which keeps the highest id in use
_NAME_OR_FORGOTTEN = re.compile(f"{_NAME.pattern}|{_FORGOTTEN.pattern}")
_LABEL = re.compile(rb'"word": *("(?:[^"\\]|\\.){1,2000}")')

log = logging.getLogger(__name__)


class Example(NamedTuple):
    path: Path
    drawing: Drawing

    @property
    def id(self) -> int:
        return id_of(self.path)

    @property
    def label(self) -> str:
        return str(self.drawing.word)


def id_of(path: Path) -> int:
    return _number(path.name)


def read_example(path: Path) -> Example:
    drawings = list(read_lines(path))
    if len(drawings) != 1 or not drawings[0].word or not 0 < len(drawings[0].strokes) <= MAX_EXAMPLE_STROKES:
        raise InkError(f"{path}: it is not one labelled drawing of 1 to {MAX_EXAMPLE_STROKES} strokes")
    return Example(path, drawings[0])


def read_examples(files: Iterable[Path]) -> Iterator[Example]:
    """A damaged file costs its own example, and is left for the user to mend."""
    for file in files:
        try:
            yield read_example(file)
        except InkError as error:
            log.warning("passed over the example %s; `forget --id %d` deletes it", error, id_of(file))


def _surviving_label(damaged: Path) -> str:
    """The label that can still be made out in a damaged file, or an empty string."""
    with suppress(OSError, UnicodeDecodeError, msgspec.DecodeError), damaged.open("rb") as file:
        if found := _LABEL.search(file.read(MAX_LINE_BYTES)):
            return msgspec.json.decode(found[1], type=str)
    return ""


@dataclass(frozen=True, slots=True)
class ExampleFolder:
    path: Path

    def __iter__(self) -> Iterator[Example]:
        return read_examples(self.files())

    def files(self) -> list[Path]:
        """Oldest first."""
        with explained(f"cannot read the examples in {self.path}"):
            return [self.path / name for name in sorted(self._names(_NAME), key=_number)]

    def with_damaged(self, sound: Mapping[Path, str]) -> dict[Path, str]:
        """Every file's label, given those of the sound ones. A damaged file is ink to be forgotten too."""
        return {file: sound.get(file) or _surviving_label(file) for file in self.files()}

    def add(self, drawing: Drawing) -> Example:
        """It is on disk when this returns."""
        with explained(f"cannot store an example in {self.path}"):
            self._create()
            with self._changing():
                path, unfinished = self.path / f"{self._last_id() + 1:04}.ndjson", self.path / _UNFINISHED
                unfinished.touch(mode=0o600)
                unfinished.write_bytes(format_line(drawing).encode() + b"\n")
                sync(unfinished)
                unfinished.rename(path)
        return Example(path, drawing)

    def remove(self, files: list[Path]) -> None:
        if not files:
            return
        with explained(f"cannot remove an example from {self.path}"), self._changing():
            mark = f".{self._last_id()}.forgotten"
            for file in files:
                file.unlink(missing_ok=True)
            with suppress(OSError):  # the ink is gone, even if there is no room for the mark
                (self.path / mark).touch()
                for name in self._names(_FORGOTTEN) - {mark}:
                    (self.path / name).unlink()

    def _create(self) -> None:
        missing = [folder for folder in (self.path, *self.path.parents) if not folder.exists()]
        for folder in reversed(missing):  # each is private, since it may come to hold examples too
            folder.mkdir(mode=0o700, exist_ok=True)
            sync(folder.parent)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """A lock, since FAT has no hard links with which to claim a name."""
        with locked(self.path):
            try:
                yield
            finally:
                with suppress(OSError):
                    (self.path / _UNFINISHED).unlink()  # what a failure or a crash left is ink too

    def _last_id(self) -> int:
        return max(map(_number, self._names(_NAME_OR_FORGOTTEN)), default=-1)

    def _names(self, pattern: re.Pattern[str]) -> set[str]:
        names = os.listdir(self.path) if self.path.exists() else ()  # noqa: PTH208 (ten times as quick)
        return set(filter(pattern.fullmatch, names))


def _number(name: str) -> int:
    return int(name.lstrip(".").partition(".")[0])
