"""What writing models and writing examples share."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sketchd.errors import ModelError

_STAGING = ".sketchd-" + "[0-9a-f]" * 12


def sync(path: Path) -> None:
    """A new name is safe from a power cut only once its folder has been synced."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """Keep other programs from changing the folder meanwhile, and sync it afterwards."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def staging_in(parent: Path) -> Iterator[Path]:
    """A new hidden folder, which is removed afterwards unless it was renamed."""
    remove_abandoned_staging(parent)
    staging = parent / f".sketchd-{os.urandom(6).hex()}"
    staging.mkdir(parents=True)
    try:
        with locked(staging):
            yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def remove_abandoned_staging(parent: Path) -> None:
    """What programs that were killed have left. One that lives holds its folder's lock."""
    for staging in parent.glob(_STAGING):
        with suppress(OSError):
            if any(staging.iterdir()):  # an empty one may be about to be locked
                with locked(staging, wait=False):
                    shutil.rmtree(staging)


@contextmanager
def explained(task: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        file = f"{Path(error.filename).name}: " if error.filename else ""
        raise ModelError(f"{task}: {file}{error.strerror}") from None
    except ModelError as error:
        raise ModelError(f"{task}: {error}") from None
