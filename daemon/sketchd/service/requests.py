"""From a request's bytes to checked values."""

import re
from typing import Any, get_args

import msgspec

from sketchd import protocol
from sketchd.errors import InkError
from sketchd.ink.drawing import Stroke
from sketchd.page.page import SavedInk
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


def saved_ink(request: protocol.Load) -> list[SavedInk]:
    limit(
        len(request.strokes), protocol.MAX_REQUEST_STROKES, "strokes in one load (send the rest with append)"
    )
    saved_ids = [place if saved.id is None else saved.id for place, saved in enumerate(request.strokes)]
    places = {saved_id: place for place, saved_id in enumerate(saved_ids)}
    ends: set[int] = set()
    midway: set[int] = set()  # of a symbol that was finished after another, which therefore ends no commit
    corrections: dict[int, tuple[str, tuple[int, ...]]] = {}
    for symbol in request.symbols:
        if not (held := [places[i] for i in symbol.strokes if i in places]):
            continue
        if symbol.state == "committed":
            ends.add(max(held))
            midway.update(range(min(held), max(held)))
        if symbol.corrected and symbol.label:
            corrections[max(held)] = symbol.label, symbol.strokes
    ends -= midway
    return [
        SavedInk(stroke_of(saved.points), saved.ref, place in ends, saved_ids[place], corrections.get(place))
        for place, saved in enumerate(request.strokes)
    ]


def limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise RefusedError("too_large", f"{count:,} is more than the {most:,} {what}")
