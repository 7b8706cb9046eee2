from collections.abc import Iterator
from contextlib import contextmanager

from sketchd.errors import SketchdError, missing_extra


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around imports that a light install lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SketchdError(missing_extra("this command", error, extra)) from None
