"""What each edit of a page's ink does to its symbols.

The symbols are the truth, and the `Reading` only advises. They differ after a load, a move or an undo, which
set symbols without reading. Two rules keep those symbols as they are, and keep such edits cheap:

- A symbol is revised only if it has an *open* stroke, or shares ink with a revision that has one. Strokes
  are open once they are drawn or read, and a load, a move or an undo closes them.
- Such an edit starts an empty reading, and leaves all ink *dormant*. A later edit wakes the ink around it.
"""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from itertools import filterfalse

import numpy as np
from msgspec.structs import replace

from sketchd.features.arrays import slices
from sketchd.features.neighbourhoods import AFTER
from sketchd.features.pieces import Piece, cut
from sketchd.ink.drawing import NO_SYMBOL, TEXT
from sketchd.model.scoring import Model
from sketchd.page.ink import PageInk
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.candidate import Candidate
from sketchd.page.reading.change import Change
from sketchd.page.reading.dormant import Dormant
from sketchd.page.reading.reading import Reading
from sketchd.page.slicing import BetweenSlices, in_slices
from sketchd.page.store import SymbolStore
from sketchd.page.symbols import make_symbols, parts_of, strokes_of
from sketchd.protocol import Symbol

_LEAST_NEWS = 0.05  # a smaller move in confidence is not worth a message
_MOST_AWAKE = 2_000  # strokes, which take 4 MB. A pen's page has no more, so a pen never waits for a restart
_FEW_STROKES = 8  # each one that leaves the reading changes the context of some twenty others
_WOKEN_AT_ONCE = 32  # strokes, which make one slice of a long edit


