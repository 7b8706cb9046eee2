"""Keep the best reading of a page while strokes come and go.

Only the candidates that can see an edit are scored again, and only a few symbols around them, and around
any earlier ink that they reach back to, are segmented again. So its cost does not grow with the page.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from sketchd.features.pieces import Piece, cut, measure, times_ms
from sketchd.features.sheet import Sheet
from sketchd.ink.drawing import NO_SYMBOL, Stroke
from sketchd.model.scoring import Model
from sketchd.page.reading.candidate import Candidate, Filter
from sketchd.page.reading.candidates import Candidates
from sketchd.page.reading.ledger import Change, Ledger, Revisions
from sketchd.page.reading.segmentation import segment
from sketchd.page.reading.shapeless import shapeless_items
from sketchd.protocol import Symbol

_REVISABLE = 2  # longest symbols, on either side of the candidates that an edit changed


class Reader:
    """The symbols of one page. Ink whose diagonal is less than `min_size` is never a symbol."""

    def __init__(self, model: Model, *, min_size: float = 0.0) -> None:
        self._model = model
        self._wanted = Filter(min_size)
        self._ledger = Ledger()
        self.freeze()

    @property
    def symbols(self) -> Mapping[int, Symbol]:
        return self._ledger.symbols

    def holders(self, stroke_id: int) -> tuple[int, ...]:
        return self._ledger.holders(stroke_id)

    def freeze(self) -> None:
        """Make the present reading final: later strokes neither join nor revise it."""
        self._sheet = Sheet()  # the ink that may still be revised
        self._pieces: dict[int, Piece] = {}  # of each of its units
        self._slots: dict[int, tuple[int, ...]] = {}  # the units of each stroke
        self._candidates = Candidates(self._model, self._sheet, self._pieces)
        self._shapes: dict[int, Candidate] = {}  # the chosen candidate that holds each unit
        self._shapeless: dict[int, Candidate] = {}  # likewise, for handwriting and wires
        self._corrected: dict[int, Candidate] = {}  # and for corrections, which are never read again
        self._ledger.freeze()

    def use(self, model: Model) -> None:
        """Read with another model from the next edit on."""
        if model is not self._model:
            self._model = model
            self._candidates.use(model)

    def restrict(self, labels: Collection[str] | None, min_confidence: float) -> None:
        """From the next edit on, find only these labels (None for all), and only with this confidence."""
        if (wanted := Filter(self._wanted.min_size, labels, min_confidence)) != self._wanted:
            self._wanted = wanted
            self._candidates.outdate()

    def add(self, stroke_id: int, stroke: Stroke) -> Change:
        """`stroke_id` must be higher than any before it."""
        kind = self._model.manifest.recipe.units
        pieces = cut([stroke], [stroke_id], kind)
        units = measure(pieces, kind)
        slots = self._slots[stroke_id] = tuple(self._sheet.add(units, times_ms(pieces)))
        self._pieces.update(zip(slots, pieces, strict=True))
        self._candidates.measurements.remember(slots, units)
        recast = self._candidates.survey(slots)
        revisions: Revisions = {}
        self._reread(self._sheet.around(slots[-1], len(recast)), revisions)
        return self._ledger.revise(revisions, self._pieces)

    def erase(self, stroke_ids: Iterable[int]) -> Change:
        """Read the page again without these strokes. A frozen symbol outlives its strokes."""
        revisions: Revisions = {}
        self._reread_around(self._take_out(stroke_ids, revisions), revisions)
        return self._ledger.revise(revisions, self._pieces)

    def can_revise(self, stroke_ids: Iterable[int]) -> bool:
        return all(stroke_id in self._slots for stroke_id in stroke_ids)

    def correct(self, stroke_ids: Iterable[int], label: str) -> Change:
        """Make these strokes one symbol, or with NO_SYMBOL none, until one is erased or corrected again."""
        units = self._sheet.in_order({slot for stroke_id in stroke_ids for slot in self._slots[stroke_id]})
        revisions: Revisions = {}
        touched = self._release_all(units, revisions)
        said = Candidate(tuple(units), 0.0, label, (label,), np.ones(1), basis="correction")
        _choose(self._corrected, [said], revisions)
        self._reread_around(touched.difference(units), revisions)
        return self._ledger.revise(revisions, self._pieces)

    def forget(self, stroke_ids: Collection[int]) -> list[int]:
        """Drop strokes and the symbols that hold them, reading nothing again. Returns those symbols' ids."""
        revisions: Revisions = {}
        self._take_out(stroke_ids, revisions)
        return self._ledger.forget(stroke_ids, revisions)

    def _take_out(self, stroke_ids: Iterable[int], revisions: Revisions) -> set[int]:
        """Remove strokes and the candidates that hold them. Returns the units that this touches."""
        slots = {slot for stroke_id in stroke_ids for slot in self._slots.pop(stroke_id, ())}
        if not slots:
            return set()
        touched = self._release_all(slots, revisions)
        touched.update(self._candidates.drop(slots))
        for slot in slots:
            del self._pieces[slot]
        return touched.union(self._candidates.survey(self._sheet.remove(slots))) - slots

    def _release_all(self, slots: Collection[int], revisions: Revisions) -> set[int]:
        readings = self._shapes, self._shapeless, self._corrected
        return set().union(*(_release(reading, slots, revisions) for reading in readings))

    def _reread_around(self, changed: set[int], revisions: Revisions) -> None:
        if changed:
            self._reread(self._widened(changed, 1, self._candidates.longest + 1), revisions)

    def _reread(self, ends: Sequence[int], revisions: Revisions) -> None:
        """Score the candidates that end at these units, then read the ink around them."""
        sheet, candidates = self._sheet, self._candidates
        reached = {candidate.units[0] for candidate in candidates.ending_at(ends)}
        candidates.rescore(ends, self._wanted, self._units_with)
        margin = candidates.longest + (_REVISABLE - 1) * self._model.manifest.max_units
        span = set(self._widened(ends, margin, margin))
        reached.update(*(candidate.units for candidate in candidates.ending_at(ends)))
        span.update(self._widened(reached - span, margin // 2, margin // 2))

        held = _release(self._shapes, span, revisions)  # a span cuts through no symbol
        order = sheet.in_order([slot for slot in span | held if slot not in self._corrected])
        # What was scored under another model or filter may stay, but may not come in.
        usable = [
            each for each in candidates.ending_at(order) if each.era == candidates.era or each in self._ledger
        ]
        _choose(self._shapes, (each for each in segment(order, usable) if each.label != NO_SYMBOL), revisions)

        moved = {slot for slot in order if (slot in held) != (slot in self._shapes)}.union(ends)
        moved |= _release(self._shapeless, moved, revisions)
        free = sheet.in_order(
            [slot for slot in moved if not (slot in self._shapes or slot in self._corrected)]
        )
        if free and (labels := self._model.manifest.shapeless):
            items = list(shapeless_items(sheet, free, labels, self._shapeless, self._wanted))
            _release(self._shapeless, chain.from_iterable(item.units for item in items), revisions)
            _choose(self._shapeless, items, revisions)

    def _widened(self, slots: Collection[int], before: int, after: int) -> list[int]:
        """These units and so many on either side of each, in order."""
        sheet, wide = self._sheet, set(slots)
        for slot in slots:  # inside a run, its ends reach further
            wide.update(
                sheet.around(
                    slot,
                    before * (sheet.partners.item(slot, 0) not in slots),
                    after * (sheet.after.item(slot) not in slots),
                )
            )
        return sheet.in_order(wide)

    def _units_with(self, slot: int) -> tuple[int, ...]:
        return self._shapes[slot].units if slot in self._shapes else ()


def _choose(reading: dict[int, Candidate], chosen: Iterable[Candidate], revisions: Revisions) -> None:
    for candidate in chosen:
        revisions[candidate.key] = candidate
        reading.update(dict.fromkeys(candidate.units, candidate))


def _release(reading: dict[int, Candidate], slots: Iterable[int], revisions: Revisions) -> set[int]:
    """Take the candidates that hold these units out of the reading. Returns all their units."""
    released: set[int] = set()
    for slot in slots:
        if candidate := reading.get(slot):
            revisions[candidate.key] = None
            released.update(candidate.units)
            for member in candidate.units:
                del reading[member]
    return released
