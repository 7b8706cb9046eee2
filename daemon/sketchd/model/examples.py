"""Taught examples on disk: a private folder with one ink file for each, which `train` takes as it is.

An example gets its name only once it is whole and synced. So a crash or a full disk damages none, and
forgetting one needs no free space.
"""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing
from sketchd.ink.lines import format_line, read_lines
from sketchd.model.disk import explained, sync

MAX_EXAMPLES = 1_000  # in a folder; with this many, `train` does better
MAX_EXAMPLE_STROKES = 32

_NAME = re.compile(r"[0-9]{1,9}\.ndjson")
_UNFINISHED = ".unfinished-"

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
    return int(path.stem)


def read_example(path: Path) -> Example:
    drawings = list(read_lines(path))
    if len(drawings) != 1 or not drawings[0].word or not 0 < len(drawings[0].strokes) <= MAX_EXAMPLE_STROKES:
        raise InkError(f"{path}: it is not one labelled drawing of 1 to {MAX_EXAMPLE_STROKES} strokes")
    return Example(path, drawings[0])


@dataclass(frozen=True, slots=True)
class ExampleFolder:
    path: Path

    def __iter__(self) -> Iterator[Example]:
        """Oldest first. A damaged file costs its own example, and is left for the user to mend."""
        for file in self.files():
            try:
                yield read_example(file)
            except InkError as error:
                log.warning("passed over the example %s", error)

    def files(self) -> list[Path]:
        with explained(f"cannot read the examples in {self.path}"):
            names = os.listdir(self.path) if self.path.exists() else ()  # noqa: PTH208 (ten times as quick)
        return [self.path / name for name in sorted(filter(_NAME.fullmatch, names), key=_number)]

    def add(self, drawing: Drawing) -> Example:
        """It is on disk when this returns."""
        first_id = max(map(id_of, self.files()[-1:]), default=-1) + 1
        with explained(f"cannot store an example in {self.path}"):
            self._create()
            with NamedTemporaryFile(dir=self.path, prefix=_UNFINISHED) as file:
                file.write(format_line(drawing).encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
                path = self._name(Path(file.name), first_id)
            sync(self.path)
        return Example(path, drawing)

    def remove(self, files: list[Path]) -> None:
        with explained(f"cannot remove an example from {self.path}"):
            for file in (*files, *self.path.glob(f"{_UNFINISHED}*")):  # what a crash left is ink too
                file.unlink(missing_ok=True)
            if files:
                sync(self.path)

    def _create(self) -> None:
        missing = [folder for folder in (self.path, *self.path.parents) if not folder.exists()]
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in missing:
            sync(folder.parent)

    def _name(self, written: Path, first_id: int) -> Path:
        """Two daemons may share the folder, so a name is claimed before it is used."""
        for example_id in count(first_id):
            path = self.path / f"{example_id:04}.ndjson"
            try:
                path.hardlink_to(written)
            except FileExistsError:
                continue
            break
        return path


def _number(name: str) -> int:
    return int(name.partition(".")[0])
