"""Writing ink to disk, so that only its owner can read it and a crash leaves the old file or the new."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from sketchd.view.errors import ViewError

PRIVATE_FOLDER = 0o700
PRIVATE_FILE = 0o600


def write_whole(path: Path, data: bytes, mode: int = PRIVATE_FILE) -> None:
    unfinished = NamedTemporaryFile(dir=path.parent, prefix=".unfinished-", delete=False)  # noqa: SIM115
    try:
        with unfinished:
            unfinished.write(data)
            unfinished.flush()
            os.fchmod(unfinished.fileno(), mode)
            os.fsync(unfinished.fileno())
        Path(unfinished.name).replace(path)
    finally:
        Path(unfinished.name).unlink(missing_ok=True)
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
