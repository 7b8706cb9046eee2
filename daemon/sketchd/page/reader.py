"""Keep the best reading of a page while strokes come and go.

An edit changes the reading order at one place. Only the candidates that can see that place are scored again,
and only a span of a few symbols around it is segmented again, so its cost does not grow with the page.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from sketchd.features.layout import AFTER, BEFORE
from sketchd.features.pieces import cut
from sketchd.ink.drawing import Stroke
from sketchd.model.scoring import Model
from sketchd.page.candidates import Candidate, CandidateScorer, Unit
from sketchd.page.segmentation import segment
from sketchd.page.symbols import make_symbol
from sketchd.protocol import Symbol

MIN_PEN_SYMBOL_MM = 2.0  # so that a tap is not a shape

_REVISABLE = 2  # longest symbols, on either side of the candidates that an edit changed

_Key = tuple[tuple[Unit, ...], str]  # a symbol's ink and label
_Revisions = dict[_Key, Candidate | None]  # None where a candidate has left the reading


class Change(NamedTuple):
    """A symbol with the same ink and label as before keeps its id and is in neither list."""

    withdrawn: list[int]
    found: list[Symbol]


class Reader:
    """The symbols of one page. A group whose diagonal is less than `min_size` is never a symbol."""

    def __init__(self, model: Model, *, min_size: float = 0.0) -> None:
        self._min_size = min_size
        self._labels: Collection[str] | None = None
        self._min_confidence = 0.0
        self._longest = 0  # units in a candidate, under any model used so far
        self.use(model)
        self._order: list[Unit] = []  # the ink that may still be revised, by stroke id
        self._reading: dict[Unit, Candidate] = {}  # the chosen candidate that holds each of those units
        self._announced: dict[_Key, int] = {}  # the symbol ids of those candidates
        self._symbols: dict[int, Symbol] = {}
        self._holders: dict[int, set[int]] = {}  # the symbols that hold each stroke
        self._ids = count()

    @property
    def symbols(self) -> Mapping[int, Symbol]:
        return self._symbols

    def use(self, model: Model) -> None:
        """Read with another model from the next edit on."""
        self._scorer = CandidateScorer(model, self._min_size, self._labels, self._min_confidence)
        self._longest = max(self._longest, model.manifest.max_units)

    def restrict(self, labels: Collection[str] | None, min_confidence: float) -> None:
        """From the next edit on, find only these labels (None for all), and only with this confidence."""
        self._labels, self._min_confidence = labels, min_confidence
        self.use(self._scorer.model)

    def add(self, stroke_id: int, stroke: Stroke) -> Change:
        """`stroke_id` must be higher than any before it."""
        at = len(self._order)
        self._order += map(Unit, cut([stroke], [stroke_id], self._scorer.model.manifest.recipe.units))
        revisions: _Revisions = {}
        self._reread(at - AFTER, len(self._order) - 1, revisions)
        return self._announce(revisions)

    def erase(self, stroke_ids: Iterable[int]) -> Change:
        """Read the page again without these strokes. A frozen symbol outlives its strokes."""
        reach = self._longest + BEFORE - 2
        revisions: _Revisions = {}
        for stroke_id in sorted(stroke_ids, reverse=True):
            if (at := self._take_out(stroke_id, revisions)) is not None and self._order:
                self._reread(at - AFTER, at + reach, revisions)
        return self._announce(revisions)

    def freeze(self) -> None:
        """Make the present reading final: later strokes neither join nor revise it."""
        for unit in self._order:
            unit.candidates.clear()  # they refer back to their units, which would then wait for the collector
        self._order.clear()
        self._reading.clear()
        self._announced.clear()

    def forget(self, stroke_ids: Iterable[int]) -> list[int]:
        """Drop strokes and the symbols that hold them, reading nothing again. Returns those symbols' ids."""
        revisions: _Revisions = {}
        dropped: set[int] = set()
        for stroke_id in stroke_ids:
            self._take_out(stroke_id, revisions)
            dropped.update(self._holders.get(stroke_id, ()))
        for key in revisions:
            del self._announced[key]
        for symbol_id in dropped:
            self._remove_symbol(symbol_id)
        return sorted(dropped)

    def _take_out(self, stroke_id: int, revisions: _Revisions) -> int | None:
        """Remove a stroke's units and the candidates that hold them. Returns where they were, if anywhere."""
        start = bisect_left(self._order, stroke_id, key=_stroke_id)
        stop = bisect_right(self._order, stroke_id, key=_stroke_id)
        if start == stop:
            return None
        self._release(self._order[start:stop], revisions)
        for beyond, unit in enumerate(self._order[start : stop + self._longest], start=start - stop + 1):
            unit.candidates = [candidate for candidate in unit.candidates if candidate.size <= beyond]
        del self._order[start:stop]
        return start

    def _reread(self, first_end: int, last_end: int, revisions: _Revisions) -> None:
        """Score the candidates that end in this range of the order, then segment the span around it."""
        order, reading = self._order, self._reading
        first_end, last_end = max(first_end, 0), min(last_end, len(order) - 1)
        self._scorer.rescore(order, first_end, last_end)

        margin = _REVISABLE * self._longest
        start, last = max(first_end - margin, 0), min(last_end + margin, len(order) - 1)
        if order[start] in reading:  # a span cuts through no symbol
            start -= reading[order[start]].units.index(order[start])
        if order[last] in reading:
            last += reading[order[last]].units[::-1].index(order[last])
        span = order[start : last + 1]

        self._release(span, revisions)
        for candidate in segment([unit.candidates for unit in span]):
            revisions[candidate.units, candidate.label] = candidate
            reading.update(dict.fromkeys(candidate.units, candidate))

    def _release(self, units: Iterable[Unit], revisions: _Revisions) -> None:
        """Take the candidates that hold these units out of the reading."""
        for unit in units:
            if candidate := self._reading.get(unit):
                revisions[candidate.units, candidate.label] = None
                for member in candidate.units:
                    del self._reading[member]

    def _announce(self, revisions: _Revisions) -> Change:
        change = Change([], [])
        for key, candidate in revisions.items():
            if candidate is None and key in self._announced:
                change.withdrawn.append(self._announced.pop(key))
                self._remove_symbol(change.withdrawn[-1])
            elif candidate is not None and key not in self._announced:
                pieces = [unit.piece for unit in candidate.units]
                symbol = make_symbol(next(self._ids), pieces, candidate.labels, candidate.confidence)
                self._announced[key], self._symbols[symbol.id] = symbol.id, symbol
                for stroke_id in symbol.strokes:
                    self._holders.setdefault(stroke_id, set()).add(symbol.id)
                change.found.append(symbol)
        return change

    def _remove_symbol(self, symbol_id: int) -> None:
        for stroke_id in self._symbols.pop(symbol_id).strokes:
            self._holders[stroke_id].remove(symbol_id)
            if not self._holders[stroke_id]:
                del self._holders[stroke_id]


def _stroke_id(unit: Unit) -> int:
    return unit.piece.stroke_id
