"""A reader's symbols with their geometry, and with links that follow every edit.

Connectors and text *seek* links, and all but text may be *named* by one. An edit has a seeker look again
only if it named a symbol that went, or is near one that came, so its cost does not grow with the page.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from sketchd.ink.drawing import Stroke
from sketchd.page.links.attachment import ends_of, parent_of
from sketchd.page.links.nearness import Neighbours
from sketchd.page.links.placed import Placed
from sketchd.page.reading.ledger import Change
from sketchd.page.reading.reader import Reader
from sketchd.page.symbols import ink_of, with_geometry
from sketchd.protocol import Symbol


class Revision(NamedTuple):
    withdrawn: list[int]
    found: list[Symbol]  # each after those of them that it names
    relinked: list[Symbol]  # older symbols, of which only the links have changed


class Diagram:
    """All edits of the reader's ink must go through this."""

    def __init__(self, reader: Reader, *, snap: bool = True) -> None:
        self.snap = snap  # for symbols found from now on
        self._reader = reader
        self._strokes: dict[int, Stroke] = {}
        self._placed: dict[int, Placed] = {}
        self._nameable = Neighbours()
        self._seekers = Neighbours()  # but not those that are frozen
        self._named_by: dict[int, set[int]] = {}

    def symbols(self) -> list[Symbol]:
        return [placed.symbol for placed in self._placed.values()]

    def add(self, stroke_id: int, stroke: Stroke) -> Revision:
        self._strokes[stroke_id] = stroke
        return self._follow(self._reader.add(stroke_id, stroke))

    def erase(self, stroke_ids: Collection[int]) -> Revision:
        self._drop_ink(stroke_ids)
        return self._follow(self._reader.erase(stroke_ids))

    def correct(self, stroke_ids: Collection[int], label: str) -> Revision:
        return self._follow(self._reader.correct(stroke_ids, label))

    def forget(self, stroke_ids: Collection[int]) -> Revision:
        """Drop strokes and the symbols that hold them, reading nothing again."""
        self._drop_ink(stroke_ids)
        return self._follow(Change(self._reader.forget(stroke_ids), []))

    def freeze(self) -> None:
        """Make the present symbols final, links and all. Later ones may still name them."""
        self._reader.freeze()
        self._seekers = Neighbours()

    def _drop_ink(self, stroke_ids: Iterable[int]) -> None:
        for stroke_id in stroke_ids:
            self._strokes.pop(stroke_id, None)

    def _follow(self, change: Change) -> Revision:
        unsure: set[int] = set()
        for symbol_id in change.withdrawn:
            unsure |= self._remove(symbol_id)
        found = [self._place(symbol) for symbol in change.found]
        for placed in found:
            if not placed.is_text:
                unsure.update(self._seekers_near(placed))
        new = {placed.symbol.id for placed in found if placed.is_text or placed.is_connector}
        for symbol_id in sorted(new):
            self._seekers.add(symbol_id, *self._placed[symbol_id].sought_in)
        relinked = self._relink(unsure | new) - new
        found.sort(key=lambda placed: (placed.is_text, placed.is_connector))
        return Revision(
            change.withdrawn,
            [placed.symbol for placed in found],
            [self._placed[symbol_id].symbol for symbol_id in sorted(relinked)],
        )

    def _relink(self, unsure: set[int]) -> set[int]:
        """Returns the symbols that changed. Those that are frozen or gone are passed over."""
        changed = {seeker.symbol.id for seeker in self._open(unsure) if self._look_around(seeker)}
        # A connector that joins an arrow shares that arrow's shape, so this comes second.
        joining = unsure.union(*(self._named_by.get(symbol_id, ()) for symbol_id in unsure))
        return changed | {seeker.symbol.id for seeker in self._open(joining) if self._join(seeker)}

    def _open(self, symbol_ids: Iterable[int]) -> list[Placed]:
        return [self._placed[symbol_id] for symbol_id in symbol_ids if symbol_id in self._seekers]

    def _seekers_near(self, placed: Placed) -> Iterator[int]:
        for symbol_id in self._seekers.touching(placed.surroundings):
            if (seeker := self._placed[symbol_id]).is_text or seeker.may_touch(placed):
                yield symbol_id

    def _place(self, symbol: Symbol) -> Placed:
        fitted = with_geometry(symbol, self._strokes, snap=self.snap)
        placed = self._placed[symbol.id] = Placed(fitted, ink_of(symbol, self._strokes))
        if not placed.is_text:
            self._nameable.add(symbol.id, placed.surroundings)
        return placed

    def _remove(self, symbol_id: int) -> set[int]:
        """Returns the seekers that named it."""
        self._unname(self._placed.pop(symbol_id))
        self._nameable.discard(symbol_id)
        self._seekers.discard(symbol_id)
        return self._named_by.pop(symbol_id, set())

    def _look_around(self, seeker: Placed) -> bool:
        """Find its parent or its ends. Returns whether its symbol has changed."""
        old = seeker.symbol
        nearby_ids = self._nameable.touching(*seeker.sought_in)
        nearby = [self._placed[symbol_id] for symbol_id in nearby_ids]
        seeker.forget_all_but(nearby_ids)
        self._unname(seeker)
        if seeker.is_text:
            seeker.symbol = replace(old, parent=parent_of(seeker, nearby))
        else:
            seeker.ends = ends_of(seeker, nearby)
        for named in _named(seeker):
            self._named_by.setdefault(named, set()).add(old.id)
        return seeker.symbol != old

    def _join(self, seeker: Placed) -> bool:
        """Turn its ends into links. Returns whether its symbol has changed."""
        old = seeker.symbol
        seeker.symbol = replace(old, source=self._shape_at(seeker, 0), target=self._shape_at(seeker, 1))
        return seeker.symbol != old

    def _shape_at(self, connector: Placed, side: int) -> int | None:
        """Through one junction at most, so that no edit runs along a chain of them."""
        end = connector.ends[side]
        shape = end.shape if end.arrow is None else self._placed[end.arrow].ends[side].shape
        return shape if shape in self._placed else None  # a frozen arrow's may have been forgotten

    def _unname(self, seeker: Placed) -> None:
        for named in _named(seeker):
            self._named_by.get(named, set()).discard(seeker.symbol.id)


def _named(seeker: Placed) -> list[int]:
    return [named for named in (*seeker.ends[0], *seeker.ends[1], seeker.symbol.parent) if named is not None]
