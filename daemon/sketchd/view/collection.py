"""The ink file of prompted examples. Each is on disk before it is counted, and only this user can read it."""

import fcntl
import hashlib
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sketchd.ink import lines
from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing
from sketchd.ink.faults import in_file
from sketchd.protocol import MAX_LABEL_CHARACTERS
from sketchd.view.errors import ViewError
from sketchd.view.storage import PRIVATE_FILE, failing_as, opened_folder, write_whole


class Entry(NamedTuple):
    """A line of the file. Lines are kept byte for byte, since they may have keys that we do not know."""

    place: int
    line: bytes
    drawing: Drawing

    @property
    def id(self) -> str:
        """From its content, so that a tab which is out of date cannot remove the wrong one."""
        return hashlib.sha256(self.line).hexdigest()[:16]


class Collection:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".ndjson", ".jsonl"):
            raise ViewError(f"examples are collected as ink lines, so name a .ndjson file and not {path}")
        self.path = path.absolute()
        self.removals: list[list[Entry]] = []  # that can be undone, oldest first

    def entries(self) -> list[Entry]:
        with in_file(self.path):
            return self._parse(self._read())

    def add(self, example: Drawing) -> None:
        if not (example.word and example.strokes):
            raise ViewError("an example needs a label and some ink")
        if len(example.word) > MAX_LABEL_CHARACTERS:
            raise ViewError(f"a label can have up to {MAX_LABEL_CHARACTERS} characters")
        example.check_can_be_one_symbol()
        with self._changing() as kept:
            # Refuse now what `sketchd train` would refuse after all the drawing.
            labels = {NO_SYMBOL, TEXT} | {entry.drawing.word or "" for entry in self.entries()}
            for known in labels - {example.word}:
                if known.casefold() == example.word.casefold():
                    raise ViewError(f"{example.word!r} differs only in case from the label {known!r}")
            kept.append(f"{lines.format_line(example)}\n".encode())

    def remove(self, *, example: str | None = None, label: str | None = None) -> None:
        """One example by its id, or all that have a label."""
        with self._changing() as kept:
            if label is None:
                removed = [entry for entry in self.entries() if entry.id == example][-1:]
            else:
                removed = [entry for entry in self.entries() if entry.drawing.word == label]
            if not removed:
                raise ViewError("that has been removed already")
            places = {entry.place for entry in removed}
            kept[:] = [line for place, line in enumerate(kept) if place not in places]
        self.removals.append(removed)

    def put_back(self) -> None:
        """Undo the last removal."""
        if not self.removals:
            raise ViewError("nothing has been removed")
        with self._changing() as kept:
            for entry in self.removals[-1]:
                kept.insert(entry.place, entry.line)
        self.removals.pop()

    def _read(self) -> list[bytes]:
        data = self.path.read_bytes() if os.path.lexists(self.path) else b""
        return [line.removesuffix(b"\n") + b"\n" for line in io.BytesIO(data)]

    def _parse(self, read: list[bytes]) -> list[Entry]:
        drawings = lines.read_parsed(io.BufferedReader(io.BytesIO(b"".join(read))), self.path, labels=True)
        places = ((int(drawing.origin.rpartition(":")[2]) - 1, drawing) for drawing in drawings)
        return [Entry(place, read[place], drawing) for place, drawing in places]

    @contextmanager
    def _changing(self) -> Iterator[list[bytes]]:
        """Gives the lines, and writes them back. Another view waits meanwhile."""
        path = self.path.resolve()  # a link stays a link
        with failing_as(f"cannot write {self.path}"), opened_folder(path.parent) as folder:
            fcntl.flock(folder, fcntl.LOCK_EX)
            kept = self._read()
            yield kept
            mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else PRIVATE_FILE
            if not mode & stat.S_IWUSR:
                raise ViewError(f"{self.path} is read-only")
            write_whole(path, b"".join(kept), mode)
