"""The best reading of the ink that may still be revised, kept up to date while strokes come and go.

Only the candidates that can see an edit are scored again, and only a few symbols around them, and around
any earlier ink that they reach back to, are segmented again. So an edit's cost does not grow with the page.
Edits only note which units they affect, and `revise` then reads those.
"""

from bisect import bisect, bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, groupby

from sketchd.features.neighbourhoods import AFTER, BEFORE
from sketchd.features.pieces import Piece, cut, measure, times_ms
from sketchd.features.sheet import NO_UNIT, Sheet
from sketchd.ink.drawing import NO_SYMBOL, TEXT, Stroke
from sketchd.model.scoring import Model
from sketchd.page.geometry.fitting import Fit
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.caches import Measurements
from sketchd.page.reading.candidate import Candidate
from sketchd.page.reading.estimation import ContextEstimator
from sketchd.page.reading.lattice import Lattice
from sketchd.page.reading.scorer import Scorer
from sketchd.page.reading.segmentation import segment
from sketchd.page.reading.shapeless import shapeless_items
from sketchd.page.slicing import BetweenSlices

_Chosen = dict[int, Candidate]  # for each unit, the candidate that holds it


class Reading:
    def __init__(self, model: Model, wanted: Filter, between_slices: BetweenSlices) -> None:
        self._between_slices = between_slices
        self._sheet = Sheet()
        self._lattice = Lattice(self._sheet)
        self._pieces: dict[int, Piece] = {}  # the ink of each unit
        self._units: dict[int, tuple[int, ...]] = {}  # of each stroke
        self._stroke_ids: list[int] = []  # in the order of drawing
        self._shapes: _Chosen = {}
        self._shapeless: _Chosen = {}  # handwriting and wires
        self._withheld: set[int] = set()  # units that are context for others, but are not read
        self._stale: set[int] = set()  # units whose context has changed since the last revision
        self._seams: set[int] = set()  # and those after which ink has come or gone
        # By identity: the candidates that were chosen or let go since the last revision, but not both.
        self._turnover: dict[int, Candidate] = {}
        self._model, self._wanted = model, wanted
        self._measurements, self._estimator = self._estimate_afresh()
        self._scorer = Scorer(model, wanted, self._estimator.context, self._measurements, settings=0)
        self._longest = self._scorer.longest  # units in a candidate, under any model used so far

    def __len__(self) -> int:
        """The number of strokes."""
        return len(self._units)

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

    def outline_of(self, candidate: Candidate) -> Fit | None:
        """The fit by which it was accepted, if it needed one."""
        return self._scorer.outline_of(candidate)

    def candidates_holding(self, stroke_ids: Iterable[int]) -> dict[int, Candidate]:
        """The chosen ones, by their first unit."""
        chosen, units = {}, self._units_of(stroke_ids)
        while units:
            if candidate := self._holder(units.pop()):
                chosen[candidate.units[0]] = candidate
                units.difference_update(candidate.units)
        return chosen

    def add(self, strokes: Mapping[int, Stroke]) -> None:
        """They are in order, and each takes the place in the order of drawing that its id gives it."""
        sheet, kind = self._sheet, self._model.manifest.recipe.units
        for following, run in [(at, list(ids)) for at, ids in groupby(strokes, self._unit_after)]:
            pieces = cut([strokes[stroke_id] for stroke_id in run], run, kind)
            measured = measure(pieces, kind)
            units = sheet.add(measured, times_ms(pieces), following)
            self._pieces.update(zip(units, pieces, strict=True))
            self._measurements.remember(units, measured)
            for stroke_id, own in groupby(units, lambda unit: self._pieces[unit].stroke_id):
                self._units[stroke_id] = tuple(own)
            place = bisect(self._stroke_ids, run[0])
            self._stroke_ids[place:place] = run
            if following:
                sheet.find_partners(later := sheet.around(following, 0, BEFORE - 1))
                self._scorer.forget()
                self._seams.add(units[-1])
                units += later
            self._stale.update(self._estimator.update(units))

    def remove(self, stroke_ids: Iterable[int]) -> None:
        """Take out those of these strokes that it has, and the candidates that hold them."""
        held = [stroke_id for stroke_id in stroke_ids if stroke_id in self._units]
        if not (units := self._units_of(held)):
            return
        for stroke_id in held:
            del self._units[stroke_id], self._stroke_ids[bisect_left(self._stroke_ids, stroke_id)]
        self._seams.update(map(self._sheet.before, units))
        self._stale.update(self._release_from_all(units), self._lattice.drop_holding(units, self._longest))
        self._measurements.forget(units)
        self._scorer.forget()
        for unit in units:
            del self._pieces[unit]
        self._stale.update(self._estimator.update(self._sheet.remove(units), units))
        for noted in self._stale, self._seams, self._withheld:
            noted.difference_update(units, [NO_UNIT])

    def forget(self, stroke_ids: Iterable[int]) -> None:
        """Remove strokes, and read nothing again on their account."""
        stale, seams = set(self._stale), set(self._seams)
        self.remove(stroke_ids)
        self._stale &= stale
        self._seams &= seams

    def withhold(self, stroke_ids: Iterable[int]) -> None:
        """Keep these strokes out of every symbol, until they are admitted again."""
        units = self._units_of(stroke_ids)
        self._withheld |= units
        self._stale |= self._release_from_all(units) - units

    def admit(self, stroke_ids: Iterable[int]) -> None:
        units = self._units_of(stroke_ids) & self._withheld
        self._withheld -= units
        self._stale |= units
        self._seams |= units

    def revise(self) -> set[int]:
        """Read again what the edits have affected. Returns the strokes whose candidate is another now."""
        # From one unit earlier, since a candidate also sees the estimates of the unit after it.
        ends = self._widened(self._stale, 1, max(self._model.manifest.max_units + 1, AFTER))
        if self._seams:  # only here is there other ink in the runs that are compared with long examples
            ends = self._sheet.in_order({*ends, *self._widened(self._seams, 0, self._longest)})
        self._stale, self._seams = set(), set()
        if ends := [unit for unit in ends if unit not in self._withheld]:
            self._reread(ends)
        changed = _units_in(self._turnover.values()) & self._pieces.keys()
        self._turnover = {}
        return {self._pieces[unit].stroke_id for unit in changed}

    def _units_of(self, stroke_ids: Iterable[int]) -> set[int]:
        return set(chain.from_iterable(filter(None, map(self._units.get, stroke_ids))))

    def _unit_after(self, stroke_id: int) -> int:
        place = bisect(self._stroke_ids, stroke_id)
        return self._units[self._stroke_ids[place]][0] if place < len(self._stroke_ids) else NO_UNIT

    def _holder(self, unit: int) -> Candidate | None:
        return self._shapes.get(unit) or self._shapeless.get(unit)

    def _estimate_afresh(self) -> tuple[Measurements, ContextEstimator]:
        estimator = ContextEstimator(self._model, self._sheet, self._between_slices)
        estimator.update(self._sheet.in_order(self._pieces))
        return Measurements(self._pieces, self._model.manifest.recipe.units, self._between_slices), estimator

    def _reread(self, ends: Sequence[int]) -> None:
        """Score the candidates that end at these units, then choose again among the ink around them."""
        reached = {candidate.units[0] for candidate in self._lattice.ending_at(ends)}
        self._scorer.rescore(ends, self._lattice, self._shapes, self._withheld)
        reached |= _units_in(self._lattice.ending_at(ends))
        # Room for two symbols on either side, since choosing one differently may change its neighbour.
        margin = self._longest + self._model.manifest.max_units
        span = set(self._widened(ends, margin, margin))
        span.update(self._widened(reached - span, margin // 2, margin // 2))
        self._label_the_rest(self._segment(span).union(ends))

    def _segment(self, span: set[int]) -> set[int]:
        """Choose the shapes in a span again. Returns the units that came into a shape, or left one."""
        released = self._release(self._shapes, span)
        earlier = {each.key for each in released}
        held = _units_in(released)  # so that the span cuts through no symbol
        order = self._sheet.in_order([unit for unit in span | held if unit not in self._withheld])
        # What was scored under another model or filter may stay, but may not come in.
        settings = self._scorer.settings
        usable = [c for c in self._lattice.ending_at(order) if c.settings == settings or c.key in earlier]
        self._choose(self._shapes, (each for each in segment(order, usable) if each.label != NO_SYMBOL))
        return {unit for unit in order if (unit in held) != (unit in self._shapes)}

    def _label_the_rest(self, changed: set[int]) -> None:
        """Those of these units, and of their blocks of text, that are in no shape may be shapeless ink."""
        position, units, begun = self._sheet.position, set(changed), []
        first_changed, labels = min(map(position, changed)), self._model.manifest.shapeless
        for item in self._release(self._shapeless, changed):
            # A unit joins a block by its earlier partners, so the block stands up to the first change.
            kept = bisect_left(item.units, first_changed, key=position) if TEXT in labels else 0
            if kept:
                begun.append(item.units[:kept])
            units.update(item.units[kept:])
        free = self._sheet.in_order([u for u in units if not (u in self._shapes or u in self._withheld)])
        if labels and (free or begun):
            context = self._estimator.context
            items = list(shapeless_items(context, free, begun, labels, self._shapeless, self._wanted))
            self._release(self._shapeless, _units_in(items))
            self._choose(self._shapeless, items)

    def _widened(self, units: Collection[int], before: int, after: int) -> list[int]:
        """These units and so many on either side of each, in order."""
        sheet, wide = self._sheet, set(units)
        # Only the first and last unit of a run need widening: the others' neighbours are in the run.
        for unit in units:
            is_first, is_last = sheet.before(unit) not in units, sheet.after(unit) not in units
            if is_first or is_last:
                wide.update(sheet.around(unit, before * is_first, after * is_last))
        return sheet.in_order(wide)

    def _choose(self, chosen: _Chosen, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            self._turn_over(candidate)
            chosen.update(dict.fromkeys(candidate.units, candidate))

    def _release(self, chosen: _Chosen, units: Iterable[int]) -> list[Candidate]:
        """Take out the candidates that hold these units, and return them."""
        released = []
        for candidate in filter(None, map(chosen.get, units)):
            released.append(candidate)
            self._turn_over(candidate)
            for member in candidate.units:
                del chosen[member]
        return released

    def _turn_over(self, candidate: Candidate) -> None:
        if not self._turnover.pop(id(candidate), None):
            self._turnover[id(candidate)] = candidate

    def _release_from_all(self, units: Collection[int]) -> set[int]:
        """Returns all the units of the candidates that held these."""
        return _units_in(self._release(self._shapes, units) + self._release(self._shapeless, units))


def _units_in(candidates: Iterable[Candidate]) -> set[int]:
    return set(chain.from_iterable(each.units for each in candidates))
