"""Put a saved page on a document, under new ids. It is restored as it was, unless its ink is to be read."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence, Set

from msgspec.structs import asdict, replace

from sketchd.page.document import Document
from sketchd.page.reading.change import Change
from sketchd.page.saved import SavedPage, check_claims, claims_of
from sketchd.page.slicing import in_slices
from sketchd.protocol import PageEvent, PageLoaded, PageSymbol, SymbolWithdrawn


class Loader:
    """One serves all the parts of a load, since a symbol may name strokes and symbols of other parts."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.end()

    def end(self) -> None:
        """The saved ids of any later part will name other strokes and symbols than those so far."""
        self._stroke_ids: dict[int, int] = {}  # the new ids, by the saved ones
        self._symbol_ids: dict[int, int] = {}
        # The links that wait for a later part: by the saved id that they lead to, their symbols and roles.
        self._awaited: dict[int, list[tuple[int, str]]] = {}

    def check(self, saved: SavedPage, *, append: bool) -> None:
        """Refuse symbols that do not fit their ink, before the page is changed."""
        ink, store = self._document.ink, self._document.symbols
        earlier = self._stroke_ids if append and self._is_continued_by(saved) else {}
        for saved_id, claims in claims_of(_kept(saved)).items():
            new_id = earlier.get(saved_id, -1)
            # A symbol of an earlier part may hold the stroke. If that was found by reading, it gives way.
            holders = [store[symbol_id] for symbol_id in store.holding([new_id])]
            rivals = [each for each in holders if not saved.needs_reading or _is_decided(each)]
            entry = saved.strokes.get(saved_id) or ink.entries.get(new_id)
            check_claims(saved_id, entry, claims + claims_of(rivals).get(new_id, []))

    def load(self, saved: SavedPage) -> tuple[list[int], list[PageEvent]]:
        """Returns the strokes' new ids, and events that tell only the outcome. Call `take_patch` first."""
        if not self._is_continued_by(saved):
            self.end()
        held = {stroke_id for symbol in _kept(saved) for stroke_id in symbol.strokes}
        held_earlier = [self._stroke_ids[each] for each in held & self._stroke_ids.keys()]
        # Erased strokes that committed symbols name get ids too, in their place in the order of drawing.
        for saved_id in sorted((held | saved.strokes.keys()) - self._stroke_ids.keys()):
            self._stroke_ids[saved_id] = self._document.ink.entries.new_id()
        if saved.needs_reading:
            self._document.pass_over(held_earlier)
            self._read(saved, held)
        else:
            self._put_ink(saved, saved.strokes)
            self._restore(saved.symbols)
            self._mark_final(held | self._before_last_commit(saved))
        new_ids = [self._stroke_ids[saved_id] for saved_id in saved.strokes]
        return new_ids, self._outcome(new_ids)

    def _is_continued_by(self, saved: SavedPage) -> bool:
        """If the part repeats an id, it begins another saved page instead."""
        repeats_symbol = any(symbol.id in self._symbol_ids for symbol in saved.symbols)
        return self._stroke_ids.keys().isdisjoint(saved.strokes) and not repeats_symbol

    def _read(self, saved: SavedPage, held: Set[int]) -> None:
        """Put back the symbols that are decided, which hold the `held` strokes, and read all other ink."""
        document = self._document
        if kept := _kept(saved):
            self._put_ink(saved, held & saved.strokes.keys())
            self._restore([symbol for symbol in kept if symbol.state == "committed"])
            # The others are linked afresh, since their links led to symbols that are now read again.
            document.apply(Change(found=[self._renumbered(s) for s in kept if s.state != "committed"]))
            self._mark_final(held)
        unread = saved.strokes.keys() - held
        document.add_finished({self._stroke_ids[each]: saved.strokes[each] for each in unread})
        document.advance(document.symbols.in_state("provisional"), "settled")

    def _put_ink(self, saved: SavedPage, saved_ids: Iterable[int]) -> None:
        for saved_id in sorted(saved_ids):
            self._document.ink.put(self._stroke_ids[saved_id], saved.strokes[saved_id])

    def _restore(self, saved: Sequence[PageSymbol]) -> None:
        """A link waits until what it leads to is loaded. If that never comes, the link is dropped."""
        store = self._document.symbols
        restored: dict[int, PageSymbol] = {}
        for symbol in sorted(saved, key=lambda symbol: symbol.id):
            new = self._renumbered(symbol)
            restored[new.id], self._symbol_ids[symbol.id] = new, new.id
            for role, saved_id in symbol.links.items():
                self._awaited.setdefault(saved_id, []).append((new.id, role))
        known: Mapping[int, PageSymbol] = ChainMap(restored, store)  # type: ignore[arg-type]
        for saved_id in self._awaited.keys() & self._symbol_ids.keys():
            destination = known.get(self._symbol_ids[saved_id])
            for origin_id, role in self._awaited.pop(saved_id):
                if destination and (origin := known.get(origin_id)) and _may_link(origin, role, destination):
                    restored[origin_id] = replace(origin, **{role: destination.id})
        store.restore(restored)

    def _renumbered(self, symbol: PageSymbol) -> PageSymbol:
        """The symbol under the page's own ids, with no links yet."""
        new_ids = self._stroke_ids
        return replace(
            PageSymbol(**asdict(symbol)),
            id=self._document.symbols.new_id(),
            strokes=tuple(new_ids[stroke_id] for stroke_id in sorted(symbol.strokes)),
            parts=symbol.parts and tuple((new_ids[each], *span) for each, *span in sorted(symbol.parts)),
            source=None,
            target=None,
            parent=None,
        )

    def _before_last_commit(self, saved: SavedPage) -> set[int]:
        """The saved ids of the strokes that are older than some committed ink, so were there at a commit."""
        committed = (each for s in saved.symbols if s.state == "committed" for each in s.strokes)
        last = max((each for each in committed if self._stroke_ids[each] in self._document.ink), default=None)
        return set() if last is None else {each for each in self._stroke_ids if each < last}

    def _mark_final(self, saved_ids: Iterable[int]) -> None:
        """Mark these strokes as final, but for those in symbols that are not committed."""
        ink, symbols = self._document.ink, self._document.symbols
        for stroke_id in filter(ink.__contains__, map(self._stroke_ids.__getitem__, saved_ids)):
            ink.mark([stroke_id], is_final=not symbols.revisable_holding([stroke_id]))
        self._document.reader.restart(may_resume=False)

    def _outcome(self, stroke_ids: Iterable[int]) -> list[PageEvent]:
        """All symbols come in `page.loaded`, so that a committed one is not announced as a new commit."""
        ink, symbols = self._document.ink, self._document.symbols
        changed = sorted(symbols.table.take_earlier())
        withdrawn = [SymbolWithdrawn(symbol_id) for symbol_id in changed if symbol_id not in symbols]
        present = [symbols[symbol_id] for symbol_id in changed if symbol_id in symbols]
        in_order = in_slices(sorted(stroke_ids), self._document.between_slices)
        return [*withdrawn, PageLoaded([*map(ink.describe, in_order)], present)]


def _kept(saved: SavedPage) -> Sequence[PageSymbol]:
    return [*filter(_is_decided, saved.symbols)] if saved.needs_reading else saved.symbols


def _is_decided(symbol: PageSymbol) -> bool:
    """Even if the ink is read again, what is committed stays, and so does what a person said."""
    return symbol.state == "committed" or bool(symbol.corrected) or symbol.is_typed


def _may_link(origin: PageSymbol, role: str, destination: PageSymbol) -> bool:
    """A committed symbol cannot follow one that may be withdrawn, and text is never the parent of text."""
    is_final_enough = origin.state != "committed" or destination.state == "committed"
    return is_final_enough and not (role == "parent" and destination.label == origin.label)
