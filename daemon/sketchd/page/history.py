"""The edits of a page that can be undone and redone. Neither reads any ink: both only put values back."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from sketchd.page.ink import Entry
from sketchd.page.store import symbol_bytes
from sketchd.protocol import MAX_HISTORY_BYTES, MAX_HISTORY_EDITS, HistoryDepth, PageSymbol

_ID_BYTES = 100  # for each id that a patch names


@dataclass(slots=True)
class Patch:
    """What some ids held at another time, or None for nothing. Applying it takes the page to that time."""

    strokes: dict[int, Entry | None] = field(default_factory=dict)
    symbols: dict[int, PageSymbol | None] = field(default_factory=dict)
    is_clear: bool = False  # the page is empty on one side of it, and subscribers are told so in bulk
    bytes: int = field(init=False)

    def __post_init__(self) -> None:
        self.bytes = (
            _ID_BYTES * (len(self.strokes) + len(self.symbols))
            + sum(entry.bytes() for entry in self.strokes.values() if entry)
            + sum(symbol_bytes(symbol) for symbol in self.symbols.values() if symbol)
        )

    def __bool__(self) -> bool:
        return bool(self.strokes or self.symbols)

    def take_in(self, later: "Patch") -> int:
        """Also cover changes that were made after this one. Returns the bytes that this adds."""
        more = Patch(
            {key: entry for key, entry in later.strokes.items() if key not in self.strokes},
            {key: symbol for key, symbol in later.symbols.items() if key not in self.symbols},
        )
        self.strokes |= more.strokes
        self.symbols |= more.symbols
        self.bytes += more.bytes
        return more.bytes


class History:
    def __init__(self) -> None:
        # In both, the last patch is the next to be applied.
        self.undoable: deque[Patch] = deque()
        self.redoable: deque[Patch] = deque()
        self.bytes = 0  # of all the patches

    def __bool__(self) -> bool:
        return bool(self.undoable or self.redoable)

    @property
    def depth(self) -> HistoryDepth:
        return HistoryDepth(len(self.undoable), len(self.redoable))

    def record(self, edit: Patch) -> None:
        self.bytes += edit.bytes - sum(patch.bytes for patch in self.redoable)
        self.redoable.clear()
        self.undoable.append(edit)
        if len(self.undoable) > MAX_HISTORY_EDITS:
            self.bytes -= self.undoable.popleft().bytes
        self.shrink_to(MAX_HISTORY_BYTES)

    def note(self, settling: Patch) -> None:
        """A pause changes states, but is no edit. The next undo or redo takes it back along with its own."""
        for patches in self.undoable, self.redoable:
            if patches and settling:
                self.bytes += patches[-1].take_in(settling)

    def step(self, apply: Callable[[Patch], Patch], *, is_undo: bool) -> Patch | None:
        """Undo or redo one edit, if there is one, and return the inverse patch, which `apply` gives."""
        source, other = (self.undoable, self.redoable) if is_undo else (self.redoable, self.undoable)
        if not source:
            return None
        self.bytes -= source[-1].bytes
        other.append(inverse := apply(source.pop()))
        self.bytes += inverse.bytes
        self.shrink_to(MAX_HISTORY_BYTES)
        return inverse

    def shrink_to(self, most_bytes: int) -> None:
        """The oldest edits go first, and then those that are furthest from being redone."""
        while self.bytes > most_bytes and self:
            self.bytes -= (self.undoable or self.redoable).popleft().bytes

    def end(self) -> None:
        self.undoable.clear()
        self.redoable.clear()
        self.bytes = 0
