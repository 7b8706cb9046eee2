"""From a request's bytes to checked values."""

import re
from typing import Any, get_args

import msgspec

from sketchd import protocol
from sketchd.errors import InkError
from sketchd.ink.drawing import MAX_SYMBOL_STROKES, Stroke
from sketchd.protocol import RefusedError, Request, limit

Reply = dict[str, Any]

SMALL_REQUEST_BYTES = 64 << 10  # a thousand points or so

_ABSENT = msgspec.Raw()
_NOT_PARSED = msgspec.DecodeError, UnicodeDecodeError, RecursionError
_DECODER = msgspec.json.Decoder(Request)
_OPS = ", ".join(kind.__struct_config__.tag for kind in get_args(Request))


class Heading(msgspec.Struct, frozen=True):
    """Enough of a request to tell when it may start. The rest is parsed then, since that takes memory."""

    op: str = ""
    page: protocol.PageName = protocol.DEFAULT_PAGE
    strokes: msgspec.Raw = _ABSENT
    model: msgspec.Raw = _ABSENT
    vocabularies: msgspec.Raw = _ABSENT


def heading_of(body: bytes) -> Heading:
    try:
        return msgspec.json.decode(body, type=Heading)
    except _NOT_PARSED:
        return Heading()  # `parse` will say what is wrong


def parse(body: bytes) -> Request:
    try:
        request: Request = _DECODER.decode(body)
    except _NOT_PARSED as error:
        if re.match(r"Invalid value .* - at `\$\.op`$", str(error)):
            raise RefusedError("unknown_op", f"op is one of {_OPS}") from None
        raise RefusedError("bad_request", str(error)) from None
    return request


def stroke_of(points: list[list[float]]) -> Stroke:
    limit(len(points), protocol.MAX_REQUEST_POINTS, "points in a stroke")
    try:
        return Stroke.from_points(points)
    except InkError as error:
        raise RefusedError("bad_stroke", str(error)) from None


def ink_of(strokes: list[list[list[float]]]) -> list[Stroke]:
    limit(len(strokes), MAX_SYMBOL_STROKES, "strokes in one symbol")
    return [stroke_of(points) for points in strokes]
