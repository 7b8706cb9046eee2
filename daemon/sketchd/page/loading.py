"""Put a saved page on a document, under new ids. It is restored as it was, unless its ink is to be read."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping, Sequence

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
        self._stroke_ids: dict[int, int] = {}  # the new ids, by the saved ones
        self._symbol_ids: dict[int, int] = {}
        self._awaited: dict[int, list[tuple[int, str]]] = {}  # by a link's saved id: the symbols and roles

    def check(self, saved: SavedPage, *, append: bool) -> None:
        """Refuse symbols that do not fit their ink, before the page is changed."""
        ink, store = self._document.ink, self._document.symbols
        earlier = self._stroke_ids if append and self._is_continued_by(saved) else {}
        claims = claims_of(_kept(saved))
        for saved_id, theirs in claims.items():
            new_id = earlier.get(saved_id, -1)
            # A symbol of an earlier part may hold it already. One that was only read will give way.
            holders = [store[symbol_id] for symbol_id in store.holding([new_id])]
            rivals = [each for each in holders if not saved.is_read or each.state == "committed"]
            entry = saved.strokes.get(saved_id) or ink.entries.get(new_id)
            check_claims(saved_id, entry, theirs + claims_of(rivals).get(new_id, []))

    def load(self, saved: SavedPage) -> tuple[list[int], list[PageEvent]]:
        """Returns the strokes' new ids, and events that tell only the outcome. Call `take_patch` first."""
        document, kept = self._document, _kept(saved)
        if not self._is_continued_by(saved):
            self._stroke_ids, self._symbol_ids, self._awaited = {}, {}, {}
        held = {stroke_id for symbol in kept for stroke_id in symbol.strokes}
        if saved.is_read:
            document.pass_over([self._stroke_ids[each] for each in held & self._stroke_ids.keys()])
        # Erased strokes that committed symbols name get ids too, in their place in the order of drawing.
        for saved_id in sorted((held | saved.strokes.keys()) - self._stroke_ids.keys()):
            self._stroke_ids[saved_id] = document.ink.entries.new_id()
        committed = [symbol for symbol in kept if symbol.state == "committed"]
        last_final = max((max(symbol.strokes) for symbol in committed), default=-1)
        unread = {each for each in saved.strokes if not saved.is_read or each in held or each <= last_final}
        for saved_id in sorted(unread):
            document.ink.put(self._stroke_ids[saved_id], saved.strokes[saved_id])
        if kept or unread:
            self._restore(committed if saved.is_read else kept)
            if saved.is_read:  # the links of the others are searched for, as what they led to is read again
                document.apply(Change(found=[self._renumbered(s) for s in kept if s.state != "committed"]))
            self._mark_final(last_final, held)
            document.reader.restart(may_resume=False)
        for saved_id in in_slices(sorted(saved.strokes.keys() - unread), document.between_slices):
            document.add(saved.strokes[saved_id], self._stroke_ids[saved_id])
        if saved.is_read:
            document.advance(document.symbols.in_state("provisional"), "settled")
        new_ids = [self._stroke_ids[saved_id] for saved_id in saved.strokes]
        return new_ids, self._outcome(new_ids)

    def _is_continued_by(self, saved: SavedPage) -> bool:
        """Rather than being followed by another saved page, whose ids mean other things."""
        return self._stroke_ids.keys().isdisjoint(saved.strokes)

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
        """With no links yet."""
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

    def _mark_final(self, last_final: int, held: Collection[int]) -> None:
        """Ink in no symbol was on the page at a commit if it is older than some committed ink."""
        ink, symbols = self._document.ink, self._document.symbols
        older = (each for each in self._stroke_ids if each <= last_final) if last_final >= 0 else ()
        for stroke_id in map(self._stroke_ids.__getitem__, {*older, *held}):
            if stroke_id in ink:
                ink.mark([stroke_id], is_final=not symbols.revisable_holding([stroke_id]))

    def _outcome(self, stroke_ids: Iterable[int]) -> list[PageEvent]:
        """So what was committed is not announced as committed again."""
        ink, symbols = self._document.ink, self._document.symbols
        changed = sorted(symbols.table.take_earlier())
        withdrawn = [SymbolWithdrawn(symbol_id) for symbol_id in changed if symbol_id not in symbols]
        present = [symbols[symbol_id] for symbol_id in changed if symbol_id in symbols]
        return [*withdrawn, PageLoaded([*map(ink.describe, sorted(stroke_ids))], present)]


def _kept(saved: SavedPage) -> Sequence[PageSymbol]:
    """Even if the ink is read again, what is final stays, and so does what a person said."""
    if not saved.is_read:
        return saved.symbols
    return [each for each in saved.symbols if each.state == "committed" or each.corrected or each.is_typed]


def _may_link(origin: PageSymbol, role: str, destination: PageSymbol) -> bool:
    """No page has any other link, and edits could not keep one up to date."""
    is_final_enough = origin.state != "committed" or destination.state == "committed"
    return is_final_enough and not (role == "parent" and destination.label == origin.label)
