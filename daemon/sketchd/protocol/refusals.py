"""How a request or an edit is refused."""

from typing import Literal

from sketchd.errors import SketchdError
from sketchd.protocol.limits import MAX_REQUEST_BYTES

ErrorCode = Literal[
    "bad_request",
    "bad_stroke",
    "too_large",
    "page_full",
    "too_many_pages",
    "unknown_op",
    "unknown_label",
    "unknown_stroke",
    "unknown_symbol",
    "unknown_example",
    "unknown_model",
    "committed",
    "too_many_examples",
    "label_in_use",
    "busy",
    "unread_replies",
    "out_of_memory",
    "storage_failed",
    "reload_failed",
]


class RefusedError(SketchdError):
    """A request or an edit was refused. Programs should test `code`, and show the message."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code


def require_one(**keys: object) -> None:
    """Of two ways to say the same thing."""
    if sum(value is not None for value in keys.values()) != 1:
        raise RefusedError("bad_request", f"give {' or '.join(keys)}, but not both")


def limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise RefusedError("too_large", f"{count:,} is more than the {most:,} {what}")


def check_request_size(size: int) -> None:
    limit(size, MAX_REQUEST_BYTES, "bytes in a request")
