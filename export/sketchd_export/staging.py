"""Replace a file in one step, so that a failure leaves the old one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Where to write. What is written there takes the place of `path`, unless there is an error."""
    with TemporaryDirectory(dir=path.parent, prefix=".sketchd-") as staging:
        yield Path(staging, path.name)
        Path(staging, path.name).replace(path)
