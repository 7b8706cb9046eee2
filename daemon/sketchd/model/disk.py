"""What writing models and writing examples share."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sketchd.errors import ModelError


def sync(path: Path) -> None:
    """A new name is safe from a power cut only once its folder has been synced."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other programs from changing the folder meanwhile, and sync it afterwards."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def explained(task: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        file = f"{Path(error.filename).name}: " if error.filename else ""
        raise ModelError(f"{task}: {file}{error.strerror}") from None
    except ModelError as error:
        raise ModelError(f"{task}: {error}") from None
