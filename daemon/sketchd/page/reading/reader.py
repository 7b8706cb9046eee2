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


class Change(NamedTuple):
    """A symbol with the same ink and label as before keeps its id and is in neither list."""

    withdrawn: list[int]
    found: list[Symbol]


class Reader:
    """It numbers the symbols, but keeps none. Ink whose diagonal is less than `min_size` is never one."""

    def __init__(self, model: Model, *, min_size: float = 0.0) -> None:
        self._model, self._wanted = model, Filter(min_size)
        self._reading = Reading(model, self._wanted)
        self._ids: dict[Key, int] = {}  # of the symbols that may still be withdrawn
        self._new_ids = count()

    def use(self, model: Model) -> None:
        """Read with another model from the next edit on."""
        if model is not self._model:
            self._model = model
            self._reading.use(model, self._wanted)

    def restrict(self, labels: Collection[str] | None, min_confidence: float) -> None:
        """From the next edit on, find only these labels (None for all), and only with this confidence."""
        if (wanted := Filter(self._wanted.min_size, labels, min_confidence)) != self._wanted:
            self._wanted = wanted
            self._reading.use(self._model, wanted)

    def freeze(self) -> None:
        """Make the present symbols final: later strokes neither join nor revise them."""
        self._reading, self._ids = Reading(self._model, self._wanted), {}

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
        change = Change([], [])
        for key, candidate in self._reading.take_touched().items():
            if candidate is None and key in self._ids:
                change.withdrawn.append(self._ids.pop(key))
            elif candidate is not None and key not in self._ids and candidate.label != NO_SYMBOL:
                change.found.append(self._numbered(candidate))
        return change

    def _numbered(self, candidate: Candidate) -> Symbol:
        pieces = self._reading.pieces_of(candidate)
        (symbol,) = make_symbols(self._new_ids, [pieces], candidate.labels, candidate.confidence[None])
        self._ids[candidate.key] = symbol.id
        return replace(symbol, corrected=True) if candidate.basis == "correction" else symbol
