"""Divide a saved page into the parts of a load."""

from collections.abc import Iterator

import msgspec

from sketchd.protocol import MAX_REQUEST_BYTES, MAX_REQUEST_STROKES, Snapshot

_PART_BYTES = MAX_REQUEST_BYTES // 2  # leaves room for the rest of the request


def parts_of(saved: Snapshot) -> Iterator[tuple[list[msgspec.Raw], list[msgspec.Raw]]]:
    """The strokes and the symbols of each part, as JSON. No symbol comes before its strokes."""
    strokes: list[msgspec.Raw] = []
    symbols: list[msgspec.Raw] = []
    size = 0
    for items in saved.strokes, saved.symbols:
        for item in items:
            encoded, is_stroke = msgspec.json.encode(item), items is saved.strokes
            if (size and size + len(encoded) > _PART_BYTES) or (
                is_stroke and len(strokes) == MAX_REQUEST_STROKES
            ):
                yield strokes, symbols
                strokes, symbols, size = [], [], 0
            (strokes if is_stroke else symbols).append(msgspec.Raw(encoded))
            size += len(encoded)
    yield strokes, symbols
