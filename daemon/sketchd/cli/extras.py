from collections.abc import Iterator
from contextlib import contextmanager

from sketchd.errors import SketchdError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around imports that a light install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SketchdError(
            f"this command needs {error.name}; in sketchd's source folder, run: pip install '.[{extra}]'"
        ) from None
