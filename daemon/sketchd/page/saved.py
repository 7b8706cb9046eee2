"""A saved page, or one part of it, checked like any input. Its symbols are kept and exported as they come."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from sketchd.features.fragmentation import MAX_PRIMITIVES
from sketchd.ink.drawing import MAX_COORDINATE, MAX_STROKE_POINTS, NO_SYMBOL, TEXT, Stroke
from sketchd.page.geometry.fitting import FITS
from sketchd.page.ink import Entry
from sketchd.protocol import (
    CONNECTORS,
    MAX_LABEL_CHARACTERS,
    MAX_TEXT_CHARACTERS,
    Alternative,
    Geometry,
    PageSymbol,
    RefusedError,
    SavedStroke,
)

_MOST_ALTERNATIVES = 16
_MOST_VERTICES = 1_000
_MOST_PATH_CHARACTERS = 100_000
_MOST_OUTLINE_COORDINATE = 1e3 * MAX_COORDINATE  # the centre of a shallow arc lies far from its ink

_NUMBER = r" -?\d{1,20}(?:\.\d{1,40})?(?:e-\d{1,3}|e\+?[01]?\d)?"
_POINT = _NUMBER * 2
_PATH = re.compile(
    rf" M{_POINT}(?: [ML]{_POINT}| C{_POINT * 3}| A{_NUMBER * 3} [01] [01]{_POINT}| Z)+", re.ASCII
)
_FRAMED = {"rectangle", "diamond", "ellipse", "stadium", "cylinder", "arc"}
_ROUNDED = {"ellipse", "stadium", "cylinder"}
_LEAST_VERTICES = {"rectangle": 4, "diamond": 4, "parallelogram": 4, "cross": 4, "arc": 3}


class SavedPage(NamedTuple):
    strokes: dict[int, Entry]  # by their saved ids, in the order given
    symbols: Sequence[PageSymbol] = ()
    needs_reading: bool = True  # if not, its symbols are restored as they are


def saved_page(
    strokes: Sequence[SavedStroke],
    symbols: Sequence[PageSymbol] | None,
    checked: Callable[[list[list[float]]], Stroke],
    *,
    reread: bool = False,
) -> SavedPage:
    """`checked` makes a stroke from points, or raises the caller's own kind of error."""
    stroke_ids = [place if saved.id is None else saved.id for place, saved in enumerate(strokes)]
    _require_distinct("stroke", stroke_ids)
    _require_distinct("symbol", (symbol.id for symbol in symbols or ()))
    for symbol in symbols or ():
        if fault := next(_faults(symbol), None):
            raise RefusedError("bad_request", f"symbol {symbol.id} {fault}")
    entries = (Entry(checked(each.points), each.ref, is_no_symbol=bool(each.no_symbol)) for each in strokes)
    # A snapshot's strokes have ids, and its empty list of symbols means that none was found.
    is_ink_alone = symbols is None or not (symbols or any(saved.id is not None for saved in strokes))
    return SavedPage(dict(zip(stroke_ids, entries, strict=True)), symbols or (), reread or is_ink_alone)


class Claim(NamedTuple):
    """The points that a symbol holds of one stroke."""

    symbol: PageSymbol
    span: tuple[int, int] | None  # the first and the last, or None for all


def claims_of(symbols: Iterable[PageSymbol]) -> dict[int, list[Claim]]:
    """By the id of the stroke."""
    claims: dict[int, list[Claim]] = {}
    for symbol in symbols:
        for stroke_id, first, last in symbol.parts or ():
            claims.setdefault(stroke_id, []).append(Claim(symbol, (first, last)))
        for stroke_id in () if symbol.parts else symbol.strokes:
            claims.setdefault(stroke_id, []).append(Claim(symbol, None))
    return claims


def check_claims(stroke_id: int, entry: Entry | None, claims: Sequence[Claim]) -> None:
    """`entry` is None for a stroke that was not given."""
    holding = f"symbol {claims[0].symbol.id} has stroke {stroke_id}"
    are_committed = {claim.symbol.state == "committed" for claim in claims}
    if not entry and are_committed != {True}:
        raise RefusedError(
            "unknown_stroke", f"{holding}, which is missing: only a committed one may lack ink"
        )
    points = len(entry.stroke.xy) if entry else MAX_STROKE_POINTS
    spans = sorted(claim.span or (0, points - 1) for claim in claims)
    overlaps = any(first < last or first == start for (start, last), (first, _) in pairwise(spans))
    if not all(0 <= first <= last < points for first, last in spans):
        raise RefusedError("bad_request", f"{holding}, which lacks the points that `parts` names")
    if overlaps or len(are_committed) > 1 or len(claims) > MAX_PRIMITIVES:
        raise RefusedError("bad_request", f"{holding}, which another symbol has too")
    if entry and entry.is_no_symbol:
        raise RefusedError("bad_request", f"{holding}, which is marked `no_symbol`")


