"""The best reading of the ink that may still be revised, kept up to date while strokes come and go.

Only the candidates that can see an edit are scored again, and only a few symbols around them, and around
any earlier ink that they reach back to, are segmented again. So an edit's cost does not grow with the page.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np

from sketchd.features.neighbourhoods import AFTER
from sketchd.features.pieces import Piece, cut, measure, times_ms
from sketchd.features.sheet import Sheet
from sketchd.ink.drawing import NO_SYMBOL, Stroke
from sketchd.model.scoring import Model
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.caches import Measurements
from sketchd.page.reading.candidate import Candidate, Key
from sketchd.page.reading.estimation import ContextEstimator
from sketchd.page.reading.lattice import Lattice
from sketchd.page.reading.scorer import Scorer
from sketchd.page.reading.segmentation import segment
from sketchd.page.reading.shapeless import shapeless_items

_Chosen = dict[int, Candidate]  # for each unit, the candidate that holds it


class Reading:
    def __init__(self, model: Model, wanted: Filter) -> None:
        self._sheet = Sheet()
        self._lattice = Lattice(self._sheet)
        self._pieces: dict[int, Piece] = {}  # the ink of each unit
        self._units: dict[int, tuple[int, ...]] = {}  # of each stroke
        self._shapes: _Chosen = {}
        self._shapeless: _Chosen = {}  # handwriting and wires
        self._corrected: _Chosen = {}  # these are never read again
        self._touched: dict[Key, Candidate | None] = {}
        self._model, self._wanted = model, wanted
        self._measurements, self._estimator = self._estimate_afresh()
        self._scorer = Scorer(model, wanted, self._estimator.context, self._measurements, settings=0)
        self._longest = self._scorer.longest  # units in a candidate, under any model used so far

    def use(self, model: Model, wanted: Filter) -> None:
        """From the next edit on."""
        is_other_model = model.parts is not self._model.parts  # teaching changes no estimates
        self._model, self._wanted = model, wanted
        if is_other_model:
            self._measurements, self._estimator = self._estimate_afresh()
        context, settings = self._estimator.context, self._scorer.settings + 1
        self._scorer = Scorer(model, wanted, context, self._measurements, settings)
        self._longest = max(self._longest, self._scorer.longest)

    def holds(self, stroke_id: int) -> bool:
        return stroke_id in self._units

    def pieces_of(self, candidate: Candidate) -> list[Piece]:
        return self._measurements.pieces(candidate.units)

    def take_touched(self) -> dict[Key, Candidate | None]:
        """Each candidate that was chosen since the last call, or None for one that is chosen no longer."""
        touched, self._touched = self._touched, {}
        return touched

    def add(self, stroke_id: int, stroke: Stroke) -> None:
        kind = self._model.manifest.recipe.units
        pieces = cut([stroke], [stroke_id], kind)
        measured = measure(pieces, kind)
        units = self._units[stroke_id] = tuple(self._sheet.add(measured, times_ms(pieces)))
        self._pieces.update(zip(units, pieces, strict=True))
        self._measurements.remember(units, measured)
        oldest = self._estimator.update(units)[0]
        # From one unit earlier, since a candidate also sees the estimates of the unit after it.
        self._reread(self._sheet.around(oldest, 1, len(units) + AFTER))

    def erase(self, stroke_ids: Iterable[int]) -> None:
        self._reread_around(self.remove(stroke_ids))

    def remove(self, stroke_ids: Iterable[int]) -> set[int]:
        """Take out strokes and the candidates that hold them. Returns the units that this affects."""
        units = {unit for stroke_id in stroke_ids for unit in self._units.pop(stroke_id, ())}
        if not units:
            return set()
        affected = self._release_from_all(units)
        affected.update(self._lattice.drop_holding(units, self._longest))
        self._measurements.forget(units)
        self._scorer.forget()
        for unit in units:
            del self._pieces[unit]
        return affected.union(self._estimator.update(self._sheet.remove(units), units)) - units

    def correct(self, stroke_ids: Iterable[int], label: str) -> None:
        units = self._sheet.in_order({unit for stroke_id in stroke_ids for unit in self._units[stroke_id]})
        affected = self._release_from_all(units)
        self._choose(
            self._corrected, [Candidate(tuple(units), 0.0, label, (label,), np.ones(1), "correction")]
        )
        self._reread_around(affected.difference(units))

    def _estimate_afresh(self) -> tuple[Measurements, ContextEstimator]:
        estimator = ContextEstimator(self._model, self._sheet)
        estimator.update(self._sheet.in_order(self._pieces))
        return Measurements(self._pieces, self._model.manifest.recipe.units), estimator

    def _reread_around(self, units: set[int]) -> None:
        """Read again wherever a candidate could hold or see these units."""
        if units:
            self._reread(self._widened(units, 1, self._longest + 1))

    def _reread(self, ends: Sequence[int]) -> None:
        """Score the candidates that end at these units, then choose again among the ink around them."""
        reached = {candidate.units[0] for candidate in self._lattice.ending_at(ends)}
        self._scorer.rescore(ends, self._lattice, self._shapes)
        reached.update(*(candidate.units for candidate in self._lattice.ending_at(ends)))
        # Room for two symbols on either side, since choosing one differently may change its neighbour.
        margin = self._longest + self._model.manifest.max_units
        span = set(self._widened(ends, margin, margin))
        span.update(self._widened(reached - span, margin // 2, margin // 2))
        self._label_the_rest(self._segment(span).union(ends))

    def _segment(self, span: set[int]) -> set[int]:
        """Choose the shapes in a span again. Returns the units that came into a shape, or left one."""
        earlier = {self._shapes[unit].key for unit in span if unit in self._shapes}
        held = self._release(self._shapes, span)  # so that the span cuts through no symbol
        order = self._sheet.in_order([unit for unit in span | held if unit not in self._corrected])
        # What was scored under another model or filter may stay, but may not come in.
        settings = self._scorer.settings
        usable = [c for c in self._lattice.ending_at(order) if c.settings == settings or c.key in earlier]
        self._choose(self._shapes, (each for each in segment(order, usable) if each.label != NO_SYMBOL))
        return {unit for unit in order if (unit in held) != (unit in self._shapes)}

    def _label_the_rest(self, changed: set[int]) -> None:
        """Those of these units, and of their blocks of text, that are in no shape may be shapeless ink."""
        units = changed | self._release(self._shapeless, changed)
        free = self._sheet.in_order([u for u in units if not (u in self._shapes or u in self._corrected)])
        if free and (labels := self._model.manifest.shapeless):
            context = self._estimator.context
            items = list(shapeless_items(context, free, labels, self._shapeless, self._wanted))
            self._release(self._shapeless, chain.from_iterable(item.units for item in items))
            self._choose(self._shapeless, items)

    def _widened(self, units: Collection[int], before: int, after: int) -> list[int]:
        """These units and so many on either side of each, in order."""
        sheet, wide = self._sheet, set(units)
        # Only the first and last unit of a run need widening: the others' neighbours are in the run.
        for unit in units:
            is_first, is_last = sheet.before(unit) not in units, sheet.after(unit) not in units
            wide.update(sheet.around(unit, before * is_first, after * is_last))
        return sheet.in_order(wide)

    def _choose(self, chosen: _Chosen, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            self._touched[candidate.key] = candidate
            chosen.update(dict.fromkeys(candidate.units, candidate))

    def _release(self, chosen: _Chosen, units: Iterable[int]) -> set[int]:
        """Let go of the candidates that hold these units. Returns all their units."""
        released: set[int] = set()
        for unit in units:
            if candidate := chosen.get(unit):
                self._touched[candidate.key] = None
                released.update(candidate.units)
                for member in candidate.units:
                    del chosen[member]
        return released

    def _release_from_all(self, units: Collection[int]) -> set[int]:
        kinds = self._shapes, self._shapeless, self._corrected
        return set().union(*(self._release(chosen, units) for chosen in kinds))
