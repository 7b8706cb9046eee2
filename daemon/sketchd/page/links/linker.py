"""Keep the links of a page's symbols up to date: a connector's source and target, and the parent of text.

Connectors and text *have* links, and they link *to* anything but text. After an edit, a symbol's links are
searched for again only if they led to a symbol that went, or if it is near one that came. So the cost of
an edit does not grow with the page.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sketchd.features.arrays import Floats
from sketchd.page.links.attachment import ends_of, parent_of
from sketchd.page.links.nearness import Neighbours
from sketchd.page.links.placed import Placed
from sketchd.protocol import Symbol


class Links(NamedTuple):
    source: int | None = None
    target: int | None = None
    parent: int | None = None


class Linker:
    def __init__(self) -> None:
        self._layout: dict[int, Placed] = {}  # where each symbol's ink lies
        self._destinations = Neighbours()  # the symbols that a link may lead to
        self._origins = Neighbours()  # the symbols whose links may still change
        self._parents: dict[int, int | None] = {}  # by the id of text
        self._dependents: dict[int, set[int]] = {}  # by id: the symbols whose ends or parent it is

    def update(self, gone: Iterable[int], new: Iterable[tuple[Symbol, Sequence[Floats]]]) -> dict[int, Links]:
        """Each new symbol comes with its ink. Returns the links that may have changed, by symbol id."""
        stale: set[int] = set()
        for symbol_id in gone:
            stale |= self._remove(symbol_id)
        added = [self._add(symbol, ink) for symbol, ink in new]
        for each in added:
            if not each.is_text:
                stale.update(self._origins_near(each))
        for each in added:
            if each.is_text or each.is_connector:
                self._origins.add(each.symbol.id, *each.sought_in)
                stale.add(each.symbol.id)
        for symbol_id in stale:
            if symbol_id in self._origins:
                self._search(self._layout[symbol_id])
        # A connector that ends on an arrow takes that arrow's link, so it changes when the arrow's does.
        stale = stale.union(*(self._dependents.get(symbol_id, ()) for symbol_id in stale))
        return {symbol_id: self._links(symbol_id) for symbol_id in stale if symbol_id in self._origins}

    def freeze(self) -> None:
        """Make the present links final. Later symbols may still link to the present ones."""
        self._origins = Neighbours()

    def _add(self, symbol: Symbol, ink: Sequence[Floats]) -> Placed:
        added = self._layout[symbol.id] = Placed(symbol, ink)
        if not added.is_text:
            self._destinations.add(symbol.id, added.surroundings)
        return added

    def _remove(self, symbol_id: int) -> set[int]:
        """Returns the symbols that depended on it."""
        self._detach(self._layout.pop(symbol_id))
        self._parents.pop(symbol_id, None)
        self._destinations.discard(symbol_id)
        self._origins.discard(symbol_id)
        return self._dependents.pop(symbol_id, set())

    def _origins_near(self, destination: Placed) -> Iterator[int]:
        for symbol_id in self._origins.touching(destination.surroundings):
            if (origin := self._layout[symbol_id]).is_text or origin.may_touch(destination):
                yield symbol_id

    def _search(self, origin: Placed) -> None:
        """Find the parent of text, or what is at the ends of a connector."""
        nearby_ids = self._destinations.touching(*origin.sought_in)
        nearby = [self._layout[symbol_id] for symbol_id in nearby_ids]
        origin.forget_all_but(nearby_ids)
        self._detach(origin)
        if origin.is_text:
            self._parents[origin.symbol.id] = parent_of(origin, nearby)
        else:
            origin.ends = ends_of(origin, nearby)
        for symbol_id in self._attached_to(origin):
            self._dependents.setdefault(symbol_id, set()).add(origin.symbol.id)

    def _detach(self, origin: Placed) -> None:
        for symbol_id in self._attached_to(origin):
            self._dependents.get(symbol_id, set()).discard(origin.symbol.id)

    def _attached_to(self, origin: Placed) -> list[int]:
        found = *origin.ends[0], *origin.ends[1], self._parents.get(origin.symbol.id)
        return [symbol_id for symbol_id in found if symbol_id is not None]

    def _links(self, symbol_id: int) -> Links:
        origin = self._layout[symbol_id]
        return Links(self._shape_at(origin, 0), self._shape_at(origin, 1), self._parents.get(symbol_id))

    def _shape_at(self, connector: Placed, side: int) -> int | None:
        """It follows one junction with an arrow at most, so that no edit spreads along a chain of them."""
        end = connector.ends[side]
        shape = end.shape if end.arrow is None else self._layout[end.arrow].ends[side].shape
        return shape if shape in self._layout else None  # a committed arrow's shape may have been trimmed