class Reader:
    """It looks at the page's ink and symbols, and changes neither. Call it once the ink has been edited.

    Ink whose diagonal is less than `min_size` is never a symbol.
    """

    def __init__(
        self,
        model: Model,
        ink: PageInk,
        symbols: SymbolStore,
        min_size: float,
        between_slices: BetweenSlices,
    ) -> None:
        self._model, self._wanted = model, Filter(min_size)
        self._ink, self._symbols, self._between_slices = ink, symbols, between_slices
        self._first_drawn = 0  # the id of the first stroke since a load or a move
        self.restart()

    @property
    def awake(self) -> int:
        """How many strokes are in the reading."""
        return len(self._reading)

    def use(self, model: Model) -> None:
        """Read with another model from the next edit on."""
        if model is not self._model:
            self._model = model
            self._reading.use(model, self._wanted)

    def restrict(
        self, labels: Collection[str] | None, min_confidence: float, for_gestures: bool = False
    ) -> None:
        """From the next edit on, find only these labels (None for all), and only with this confidence."""
        if (wanted := Filter(self._wanted.min_size, labels, min_confidence, for_gestures)) != self._wanted:
            self._wanted = wanted
            self._reading.use(self._model, wanted)

    def restart(self, *, may_resume: bool = True) -> None:
        """Take the symbols as they are, and make all ink dormant.

        If drawing may resume, the next stroke opens the last few again: it may show that they were letters.
        """
        self._reading, self._dormant = (
            Reading(self._model, self._wanted, self._between_slices),
            Dormant(self._ink),
        )
        self._open: set[int] = set()
        self._added = 0
        if not may_resume:
            self._first_drawn = self._ink.next_id
        self._to_open = self._last_drawn(AFTER)

    def take_back(self, stroke_ids: Collection[int]) -> None:
        """These strokes have gone, and the symbols are already as they were without them."""
        if len(stroke_ids) > _FEW_STROKES:
            self.restart()
        else:
            self._reading.remove(stroke_ids)
            self._open.difference_update(stroke_ids)

    def forget(self, stroke_ids: Collection[int]) -> None:
        """These strokes and the symbols that hold them are about to go, and nothing is to be read again."""
        self._reading.forget(stroke_ids)
        self._open.difference_update(stroke_ids, self._strokes_of(self._symbols.holding(stroke_ids)))

    def add(self, *stroke_ids: int) -> Change:
        # Where ink is piled up, a few strokes wake it all, so restarting at once would only waste time.
        if self.awake >= _MOST_AWAKE and self._added >= _MOST_AWAKE // 2:
            self.restart()
            self._to_open = self._last_drawn(AFTER + len(stroke_ids) - 1)  # the new ones are in the ink
        self._added += len(stroke_ids)
        resumed = [each for each in self._to_open if each in self._ink and not self._is_fixed(each)]
        self._to_open = []
        self._open.update(resumed)
        return self._revise(set(stroke_ids), [], also_wake=resumed)

    def erase(self, stroke_ids: Collection[int]) -> Change:
        """Read the page as if these strokes were not on it. A committed symbol outlives its strokes."""
        torn = self._symbols.revisable_holding(stroke_ids)
        remains = self._strokes_of(torn).difference(stroke_ids)
        if len(stroke_ids) > _FEW_STROKES:
            return self.read_apart(remains, torn)
        self.take_back(stroke_ids)
        return self._revise(remains, torn, withheld=set(stroke_ids))

    def correct(self, stroke_ids: Sequence[int], label: str) -> Change:
        """Make these strokes one symbol, or with NO_SYMBOL none, and read the rest of those they were in."""
        torn = self._symbols.revisable_holding(stroke_ids)
        self._reading.withhold(stroke_ids)
        self._open.difference_update(stroke_ids)
        change = self._revise(self._strokes_of(torn).difference(stroke_ids), torn, withheld=set(stroke_ids))
        if label == NO_SYMBOL:
            return change
        pieces = cut(self._ink.strokes(stroke_ids), stroke_ids, "strokes")
        [symbol] = make_symbols([self._symbols.new_id()], [pieces], [label], np.ones((1, 1)))
        return change._replace(found=[replace(symbol, corrected=True), *change.found])

    def read_apart(self, stroke_ids: set[int], torn: Sequence[int]) -> Change:
        """Withdraw symbols and read these strokes among themselves. All other ink is only their context."""
        self.restart()
        freed = self._connected(stroke_ids, torn)  # other symbols may hold parts of the same strokes
        context = self._dormant.context_of(in_slices(freed, self._between_slices))
        self._wake(context, lambda stroke_id: stroke_id not in freed)
        change = self._differences(freed, torn)
        self.restart()
        return change

    def _revise(
        self,
        freed: set[int],
        torn: Sequence[int],
        *,
        also_wake: Collection[int] = (),
        withheld: Set[int] = frozenset(),
    ) -> Change:
        """Withdraw the `torn` symbols, and read the `freed` strokes and any open ones that have changed."""

        def is_withheld(stroke_id: int) -> bool:
            if stroke_id in freed:
                return self._ink.entries[stroke_id].is_no_symbol
            return stroke_id in withheld or self._is_fixed(stroke_id)

        self._reading.admit(freed)
        wanted = freed.union(also_wake)
        if self._dormant.stroke_ids:
            wanted |= self._dormant.context_of(wanted)
            # Shapes wake whole. Blocks of text are long, so they do only if a revision reaches them.
            held = self._symbols.revisable_holding(wanted)
            wanted |= self._strokes_of(each for each in held if self._symbols[each].label != TEXT)
        seeds = set(freed)
        while True:
            seeds |= self._wake(wanted, is_withheld) & self._open
            wanted = self._connected(seeds, torn)
            if not self._asleep(wanted):
                self._open |= wanted
                return self._differences(wanted, torn)

    def _wake(self, stroke_ids: Iterable[int], is_withheld: Callable[[int], bool]) -> set[int]:
        """Bring these strokes into the reading, and revise it. Returns those whose candidate has changed."""
        reading, dormant = self._reading, self._asleep(stroke_ids)
        changed: set[int] = set()
        for batch in slices(len(dormant), _WOKEN_AT_ONCE):
            if batch.start:
                changed |= reading.revise()
                self._between_slices()
            reading.add({stroke_id: self._ink[stroke_id] for stroke_id in dormant[batch]})
            reading.withhold(filter(is_withheld, dormant[batch]))
        return changed | reading.revise()

    def _last_drawn(self, count: int) -> list[int]:
        return [each for each in self._dormant.stroke_ids[-count:] if each >= self._first_drawn]

    def _asleep(self, stroke_ids: Iterable[int]) -> list[int]:
        """Those of these strokes that are dormant, in the order of drawing."""
        return sorted(filterfalse(self._reading.holds, self._ink.revisable.intersection(stroke_ids)))

    def _connected(self, stroke_ids: set[int], torn: Sequence[int]) -> set[int]:
        """These strokes, and all that a chain of symbols and chosen candidates joins to them."""
        reached: set[int] = set()
        while stroke_ids := stroke_ids - reached:
            reached |= stroke_ids
            candidates = self._reading.candidates_holding(stroke_ids).values()
            stroke_ids = self._strokes_of(self._holders(stroke_ids, torn))
            stroke_ids.update(*(strokes_of(self._reading.pieces_of(each)) for each in candidates))
        return reached

    def _differences(self, stroke_ids: set[int], torn: Sequence[int]) -> Change:
        """From the symbols that hold these strokes to the candidates that do."""
        held = map(self._symbols.__getitem__, self._holders(stroke_ids, torn))
        unmatched = {(symbol.strokes, symbol.parts, symbol.label): symbol for symbol in held}
        chosen = self._reading.candidates_holding(stroke_ids).values()
        in_order = sorted(((self._reading.pieces_of(each), each) for each in chosen), key=_first_point)
        found, rejudged, fits = [], [], {}
        for pieces, candidate in in_slices(in_order, self._between_slices):
            symbol = unmatched.pop((strokes_of(pieces), parts_of(pieces), candidate.label), None)
            if not symbol:
                found.append(_symbol(self._symbols.new_id(), pieces, candidate))
                fits[found[-1].id] = self._reading.outline_of(candidate)
            elif self._is_news(candidate, symbol):
                rejudged.append(_symbol(symbol.id, pieces, candidate))
        return Change([*torn, *(symbol.id for symbol in unmatched.values())], found, rejudged, fits)

    def _is_news(self, candidate: Candidate, symbol: Symbol) -> bool:
        moved = abs(float(candidate.confidence.max()) - symbol.confidence)
        return moved > _LEAST_NEWS and self._model.has_confidence_in_context

    def _is_fixed(self, stroke_id: int) -> bool:
        """Whether a person said what it is, or no reading of this page could give its label back."""
        return self._ink.entries[stroke_id].is_no_symbol or any(
            symbol.corrected
            or symbol.is_typed
            or not (symbol.label in self._model.all_labels and self._wanted.allows(symbol.label))
            for symbol in map(self._symbols.__getitem__, self._symbols.holding([stroke_id]))
        )

    def _holders(self, stroke_ids: Iterable[int], torn: Sequence[int]) -> list[int]:
        """The symbols that hold these strokes and may still be revised."""
        return sorted(set(self._symbols.revisable_holding(stroke_ids)).difference(torn))

    def _strokes_of(self, symbol_ids: Iterable[int]) -> set[int]:
        return set().union(*(self._symbols[symbol_id].strokes for symbol_id in symbol_ids))


def _symbol(symbol_id: int, pieces: Sequence[Piece], candidate: Candidate) -> Symbol:
    return next(make_symbols([symbol_id], [pieces], candidate.labels, candidate.confidence[None]))


def _first_point(chosen: tuple[Sequence[Piece], Candidate]) -> tuple[int, int]:
    return chosen[0][0].stroke_id, chosen[0][0].first
