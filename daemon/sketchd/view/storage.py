"""Writing ink to disk, so that only its owner can read it and a crash leaves the old file or the new."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sketchd.view.errors import ViewError

PRIVATE_FOLDER = 0o700
PRIVATE_FILE = 0o600


def write_whole(path: Path, data: bytes, mode: int = PRIVATE_FILE) -> None:
    """The caller sees to it that nobody else is writing this path."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    unfinished.unlink(missing_ok=True)  # left by a view that was killed
    try:
        with open(unfinished, "xb", opener=partial(os.open, mode=PRIVATE_FILE)) as file:
            file.write(data)
            file.flush()
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    with opened_folder(path.parent) as folder:
        os.fsync(folder)


@contextmanager
def opened_folder(path: Path) -> Iterator[int]:
    path.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def failing_as(task: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ViewError(f"{task}: {error.strerror}") from None
