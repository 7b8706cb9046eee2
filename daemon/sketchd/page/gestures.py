"""Whether a drawing is a gesture. It may run a command, so all of its ink must be explained.

Most false gestures are fragments: one letter of a word, or one stroke of a symbol that was never taught.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from sketchd.features.boxes import boxes_of, diagonal_of
from sketchd.ink.drawing import TEXT, Stroke
from sketchd.protocol import PageSettings, PageSymbol, Rejection

# A tap is at most this share of the size of the drawing's largest stroke. That allows a skid of 1.5 mm
# beside a gesture of 30 mm, and is well under the smallest letter of a word.
TAP_SHARE = 0.05


def taps_in(drawing: Mapping[int, Stroke], min_size: float) -> set[int]:
    """`min_size` is that of a symbol, on a page whose units are known."""
    sizes = [*map(diagonal_of, boxes_of([[stroke] for stroke in drawing.values()]))]
    limit = TAP_SHARE * max(sizes)
    return {
        stroke_id for stroke_id, size in zip(drawing, sizes, strict=True) if size <= limit or size < min_size
    }


def gestures_in(
    drawing: Mapping[int, Stroke], taps: set[int], symbols: Iterable[PageSymbol], settings: PageSettings
) -> list[PageSymbol] | Rejection:
    """The symbols to commit, or why there are none. `drawing` is the ink since the last pause, by id."""
    if not (needed := drawing.keys() - taps):
        return "tap"
    found = [
        each for each in symbols if drawing.keys() >= set(each.strokes) and not taps >= set(each.strokes)
    ]
    if not found:
        return "unrecognised"
    if TEXT not in (settings.labels or ()) and any(symbol.label == TEXT for symbol in found):
        return "text"
    if not _whole_strokes(found, drawing) >= needed:
        return "leftover_ink"
    return found if len(found) == 1 or settings.sequences else "several_symbols"


def _whole_strokes(symbols: Iterable[PageSymbol], drawing: Mapping[int, Stroke]) -> set[int]:
    """The strokes that the symbols hold from end to end, between them."""
    whole: set[int] = set()
    steps: Counter[int] = Counter()  # from one point to the next
    for symbol in symbols:
        whole.update(() if symbol.parts else symbol.strokes)
        for stroke_id, first, last in symbol.parts or ():
            steps[stroke_id] += last - first
    return whole | {stroke_id for stroke_id, held in steps.items() if held >= len(drawing[stroke_id].xy) - 1}
