"""How far a symbol advances, from provisional through settled to committed, and on what occasion."""

from collections.abc import Iterable, Iterator
from typing import Literal

from sketchd.features.boxes import Box, gap_between, longer_side
from sketchd.protocol import Mode, PageSymbol, State

Occasion = Literal["moved_on", "corrected", "pause", "commit", "interruption"]

STATES: tuple[State, ...] = "provisional", "settled", "committed"

# The state that a symbol reaches. A gesture may run a command, so nothing but the end of a drawing commits
# it, and it is not settled on the mere guess that the pen has moved on.
REACHED: dict[Occasion, dict[Mode, State]] = {
    "moved_on":     {"diagram": "settled",   "gesture": "provisional"},
    "corrected":    {"diagram": "settled",   "gesture": "provisional"},
    "pause":        {"diagram": "settled",   "gesture": "committed"},
    "commit":       {"diagram": "committed", "gesture": "committed"},
    "interruption": {"diagram": "settled",   "gesture": "settled"},  # by a load, or by shutdown
}  # fmt: skip

# The pen has moved on from a symbol once it draws this far off, in sizes of the symbol or of the new stroke,
MOVED_ON_GAP = 0.75
MOVED_ON_STROKES = 16  # or has drawn this many strokes since, wherever they are


def steps(symbols: Iterable[PageSymbol], goal: State) -> Iterator[tuple[PageSymbol, State]]:
    """Each state that the symbols pass through. None is skipped, and all settle before any is committed."""
    if passed := STATES[1 : STATES.index(goal) + 1]:
        symbols = list(symbols)
        for state in passed:
            yield from ((each, state) for each in symbols if STATES.index(each.state) < STATES.index(state))


def has_moved_on(symbol: PageSymbol, stroke_id: int, stroke_box: Box) -> bool:
    size = max(longer_side(stroke_box), longer_side(symbol.bbox))
    return (
        stroke_id - max(symbol.strokes) >= MOVED_ON_STROKES
        or gap_between(stroke_box, symbol.bbox) > MOVED_ON_GAP * size
    )
