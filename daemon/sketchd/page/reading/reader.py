"""What each edit of a page does to its symbols."""

from collections.abc import Collection, Iterable
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from sketchd.ink.drawing import NO_SYMBOL, Stroke
from sketchd.model.scoring import Model
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.candidate import Candidate, Key
from sketchd.page.reading.reading import Reading
from sketchd.page.symbols import make_symbols
from sketchd.protocol import Symbol

_LEAST_NEWS = 0.05  # a smaller move in confidence is not worth a message


class Change(NamedTuple):
    """A symbol with the same ink and label as before keeps its id, and is neither withdrawn nor found."""

    withdrawn: list[int]
    found: list[Symbol]
    rejudged: list[Symbol]  # those whose confidence has moved, with later ink around them


class _Announced(NamedTuple):
    id: int
    confidence: float
    candidate: Candidate


class Reader:
    """It numbers the symbols, but keeps none. Ink whose diagonal is less than `min_size` is never one."""

    def __init__(self, model: Model, *, min_size: float = 0.0) -> None:
        self._model, self._wanted = model, Filter(min_size)
        self._reading = Reading(model, self._wanted)
        self._announced: dict[Key, _Announced] = {}  # the symbols that may still be withdrawn
        self._new_ids = count()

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

    def freeze(self) -> None:
        """Make the present symbols final: later strokes neither join nor revise them."""
        self._reading, self._announced = Reading(self._model, self._wanted), {}

    def can_revise(self, stroke_ids: Iterable[int]) -> bool:
        return all(map(self._reading.holds, stroke_ids))

    def add(self, stroke_id: int, stroke: Stroke) -> Change:
        """`stroke_id` must be higher than any before it."""
        self._reading.add(stroke_id, stroke)
        return self._change()

    def erase(self, stroke_ids: Iterable[int]) -> Change:
        """Read the page again without these strokes. A frozen symbol outlives its strokes."""
        self._reading.erase(stroke_ids)
        return self._change()

    def correct(self, stroke_ids: Iterable[int], label: str) -> Change:
        """Make these strokes one symbol, or with NO_SYMBOL none, until one is erased or corrected again."""
        self._reading.correct(stroke_ids, label)
        return self._change()

    def forget(self, stroke_ids: Iterable[int]) -> None:
        """Drop strokes and the symbols that hold them, reading nothing again."""
        self._reading.remove(stroke_ids)
        self._change()

    def _change(self) -> Change:
        change = Change([], [], [])
        for key, candidate in self._reading.take_touched().items():
            earlier = self._announced.get(key)
            if candidate is None:
                if earlier:
                    change.withdrawn.append(self._announced.pop(key).id)
            elif not earlier:
                if candidate.label != NO_SYMBOL:
                    change.found.append(self._announce(candidate, next(self._new_ids)))
            elif candidate is not earlier.candidate and self._is_news(candidate, earlier):
                change.rejudged.append(self._announce(candidate, earlier.id))
        return change

    def _is_news(self, candidate: Candidate, earlier: _Announced) -> bool:
        moved = abs(float(candidate.confidence.max()) - earlier.confidence)
        return moved > _LEAST_NEWS and self._model.has_confidence_in_context

    def _announce(self, candidate: Candidate, symbol_id: int) -> Symbol:
        pieces = self._reading.pieces_of(candidate)
        (symbol,) = make_symbols([symbol_id], [pieces], candidate.labels, candidate.confidence[None])
        self._announced[candidate.key] = _Announced(symbol_id, symbol.confidence, candidate)
        return replace(symbol, corrected=True) if candidate.basis == "correction" else symbol
