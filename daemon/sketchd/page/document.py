"""A page's ink and symbols, and the edits that change them. It knows nothing of time or of modes.

An edit returns the events that tell of it, and one that refuses has changed nothing.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from sketchd.errors import InkError
from sketchd.features.arrays import slices
from sketchd.ink.drawing import NO_SYMBOL, TEXT
from sketchd.model.scoring import Model
from sketchd.page.announcing import replacements, revisions
from sketchd.page.history import Patch
from sketchd.page.ink import Entry, PageInk, Room
from sketchd.page.reading.change import Change
from sketchd.page.reading.reader import Reader
from sketchd.page.settling import steps
from sketchd.page.slicing import BetweenSlices, carry_on, in_slices
from sketchd.page.store import SymbolEvent, SymbolStore
from sketchd.page.symbols import moved_with_ink
from sketchd.protocol import (
    Matrix,
    PageEvent,
    PageSettings,
    PageSymbol,
    PageTrimmed,
    PageUpdated,
    RefusedError,
    State,
    StrokeErased,
)

# Measured as resident memory, on pages of flowcharts, of notes and of circles. A test checks their sum.
_AWAKE_STROKE_BYTES = 1_400  # a stroke's rows in the sheet and the context, and its candidates
_CACHED_STROKES, _CACHED_STROKE_BYTES = 100, 16_000  # the newest also have their measurements and scores
_LINKED_SYMBOL_BYTES = 1_800  # a symbol's outline and its place in the linker's indexes
_ADDED_AT_ONCE = 250  # strokes. The reader can limit its memory only between two batches
_IDENTITY = 1, 0, 0, 1, 0, 0


class Document:
    def __init__(
        self,
        model: Model,
        settings: PageSettings,
        min_size: float = 0.0,
        between_slices: BetweenSlices = carry_on,
    ) -> None:
        """Ink whose diagonal is less than `min_size` is never a symbol."""
        self.ink = PageInk(between_slices)
        self.symbols = SymbolStore(self.ink, between_slices)
        self.reader = Reader(model, self.ink, self.symbols, min_size, between_slices)
        self.between_slices = between_slices
        self.configure(settings)

    @property
    def is_empty(self) -> bool:
        return not (self.ink or self.symbols)

    @property
    def usage(self) -> Room:
        """Committed symbols outlive their erased ink, so they too can fill a page."""
        return Room(max(len(self.ink), len(self.symbols)), self.ink.points)

    @property
    def bytes(self) -> int:
        """An estimate of the memory that it takes."""
        awake = self.reader.awake
        reading = _AWAKE_STROKE_BYTES * awake + _CACHED_STROKE_BYTES * min(awake, _CACHED_STROKES)
        symbols = self.symbols.table.bytes + _LINKED_SYMBOL_BYTES * len(self.symbols)
        return self.ink.entries.bytes + symbols + reading

    def configure(self, settings: PageSettings) -> None:
        self.reader.restrict(settings.labels, settings.min_confidence, settings.mode == "gesture")
        self._snap = settings.snap

    def symbol(self, symbol_id: int) -> PageSymbol:
        if symbol_id not in self.symbols:
            raise RefusedError("unknown_symbol", f"the page has no symbol {symbol_id}")
        return self.symbols[symbol_id]

    def committed_within(self, stroke_ids: Collection[int]) -> list[int]:
        """The committed symbols that have ink among these strokes, and none elsewhere."""
        held = (self.symbols[symbol_id] for symbol_id in self.symbols.holding(stroke_ids))
        return [
            symbol.id
            for symbol in held
            if symbol.state == "committed"
            and not any(map(self.ink.__contains__, set(symbol.strokes).difference(stroke_ids)))
        ]

    # Edits

    def add(self, entry: Entry) -> tuple[int, list[SymbolEvent]]:
        """Returns the stroke's id, and the events for symbols."""
        stroke_id = self.ink.entries.new_id()
        self.ink.put(stroke_id, entry)
        return stroke_id, self.apply(self.reader.add(stroke_id))

    def add_finished(self, entries: Mapping[int, Entry]) -> None:
        """Add strokes under these ids, when no one follows their events. It is far quicker than `add`.

        They are scored in batches, and only the symbols that are left after many get geometry and links.
        """
        stroke_ids = sorted(entries)
        for batch in slices(len(stroke_ids), _ADDED_AT_ONCE):
            for stroke_id in in_slices(stroke_ids[batch], self.between_slices):
                self.ink.put(stroke_id, entries[stroke_id])
            self.apply(self.reader.add(*stroke_ids[batch]))

    def erase(self, stroke_ids: Collection[int], symbol_ids: Collection[int] = ()) -> list[PageEvent]:
        """Symbols go with their ink. A committed one goes only if it is named."""
        self.ink.require(stroke_ids)
        named = [self.symbol(symbol_id) for symbol_id in sorted(set(symbol_ids))]
        theirs = {stroke_id for symbol in named for stroke_id in symbol.strokes if stroke_id in self.ink}
        erased = sorted(theirs.union(stroke_ids))
        for stroke_id in erased:
            self.ink.put(stroke_id, None)
        events: list[PageEvent] = [*map(StrokeErased, erased), *self.pass_over(erased)]
        if committed := [symbol.id for symbol in named if symbol.state == "committed"]:
            events += PageTrimmed([], committed), *revisions(self.symbols.drop(committed))
        return [*events, *map(PageUpdated, erased[-1:])]

    def pass_over(self, stroke_ids: Collection[int]) -> list[SymbolEvent]:
        """Read the page as if these strokes were not on it."""
        return self.apply(self.reader.erase(stroke_ids)) if stroke_ids else []

    def move(self, stroke_ids: Collection[int], matrix: Matrix) -> Iterable[PageEvent]:
        """A symbol that moves whole stays what it is. One that is torn apart is read again."""
        ordered = sorted(chosen := set(stroke_ids))
        entries = self._transformed(ordered, matrix)
        held = [self.symbols[symbol_id] for symbol_id in self.symbols.holding(ordered)]
        if committed := [symbol.id for symbol in held if symbol.state == "committed"]:
            raise RefusedError("committed", f"symbol {committed[0]} is committed, so its ink cannot move")
        if not ordered or tuple(matrix) == _IDENTITY:
            return ()
        for stroke_id, entry in zip(ordered, entries, strict=True):
            self.ink.put(stroke_id, entry)
        whole = in_slices((each for each in held if chosen.issuperset(each.strokes)), self.between_slices)
        torn = [symbol for symbol in held if not chosen.issuperset(symbol.strokes)]
        moved = [moved_with_ink(symbol, matrix, self.ink, snap=self._snap) for symbol in whole]
        events = self.symbols.move(moved, [symbol.id for symbol in torn])
        self.reader.restart(may_resume=False)
        if remains := {stroke_id for symbol in torn for stroke_id in symbol.strokes}:
            events += self.apply(self.reader.read_apart(remains, []))
        return chain(replacements(ordered, self.ink), events, [PageUpdated(ordered[-1])])

    def can_correct(self, stroke_ids: Collection[int]) -> bool:
        """Committed ink cannot be corrected."""
        return self.ink.revisable.issuperset(stroke_ids)

    def correct(self, stroke_ids: Collection[int], label: str) -> list[PageEvent]:
        ordered = tuple(sorted(stroke_ids))
        held = (self.symbols[symbol_id] for symbol_id in self.symbols.holding(ordered))
        same = next((each for each in held if (each.strokes, each.label) == (ordered, label)), None)
        if same and same.corrected:
            return []
        marked = self.ink.mark(ordered, is_no_symbol=label == NO_SYMBOL)
        change = self.reader.correct(ordered, label)
        if same:  # the same ink under the same label keeps its text
            kept = replace(change.found[0], text=same.text, text_confidence=same.text_confidence)
            change = change._replace(found=[kept, *change.found[1:]])
        return [*replacements(marked, self.ink), *self.apply(change), *map(PageUpdated, marked[-1:])]

    def transcribe(self, symbol_id: int, text: str, confidence: float | None) -> Iterable[PageEvent]:
        """Text with no confidence was typed. A reader's transcript is kept out of every patch."""
        old, is_typed = self.symbol(symbol_id), confidence is None
        if old.label != TEXT:
            raise RefusedError("bad_request", f"symbol {symbol_id} is not handwriting, so it has no text")
        new = replace(old, text=(text or None) if is_typed else text, text_confidence=confidence)
        if new == old or (old.is_typed and not is_typed) or (new.text is None and not old.is_typed):
            return ()
        self.symbols.replace(new, is_noted=is_typed)
        if new.is_typed != old.is_typed:  # ink with typed text is left out of the reading, so it stays whole
            self.reader.restart()
        return revisions([new])

    # History

    def take_patch(self) -> Patch:
        """The patch that would take back all that has changed since the last call."""
        return Patch(self.ink.entries.take_earlier(), self.symbols.table.take_earlier())

    def restore(self, patch: Patch) -> Patch:
        """Apply a patch, and return its inverse. Call `take_patch` first."""
        for stroke_id, entry in patch.strokes.items():
            self.ink.put(stroke_id, entry)
        self.symbols.restore({key: self._with_transcript(symbol) for key, symbol in patch.symbols.items()})
        inverse = self.take_patch()
        inverse.is_clear = patch.is_clear
        symbols = filter(None, chain(patch.symbols.values(), inverse.symbols.values()))
        if any(patch.strokes.values()) or any(symbol.corrected or symbol.is_typed for symbol in symbols):
            self.reader.restart()
        else:
            self.reader.take_back(patch.strokes)
        return inverse

    # Changes that no one undoes

    def advance(self, symbols: Iterable[PageSymbol], goal: State) -> list[PageSymbol]:
        return [self.symbols.replace(replace(symbol, state=state)) for symbol, state in steps(symbols, goal)]

    def freeze(self) -> None:
        """Make the present reading and its links final: later ink neither joins nor revises it."""
        self.ink.mark(list(self.ink.revisable), is_final=True)
        self.reader.restart()
        self.symbols.freeze_links()

    def known_strokes(self) -> list[int]:
        """Oldest first, with the erased strokes that committed symbols still name."""
        return sorted({*self.ink, *self.symbols.held_strokes()})

    def forget(self, stroke_ids: Collection[int]) -> Iterator[PageEvent]:
        """Drop strokes and the symbols that hold them, and read nothing again."""
        self.reader.forget(stroke_ids)
        present, symbol_ids = (
            [each for each in stroke_ids if each in self.ink],
            self.symbols.holding(stroke_ids),
        )
        for stroke_id in present:
            self.ink.put(stroke_id, None)
        return chain([PageTrimmed(present, symbol_ids)], revisions(self.symbols.drop(symbol_ids)))

    def clear(self) -> None:
        for stroke_id in list(self.ink):
            self.ink.put(stroke_id, None)
        self.symbols.drop(list(self.symbols))
        self.reader.restart()

    def apply(self, change: Change) -> list[SymbolEvent]:
        return self.symbols.apply(change, snap=self._snap)

    def _transformed(self, stroke_ids: Sequence[int], matrix: Matrix) -> list[Entry]:
        """The moved strokes. They no longer count as drawn by a pen, so that they set off no gesture."""
        self.ink.require(stroke_ids)
        a, b, c, d, _, _ = matrix
        if math.isclose(a * d, b * c):
            raise RefusedError("bad_request", "that matrix would flatten the ink to a line or a point")
        entries = in_slices(map(self.ink.entries.__getitem__, stroke_ids), self.between_slices)
        try:
            return [
                each._replace(stroke=each.stroke.transformed(matrix), is_by_pen=False) for each in entries
            ]
        except InkError as error:
            raise RefusedError("bad_stroke", f"after that move, {error}") from None

    def _with_transcript(self, symbol: PageSymbol | None) -> PageSymbol | None:
        """A reader's transcript is no edit, so it stays when an earlier version of its symbol comes back."""
        present = symbol and self.symbols.get(symbol.id)
        if symbol and present and not symbol.is_typed and present.text_confidence is not None:
            return replace(symbol, text=present.text, text_confidence=present.text_confidence)
        return symbol
