"""The ink file of prompted examples. Each is on disk before it is counted, and only this user can read it."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from msgspec import Struct

from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing
from sketchd.ink.lines import format_line, read_lines
from sketchd.printing import printable
from sketchd.view.errors import ViewError


class Tally(Struct, frozen=True):
    counts: list[tuple[str, int]]  # every label in the file, with one writer's examples of it
    can_take_back: bool
    command: str  # that trains on the file


class Collection:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".ndjson", ".jsonl"):
            raise ViewError(f"examples are collected as ink lines, so name a .ndjson file and not {path}")
        self._path = path.absolute()
        self._added: list[tuple[int, int]] = []  # the file's size before and after each of our examples

    def tally(self, writer: str | None) -> Tally:
        counts: dict[str, int] = {}
        for drawing in self._drawings():
            if drawing.word:
                counts[drawing.word] = counts.get(drawing.word, 0) + (drawing.writer == writer)
        command = shlex.join(["sketchd", "train", printable(str(self._path)), "--out", "my-model"])
        return Tally(list(counts.items()), bool(self._added), command)

    def add(self, example: Drawing) -> None:
        self._check(example)
        with self._opened() as file:
            size = file.seek(0, os.SEEK_END)
            lacks_line_break = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
            unwritten = (("\n" if lacks_line_break else "") + format_line(example) + "\n").encode()
            try:
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)  # half a line would make the whole file unreadable
                raise
            self._added.append((size, file.tell()))

    def take_back(self) -> None:
        """Remove the example that was added last."""
        with self._opened() as file:
            if not self._added or self._added[-1][1] != file.seek(0, os.SEEK_END):
                raise ViewError(f"the last line of {self._path} was not added here, so it is left alone")
            file.truncate(self._added.pop()[0])

    def _check(self, example: Drawing) -> None:
        """Refuse now what `sketchd train` would refuse after all the drawing."""
        if not (example.word and example.strokes):
            raise ViewError("an example needs a label and some ink")
        example.check_can_be_one_symbol()
        labels = {NO_SYMBOL, TEXT} | {drawing.word for drawing in self._drawings() if drawing.word}
        for known in labels - {example.word}:
            if known.casefold() == example.word.casefold():
                raise ViewError(f"{example.word!r} differs only in case from the label {known!r}")

    def _drawings(self) -> Iterator[Drawing]:
        return read_lines(self._path) if os.path.lexists(self._path) else iter(())

    @contextmanager
    def _opened(self) -> Iterator[FileIO]:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileIO(self._path, "a+", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                yield file
        except OSError as error:
            raise ViewError(f"cannot write {self._path}: {error.strerror}") from None
