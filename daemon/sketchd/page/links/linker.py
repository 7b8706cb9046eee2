"""Keep the links of a page's symbols up to date: a connector's source and target, and the parent of text.

Connectors and text *have* links. They link *to* shapes and connectors, and a connector's loose end links to
text. After an edit, a symbol's links are searched for again only if they led to a symbol that went, or if it
is near one that came. So the cost of an edit does not grow with the page.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sketchd.features.arrays import Floats
from sketchd.page.links.attachment import container_of, ends_of, parent_of, text_at
from sketchd.page.links.linkable import End, Linkable
from sketchd.page.links.symbol_index import SymbolIndex
from sketchd.page.slicing import BetweenSlices, in_slices
from sketchd.protocol import PageSymbol, Symbol


class Links(NamedTuple):
    source: int | None = None
    target: int | None = None
    parent: int | None = None


class Linker:
    def __init__(self, between_slices: BetweenSlices) -> None:
        self._between_slices = between_slices
        self._symbols: dict[int, Linkable] = {}
        self._destinations = SymbolIndex()  # the shapes and connectors that a link may lead to
        self._texts = SymbolIndex()  # apart, or dense writing would crowd those out of a search
        self._origins = SymbolIndex()  # the symbols whose links may still change
        self._parents: dict[int, int | None] = {}  # by the id of text
        self._dependents: dict[int, set[int]] = {}  # by id: the symbols whose ends or parent it is

    def update(self, gone: Iterable[int], new: Iterable[tuple[Symbol, Sequence[Floats]]]) -> dict[int, Links]:
        """Each new symbol comes with its ink. Returns the links that may have changed, by symbol id."""
        stale: set[int] = set()
        relinked: set[int] = set()  # text that a connector may have left or reached
        for symbol_id in in_slices(gone, self._between_slices):
            relinked.update(_texts_named(self._symbols[symbol_id]))
            stale |= self._remove(symbol_id)
        added = [self._add(symbol, ink) for symbol, ink in in_slices(new, self._between_slices)]
        for each in in_slices(added, self._between_slices):
            if not each.is_text:
                stale.update(self._origins_near(each))
        for each in in_slices(added, self._between_slices):
            if each.is_text or each.is_connector:
                self._origins.add(each.symbol.id, *each.search_boxes)
                stale.add(each.symbol.id)
        # Text comes first, since a connector's link to it depends on the shape that it is in.
        for text in self._unfrozen(stale, is_text=True):
            nearby = self._search(text)
            stale.update(each.symbol.id for each in nearby if _may_end_at(each, text))
        for connector in self._unfrozen(stale, is_text=False):
            relinked.update(_texts_named(connector))
            self._search(connector)
            relinked.update(_texts_named(connector))
        # A connector that ends on an arrow takes that arrow's link, so it changes when the arrow's does.
        stale = stale | relinked | self.dependents(stale)
        return {symbol_id: self._links(symbol_id) for symbol_id in stale if symbol_id in self._origins}

    def dependents(self, symbol_ids: Iterable[int]) -> set[int]:
        """The symbols whose links rest on any of these."""
        return set().union(*(self._dependents.get(symbol_id, ()) for symbol_id in symbol_ids))

    def restore(self, gone: Iterable[int], kept: Sequence[tuple[PageSymbol, Sequence[Floats]]]) -> None:
        """Take symbols with the links that they have, in place of any with their ids. Nothing is searched."""
        for symbol_id in in_slices(gone, self._between_slices):
            self._remove(symbol_id)
        for symbol, _ in in_slices(kept, self._between_slices):
            if symbol.id in self._symbols:
                self._dependents[symbol.id] = self._remove(symbol.id)
        added = [self._add(*each) for each in in_slices(kept, self._between_slices)]
        for origin, (symbol, _) in zip(added, in_slices(kept, self._between_slices), strict=True):
            if symbol.state == "committed" or not (origin.is_text or origin.is_connector):
                continue
            self._origins.add(symbol.id, *origin.search_boxes)
            if origin.is_connector:
                origin.ends = self._end_at(symbol.source), self._end_at(symbol.target)
            else:
                self._parents[symbol.id] = symbol.parent
                parent = None if symbol.parent is None else self._symbols[symbol.parent]
                origin.container = parent if parent and not parent.is_connector else None
            self._attach(origin)

    def freeze(self) -> None:
        """Make the present links final. Later symbols may still link to the present ones."""
        self._origins = SymbolIndex()

    def _add(self, symbol: Symbol, ink: Sequence[Floats]) -> Linkable:
        added = self._symbols[symbol.id] = Linkable(symbol, ink)
        (self._texts if added.is_text else self._destinations).add(symbol.id, added.reach_box)
        return added

    def _remove(self, symbol_id: int) -> set[int]:
        """Returns the symbols that depended on it."""
        self._detach(self._symbols.pop(symbol_id))
        self._parents.pop(symbol_id, None)
        self._destinations.discard(symbol_id)
        self._texts.discard(symbol_id)
        self._origins.discard(symbol_id)
        return self._dependents.pop(symbol_id, set())

    def _origins_near(self, destination: Linkable) -> Iterator[int]:
        for symbol_id in self._origins.touching(destination.reach_box):
            if (origin := self._symbols[symbol_id]).is_text or origin.may_touch(destination):
                yield symbol_id

    def _unfrozen(self, symbol_ids: Iterable[int], *, is_text: bool) -> Iterator[Linkable]:
        """Those of them, text or connectors, whose links may still change."""
        origins = (self._symbols[symbol_id] for symbol_id in symbol_ids if symbol_id in self._origins)
        return in_slices([origin for origin in origins if origin.is_text == is_text], self._between_slices)

    def _search(self, origin: Linkable) -> list[Linkable]:
        """Find the parent of text, or what is at the ends of a connector. Returns what is near it."""
        nearby_ids = self._destinations.touching(*origin.search_boxes)
        nearby = [self._symbols[symbol_id] for symbol_id in nearby_ids]
        origin.keep_measurements_of(nearby)
        self._detach(origin)
        if origin.is_text:
            origin.container = container_of(origin, nearby)
            self._parents[origin.symbol.id] = parent_of(origin, nearby)
        else:
            tail, head = ends_of(origin, nearby)
            origin.ends = self._with_text(tail, origin, 0), self._with_text(head, origin, 1)
        self._attach(origin)
        return nearby

    def _end_at(self, symbol_id: int | None) -> End:
        is_text = symbol_id is not None and self._symbols[symbol_id].is_text
        return End(text=symbol_id) if is_text else End(shape=symbol_id)

    def _with_text(self, end: End, connector: Linkable, side: int) -> End:
        if end.is_joined or not connector.tips:
            return end
        texts = [self._symbols[symbol_id] for symbol_id in self._texts.touching(connector.search_boxes[side])]
        return End(text=text_at(connector, side, texts))

    def _attach(self, origin: Linkable) -> None:
        for symbol_id in self._attached_to(origin):
            self._dependents.setdefault(symbol_id, set()).add(origin.symbol.id)

    def _detach(self, origin: Linkable) -> None:
        for symbol_id in self._attached_to(origin):
            self._dependents.get(symbol_id, set()).discard(origin.symbol.id)

    def _attached_to(self, origin: Linkable) -> list[int]:
        found = *origin.ends[0], *origin.ends[1], self._parents.get(origin.symbol.id)
        container = origin.container.symbol.id if origin.container else None
        return [symbol_id for symbol_id in (*found, container) if symbol_id is not None]

    def _links(self, symbol_id: int) -> Links:
        origin = self._symbols[symbol_id]
        if not origin.is_text:
            return Links(self._symbol_at(origin, 0), self._symbol_at(origin, 1))
        if self._dependents.get(symbol_id):  # it is at a connector's end, and so is not one's label
            return Links(parent=origin.container.symbol.id if origin.container else None)
        return Links(parent=self._parents[symbol_id])

    def _symbol_at(self, connector: Linkable, side: int) -> int | None:
        """It follows one junction with an arrow at most, so that no edit spreads along a chain of them."""
        end = connector.ends[side]
        if end.arrow is not None:
            end = self._symbols[end.arrow].ends[side]
        named = end.text if end.shape is None else end.shape
        return named if named in self._symbols else None  # what a committed arrow names may have gone


def _texts_named(connector: Linkable) -> list[int]:
    return [end.text for end in connector.ends if end.text is not None]


def _may_end_at(connector: Linkable, text: Linkable) -> bool:
    return not all(end.is_joined for end in connector.ends) and connector.may_touch(text)
