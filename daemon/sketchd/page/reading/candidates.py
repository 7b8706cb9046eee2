"""Score the groups of units that could be symbols, and keep those worth reading as one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from sketchd.features.arrays import Floats, slices
from sketchd.features.context import LOOKAHEAD, PlacedGroups, Proposal
from sketchd.features.pieces import Piece
from sketchd.features.sheet import Sheet
from sketchd.model.scoring import Model
from sketchd.page.reading.candidate import Candidate, Filter
from sketchd.page.reading.matches import Matches
from sketchd.page.reading.proposals import Holder, every_run, likely_groups
from sketchd.page.reading.remembered import Measurements, Members, Scores
from sketchd.page.reading.segmentation import segment

_BATCH_UNITS = 32


class Candidates:
    """The worthwhile candidates on a sheet, filed under their last unit."""

    def __init__(self, model: Model, sheet: Sheet, pieces: Mapping[int, Piece]) -> None:
        self._sheet, self._pieces = sheet, pieces
        self._ending: dict[int, list[Candidate]] = {}
        self._late_ends: set[int] = set()
        self.longest = 0  # units in a candidate, under any model used so far
        self.era = 0
        self._take_up(model)
        self.use(model)

    def _take_up(self, model: Model) -> None:
        self._model = model
        self.measurements = Measurements(self._pieces, model.manifest.recipe.units)
        self._proposals: dict[int, list[Proposal]] = {}
        self._shapes = Scores(self.measurements, model.shapes)
        roles = 1 + len(model.labels) + len(model.manifest.shapeless)
        self._sheet.roles = np.zeros((len(self._sheet.rank), roles), np.float32)
        self.survey(self._sheet.in_order(self._pieces))

    def use(self, model: Model) -> None:
        if model.parts is not self._model.parts:  # teaching changes no links or roles
            self._take_up(model)
        self._model = model
        self.outdate()
        self._matches = Matches(model, self._sheet, self.measurements)
        self.longest = max(self.longest, model.manifest.max_units, self._matches.longest)

    def outdate(self) -> None:
        """Begin another era, so that the candidates scored so far can be told from later ones."""
        self.era += 1

    def ending_at(self, slots: Iterable[int]) -> Iterator[Candidate]:
        return chain.from_iterable([self._ending[slot] for slot in slots if slot in self._ending])

    def survey(self, changed: Sequence[int]) -> list[int]:
        """Find the links of these units. Returns the units, these among them, whose roles were found anew."""
        sheet, rule = self._sheet, self._model.manifest.recipe.validity
        recast = list(dict.fromkeys(chain.from_iterable(sheet.around(slot, LOOKAHEAD) for slot in changed)))
        for step, slots in (rule.link, changed), (rule.cast, recast):
            for batch in slices(len(slots), _BATCH_UNITS):
                step(sheet, np.array(slots[batch]), self._model.parts)
        return recast

    def drop(self, slots: set[int]) -> list[int]:
        """Call before these units leave the sheet. Returns where the candidates that held them ended."""
        nearby = chain.from_iterable(self._sheet.around(slot, 0, self.longest) for slot in slots)
        ends = []
        for last in self._late_ends.union(nearby) & self._ending.keys():
            kept = [candidate for candidate in self._ending[last] if slots.isdisjoint(candidate.units)]
            if len(kept) < len(self._ending[last]):
                self._ending[last] = kept
                ends.append(last)
        for slot in slots:
            self._ending.pop(slot, None)
        self._late_ends -= slots
        self._proposals = {}
        self.measurements.forget(slots)
        self._shapes.clear()
        self._matches.scores.clear()
        return [last for last in ends if last not in slots]

    def rescore(self, ends: Sequence[int], wanted: Filter, holder: Holder) -> None:
        """Replace the candidates that end at these units, which are in order."""
        for batch in slices(len(ends), _BATCH_UNITS):
            known = self._proposals
            self._proposals = {
                last: known[last] if last in known else self._propose(last, holder) for last in ends[batch]
            }
            for last in self._proposals:
                self._ending.pop(last, None)
            self._late_ends.difference_update(self._proposals)
            proposals = list(chain.from_iterable(self._proposals.values()))
            confidences = self._judge(proposals, wanted) if proposals else np.zeros(0)
            if self._model.taught:
                judged = {each.units: confidences[index] for index, each in enumerate(proposals)}
                for match in self._matches.find(self._proposals, judged, wanted, self._stake):
                    self._file(match._replace(era=self.era))

    def _propose(self, last: int, holder: Holder) -> list[Proposal]:
        manifest = self._model.manifest
        if manifest.recipe.validity.has_links:
            return likely_groups(self._sheet, last, manifest.max_units, holder)
        return every_run(self._sheet, last, manifest.max_units)

    def _judge(self, proposals: Sequence[Proposal], wanted: Filter) -> Floats:
        """File those that the model finds worthwhile. Returns its confidence in each label for each."""
        placed, labels = PlacedGroups(self._sheet, proposals), self._model.labels
        log_gain, confidence = self._model.judge(self._shapes.of([each.units for each in proposals]), placed)
        allowed, best, is_sure_enough = wanted.choose(confidence, labels)
        gain = log_gain[np.arange(len(best)), best]
        is_worthwhile = (gain > 0) & is_sure_enough & (placed.diagonal >= wanted.min_size)
        for index in is_worthwhile.nonzero()[0].tolist():
            units, _, head = proposals[index]
            total = gain.item(index) + (self._head_start(units[:head]) if head else 0)
            self._file(Candidate(units, total, labels[best[index]], labels, allowed[index].copy(), self.era))
        return confidence

    def _head_start(self, head: Members) -> float:
        """However sure a head was before its late strokes, it gives way if the whole is likely."""
        if not (stake := self._stake(head)):
            return 0
        rule = self._model.manifest.recipe.validity
        return max(stake - rule.even_gain(self._sheet, np.array(head), len(self._model.labels)), 0)

    def _stake(self, units: Members) -> float:
        """What the model's best reading of these units gains."""
        own = (candidate for candidate in self.ending_at(units) if candidate.basis == "model")
        return sum(chosen.log_gain for chosen in segment(units, own))

    def _file(self, candidate: Candidate) -> None:
        units = candidate.units
        if not self._sheet.is_run(units):
            self._late_ends.add(units[-1])
        self._ending.setdefault(units[-1], []).append(candidate)
