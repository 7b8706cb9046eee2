"""Errors in the words of someone who is drawing. The daemon's own are for someone who is programming."""

from sketchd.client import RefusedError, UnreachableError
from sketchd.protocol import MAX_PAGE_POINTS, MAX_PAGE_STROKES, ErrorCode

_GONE = "that ink is no longer on the page"
_REFUSALS: dict[ErrorCode, str] = {
    "page_full": (
        f"the board is full, at {MAX_PAGE_STROKES:,} strokes or {MAX_PAGE_POINTS:,} points. "
        "Erase something, or start a new board"
    ),
    "too_many_pages": "other apps have all of the daemon's pages. The board comes back when one is closed",
    "unknown_stroke": _GONE,
    "unknown_symbol": _GONE,
    "unknown_example": "that example has been forgotten already",
    "committed": "an app has made that ink final, so it can only be erased",
}
_OF_DECODER = "`"  # it quotes types and keys so, as in "Expected `str` of length >= 1 - at `$.label`"


def sentence(error: Exception | str) -> str:
    text = str(error)
    if isinstance(error, UnreachableError):
        text = "the daemon did not answer. Try again when it is back"
    elif isinstance(error, RefusedError):
        text = _REFUSALS.get(error.code, text)
        if error.code == "bad_request" and _OF_DECODER in text:
            text = "something that you typed is empty or too long"
    is_plain_word = text.partition(" ")[0].isalpha()  # and not a file's name, whose case matters
    return (text[:1].upper() + text[1:] if is_plain_word else text).removesuffix(".") + "."
