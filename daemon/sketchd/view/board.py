"""A board as it is kept: a snapshot's strokes and symbols, in one JSON file."""

import re
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sketchd.client import PageCopy
from sketchd.protocol import PageStroke, PageSymbol, Snapshot
from sketchd.view.errors import ViewError

_START = re.compile(rb'\s*\{\s*"sketchd_board"')


class WaitingStroke(Struct, frozen=True):
    ref: str
    points: list[list[float]]


class Board(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="sketchd_board", tag=1):
    """The tag is the format's version. It is written first, which tells the file from ink lines."""

    strokes: list[PageStroke]
    symbols: list[PageSymbol]
    waiting: list[WaitingStroke] = []  # drawn, but not yet taken by the daemon

    @classmethod
    def of(cls, page: Snapshot | PageCopy) -> Self:
        if isinstance(page, Snapshot):
            return cls(strokes=page.strokes, symbols=page.symbols)
        # A copy may be halfway through the messages of an edit.
        symbols = [
            symbol
            for symbol in page.symbols.values()
            if symbol.state == "committed" or all(held in page.strokes for held in symbol.strokes)
        ]
        strokes = [page.strokes[stroke_id] for stroke_id in sorted(page.strokes)]
        return cls(strokes=strokes, symbols=_renumbered(symbols, 0, 0))

    @classmethod
    def decode(cls, data: bytes) -> Self:
        try:
            return msgspec.json.decode(data, type=cls)
        except (ValueError, RecursionError):
            raise ViewError("it is damaged, or from a later version of sketchd") from None

    @property
    def is_empty(self) -> bool:
        return not (self.strokes or self.symbols or self.waiting)

    def with_ink(self, waiting: list[WaitingStroke]) -> Self:
        """With these as strokes that are in no symbol."""
        strokes = [PageStroke(place, each.points) for place, each in enumerate(waiting)]
        return self.under(type(self)(strokes=strokes, symbols=[]))

    def under(self, newer: Self) -> Self:
        """The ink of both, each stroke once. It is `newer` itself if that lacks nothing."""
        ours, theirs = ({stroke.id: _ink(stroke) for stroke in board.strokes} for board in (self, newer))
        known = set(ours.values())
        if self.is_empty or (known <= set(theirs.values()) and not newer.is_empty):
            return newer
        added = {stroke_id for stroke_id, ink in theirs.items() if ink not in known}
        stroke_shift = 1 + max([-1, *ours, *(held for symbol in self.symbols for held in symbol.strokes)])
        symbol_shift = 1 + max((symbol.id for symbol in self.symbols), default=-1)
        strokes = [replace(each, id=each.id + stroke_shift) for each in newer.strokes if each.id in added]
        whole = [symbol for symbol in newer.symbols if added.issuperset(symbol.strokes)]
        symbols = _renumbered(whole, stroke_shift, symbol_shift)
        return replace(self, strokes=self.strokes + strokes, symbols=self.symbols + symbols)


EMPTY = Board(strokes=[], symbols=[])


def starts_like_board(data: bytes) -> bool:
    return bool(_START.match(data))


def _ink(stroke: PageStroke) -> bytes:
    return msgspec.json.encode(stroke.points)


def _renumbered(symbols: list[PageSymbol], stroke_shift: int, symbol_shift: int) -> list[PageSymbol]:
    """Links to symbols that are not among them are dropped."""
    new_ids = {symbol.id: symbol.id + symbol_shift for symbol in symbols}
    return [
        replace(
            symbol,
            id=new_ids[symbol.id],
            strokes=tuple(held + stroke_shift for held in symbol.strokes),
            parts=symbol.parts and tuple((held + stroke_shift, a, b) for held, a, b in symbol.parts),
            **{role: new_ids.get(linked) for role, linked in symbol.links.items()},
        )
        for symbol in symbols
    ]
