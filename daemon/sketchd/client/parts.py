"""Divide a saved page into the parts of a load."""

from collections import deque
from collections.abc import Iterator
from operator import attrgetter

import msgspec

from sketchd.protocol import MAX_REQUEST_BYTES, MAX_REQUEST_STROKES, PageStroke, PageSymbol, Snapshot

_PART_BYTES = MAX_REQUEST_BYTES // 2  # leaves room for the rest of the request


def parts_of(saved: Snapshot) -> Iterator[tuple[list[msgspec.Raw], list[msgspec.Raw]]]:
    """The strokes and the symbols of each part, as JSON."""
    strokes: list[msgspec.Raw] = []
    symbols: list[msgspec.Raw] = []
    size = 0
    for item in _in_loading_order(saved):
        encoded, is_stroke = msgspec.json.encode(item), isinstance(item, PageStroke)
        if (size and size + len(encoded) > _PART_BYTES) or (
            is_stroke and len(strokes) == MAX_REQUEST_STROKES
        ):
            yield strokes, symbols
            strokes, symbols, size = [], [], 0
        (strokes if is_stroke else symbols).append(msgspec.Raw(encoded))
        size += len(encoded)
    yield strokes, symbols


def _in_loading_order(saved: Snapshot) -> Iterator[PageStroke | PageSymbol]:
    """Both in the order of their ids, and each symbol as soon after its last stroke as that allows."""
    strokes = deque(sorted(saved.strokes, key=attrgetter("id")))
    for symbol in sorted(saved.symbols, key=attrgetter("id")):
        last = max(symbol.strokes, default=-1)
        while strokes and strokes[0].id <= last:
            yield strokes.popleft()
        yield symbol
    yield from strokes
