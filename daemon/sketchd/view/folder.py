"""The folder of boards.

Each running view locks a number, and writes only the file of that number: `open-1.json` for the first.
A board that is put away becomes an `earlier-` file, and a file that cannot be read a `damaged-` one.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from sketchd.view.board import EMPTY, Board
from sketchd.view.errors import ViewError
from sketchd.view.storage import PRIVATE_FILE, PRIVATE_FOLDER, failing_as, write_whole
from sketchd.view.thumbnails import Ink, thumbnail


class EarlierBoard(Struct, frozen=True):
    name: str
    time_ms: float  # at which it was put away
    strokes: int
    ink: Ink


class BoardFolder:
    def __init__(self, path: Path, number: int) -> None:
        self.path = path
        self.number = number
        self._own = path / f"open-{number}.json"

    @classmethod
    @contextmanager
    def claimed(cls, path: Path) -> Iterator[Self]:
        """With the lowest number that no other view has."""
        with _explained(path):
            path.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        for number in count(1):
            with _lock(path / f"open-{number}.lock") as is_ours:
                if is_ours:
                    yield cls(path, number)
                    return

    def read(self) -> Board:
        with _explained(self.path):
            data = self._own.read_bytes() if self._own.exists() else None
        return EMPTY if data is None else Board.decode(data)

    def write(self, board: Board) -> None:
        with _explained(self.path):
            write_whole(self._own, msgspec.json.encode(board))

    def set_aside(self) -> Path:
        with _explained(self.path):
            return self._own.rename(self._new_path("damaged"))

    def put_away(self, board: Board) -> str:
        """Returns its name among the earlier boards."""
        with _explained(self.path):
            write_whole(path := self._new_path("earlier"), msgspec.json.encode(board))
        return path.name

    def earlier(self) -> list[EarlierBoard]:
        """Newest first, with those that further views have left behind."""
        listed = []
        with _explained(self.path):
            for left in set(self.path.glob("open-*.json")) - {self.path / "open-1.json"}:
                with _lock(left.with_suffix(".lock")) as is_ours:
                    if is_ours:
                        left.rename(self._new_path("earlier"))
            for name, path in self._earlier_paths().items():
                with suppress(ViewError):  # a damaged one is left as it is
                    if not (board := Board.decode(path.read_bytes())).is_empty:
                        ink = thumbnail([each.points for each in board.strokes + board.waiting])
                        listed.append(EarlierBoard(name, 1000 * path.stat().st_mtime, len(ink), ink))
        return sorted(listed, key=lambda board: -board.time_ms)

    def read_earlier(self, name: str) -> Board:
        if not (path := self._earlier_paths().get(name)):
            raise ViewError("that board is no longer among the earlier ones")
        with _explained(self.path):
            return Board.decode(path.read_bytes())

    def delete_earlier(self, name: str) -> None:
        with _explained(self.path):
            if path := self._earlier_paths().get(name):
                path.unlink()

    def _earlier_paths(self) -> dict[str, Path]:
        return {path.name: path for path in self.path.glob("earlier-*.json")}

    def _new_path(self, kind: str) -> Path:
        stem = f"{kind}-{datetime.now():%Y-%m-%d-%H%M%S}-{self.number}"
        return next(path for n in count(1) if not (path := self.path / f"{stem}.{n}.json").exists())


@contextmanager
def _lock(path: Path) -> Iterator[bool]:
    """Gives whether it was free. The kernel frees it when its process ends, however that happens."""
    with _explained(path.parent):
        descriptor = os.open(path, os.O_CREAT | os.O_RDWR, PRIVATE_FILE)
    try:
        is_free = False
        with _explained(path.parent), suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_free = True
        yield is_free
    finally:
        os.close(descriptor)


def _explained(folder: Path) -> AbstractContextManager[None]:
    return failing_as(f"cannot keep boards in {folder}")
