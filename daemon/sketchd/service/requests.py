"""From a request's bytes to checked values."""

import re
from typing import Any, get_args

import msgspec

from sketchd import protocol
from sketchd.errors import InkError
from sketchd.ink.drawing import MAX_SYMBOL_STROKES, Stroke
from sketchd.protocol import RefusedError, Request

Reply = dict[str, Any]

_DECODER = msgspec.json.Decoder(Request)
_OPS = ", ".join(kind.__struct_config__.tag for kind in get_args(Request))


def parse(body: memoryview) -> Request:
    limit(len(body), protocol.MAX_REQUEST_BYTES, "bytes in a request")
    try:
        request: Request = _DECODER.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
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


def limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise RefusedError("too_large", f"{count:,} is more than the {most:,} {what}")