def _require_distinct(what: str, ids: Iterable[int]) -> None:
    for repeated, count in Counter(ids).most_common(1):
        if count > 1:
            raise RefusedError("bad_request", f"more than one {what} has the id {repeated}")


def _faults(symbol: PageSymbol) -> Iterator[str]:
    judged = Alternative(symbol.label, symbol.confidence), *symbol.alternatives
    if len(symbol.alternatives) > _MOST_ALTERNATIVES:
        yield f"has more than {_MOST_ALTERNATIVES} alternatives"
    if not all(0 < len(each.label) <= MAX_LABEL_CHARACTERS for each in judged):
        yield f"has a label that is empty or longer than {MAX_LABEL_CHARACTERS} characters"
    if symbol.label == NO_SYMBOL:
        yield f"has the label {NO_SYMBOL!r}, which is saved as `no_symbol` on its strokes"
    if not all(
        0 <= share <= 1 for share in (symbol.text_confidence or 0, *(each.confidence for each in judged))
    ):
        yield "has a confidence that is not between 0 and 1"
    if not symbol.strokes or len(set(symbol.strokes)) < len(symbol.strokes):
        yield "must name one stroke or more, and each only once"
    if symbol.parts is not None and {part[0] for part in symbol.parts} != set(symbol.strokes):
        yield "has `parts` that do not name the same strokes as its `strokes`"
    left, top, right, bottom = symbol.bbox
    if not (left <= right and top <= bottom and _are_within(symbol.bbox, MAX_COORDINATE)):
        yield "has a `bbox` that is not xmin, ymin, xmax, ymax, or is out of range"
    roles = (
        {"parent"} if symbol.label == TEXT else {"source", "target"} if symbol.label in CONNECTORS else set()
    )
    if not roles >= symbol.links.keys() or symbol.id in symbol.links.values():
        yield "has a link that it cannot have: a connector has a source and a target, and text has a parent"
    if (symbol.text is not None and symbol.label != TEXT) or (
        symbol.text is None and symbol.text_confidence is not None
    ):
        yield "has `text` but is no handwriting, or has `text_confidence` but no `text`"
    if len(symbol.text or "") > MAX_TEXT_CHARACTERS:
        yield f"has more than {MAX_TEXT_CHARACTERS:,} characters of text"
    if symbol.geometry:
        yield from (f"has geometry {fault}" for fault in _geometry_faults(symbol.geometry, symbol.label))


def _geometry_faults(geometry: Geometry, label: str) -> Iterator[str]:
    kind, vertices = geometry.kind, geometry.vertices or ()
    if kind not in FITS or (kind in CONNECTORS) != (label in CONNECTORS) or label == TEXT:
        yield "of a kind that is unknown, or does not suit its label"
    if len(geometry.path) > _MOST_PATH_CHARACTERS or not _PATH.fullmatch(" " + geometry.path):
        yield "whose `path` is not as sketchd writes it"
    needed = {
        *(("centre", "axes", "angle") if kind in _FRAMED else ()),
        *(("tail", "head") if kind in CONNECTORS else ()),
        *(("cap",) if kind == "cylinder" else ()),
    }
    if lacking := sorted(key for key in needed if getattr(geometry, key) is None):
        yield f"that lacks `{lacking[0]}`"
    least = 0 if kind in _ROUNDED else _LEAST_VERTICES.get(kind, 2 if kind in CONNECTORS else 3)
    if not least <= len(vertices) <= _MOST_VERTICES or (least == 4 and len(vertices) > least):
        yield "with the wrong number of `vertices`"
    if kind not in CONNECTORS and (geometry.tail or geometry.head):
        yield "with a `tail` or a `head`, which only a connector has"
    points = filter(None, (*vertices, geometry.centre, geometry.axes, geometry.tail, geometry.head))
    lengths = *(geometry.axes or ()), geometry.cap or 0
    if (
        not _are_within(chain(*points, lengths, [geometry.angle or 0]), _MOST_OUTLINE_COORDINATE)
        or min(lengths) < 0
        or geometry.heads not in (None, 1, 2)
    ):
        yield "with a number that is out of range"


def _are_within(numbers: Iterable[float], most: float) -> bool:
    return all(abs(number) <= most for number in numbers)  # written so that NaN fails
