"""Score the groups of units that could be symbols, and keep those worth reading as one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.context import LOOKAHEAD, PlacedGroups, Proposal
from sketchd.features.groups import Groups
from sketchd.features.pieces import Piece, measure
from sketchd.features.sheet import Sheet
from sketchd.features.units import Units
from sketchd.model.scoring import Model
from sketchd.model.validity import Grouping
from sketchd.page.proposals import Holder, every_run, likely_groups
from sketchd.page.segmentation import segment

# With its best label ruled out, a group takes another only if that is nearly as good.
_PLAUSIBLE_SHARE = 0.05
_BATCH_UNITS = 32
_REMEMBERED_UNITS = 64


class Candidate(NamedTuple):
    units: tuple[int, ...]
    log_gain: float
    label: str
    labels: tuple[str, ...]
    confidence: Floats  # for each of `labels`
    era: int = 0  # see `Candidates.outdate`


class Filter(NamedTuple):
    """What may be reported. Ink whose diagonal is less than `min_size` never is."""

    min_size: float = 0.0
    labels: Collection[str] | None = None  # None allows every label
    min_confidence: float = 0.0

    def allows(self, label: str) -> bool:
        return self.labels is None or label in self.labels


class Candidates:
    """The worthwhile candidates on a sheet, filed under their last unit.

    It also remembers the measurements and shapes of the newest ink, which the next stroke needs.
    """

    def __init__(self, model: Model, sheet: Sheet, pieces: Mapping[int, Piece]) -> None:
        self._sheet, self._pieces = sheet, pieces
        self._ending: dict[int, list[Candidate]] = {}
        self._late_ends: set[int] = set()
        self._longest = 0  # units in a candidate, under any model used so far
        self.era = 0
        self.use(model)

    def use(self, model: Model) -> None:
        self._model = model
        self.outdate()
        self._longest = max(self._longest, model.manifest.max_units)
        self._rows: dict[int, Floats] = {}
        self._proposals: dict[int, list[Proposal]] = {}
        self._shapes: dict[tuple[int, ...], Floats] = {}
        self._sheet.roles = np.zeros((len(self._sheet.rank), 1 + len(model.all_labels)), np.float32)
        self.survey(self._sheet.in_order(self._pieces))

    def outdate(self) -> None:
        """Begin another era, so that the candidates scored so far can be told from later ones."""
        self.era += 1

    def ending_at(self, slots: Iterable[int]) -> Iterator[Candidate]:
        return chain.from_iterable([self._ending[slot] for slot in slots if slot in self._ending])

    def remember(self, slots: Sequence[int], units: Units) -> None:
        self._rows.update(zip(slots, units.rows, strict=True))

    def survey(self, changed: Sequence[int]) -> list[int]:
        """Find the links of these units. Returns the units, these among them, whose roles were found anew."""
        sheet, rule, parts = self._sheet, self._model.manifest.recipe.validity, self._model.parts
        recast = list(dict.fromkeys(chain.from_iterable(sheet.around(slot, LOOKAHEAD) for slot in changed)))
        if isinstance(rule, Grouping):
            for step, slots in (rule.link, changed), (rule.cast, recast):
                for batch in _batches(slots):
                    step(sheet, np.array(batch), parts)
        return recast

    def drop(self, slots: set[int]) -> list[int]:
        """Call before these units leave the sheet. Returns where the candidates that held them ended."""
        nearby = chain.from_iterable(self._sheet.around(slot, 0, self._longest) for slot in slots)
        ends = []
        for last in self._late_ends.union(nearby) & self._ending.keys():
            kept = [candidate for candidate in self._ending[last] if slots.isdisjoint(candidate.units)]
            if len(kept) < len(self._ending[last]):
                self._ending[last] = kept
                ends.append(last)
        for slot in slots:
            self._ending.pop(slot, None)
            self._rows.pop(slot, None)
        self._late_ends -= slots
        self._proposals, self._shapes = {}, {}
        return [last for last in ends if last not in slots]

    def rescore(self, ends: Sequence[int], wanted: Filter, holder: Holder) -> None:
        """Replace the candidates that end at these units, which are in order."""
        for batch in _batches(ends):
            self._proposals = {
                last: self._proposals.get(last) or self._propose(last, holder) for last in batch
            }
            for last in batch:
                self._ending.pop(last, None)
            self._late_ends.difference_update(batch)
            proposals = list(chain.from_iterable(self._proposals.values()))
            for proposal, candidate in self._judged(proposals, wanted) if proposals else ():
                self._file(candidate, proposal.head)

    def _propose(self, last: int, holder: Holder) -> list[Proposal]:
        manifest = self._model.manifest
        if isinstance(manifest.recipe.validity, Grouping):
            return likely_groups(self._sheet, last, manifest.max_units, holder)
        return every_run(self._sheet, last, manifest.max_units)

    def _judged(self, proposals: Sequence[Proposal], wanted: Filter) -> Iterator[tuple[Proposal, Candidate]]:
        placed, labels = PlacedGroups(self._sheet, proposals), self._model.labels
        log_gain, confidence = self._model.judge(self._shapes_of([each.units for each in proposals]), placed)
        least = np.maximum(_PLAUSIBLE_SHARE * confidence.max(axis=1), wanted.min_confidence)
        if wanted.labels is not None:
            confidence[:, [not wanted.allows(label) for label in labels]] = -1
        best = np.arange(len(proposals)), confidence.argmax(axis=1)
        gain = log_gain[best]
        worthwhile = (gain > 0) & (confidence[best] >= least) & (placed.diagonal >= wanted.min_size)
        for index in worthwhile.nonzero()[0].tolist():
            proposal, label = proposals[index], labels[best[1][index]]
            yield (
                proposal,
                Candidate(
                    proposal.units, gain.item(index), label, labels, confidence[index].copy(), self.era
                ),
            )

    def _file(self, candidate: Candidate, head: int) -> None:
        if head:
            # The head was judged before its late strokes were drawn. So however sure that was, it gives way
            # if the whole is more likely than not.
            rule, earlier = self._model.manifest.recipe.validity, candidate.units[:head]
            assert isinstance(rule, Grouping)
            stake = sum(chosen.log_gain for chosen in segment(earlier, self.ending_at(earlier)))
            if stake:
                even = (
                    rule.log_bias
                    + rule.unit_gains(self._sheet, np.array(earlier), len(candidate.labels)).sum()
                )
                candidate = candidate._replace(log_gain=candidate.log_gain + max(stake - float(even), 0))
            self._late_ends.add(candidate.units[-1])
        self._ending.setdefault(candidate.units[-1], []).append(candidate)

    def _shapes_of(self, groups: Sequence[tuple[int, ...]]) -> Floats:
        if new := [units for units in groups if units not in self._shapes]:
            members = list(chain.from_iterable(new))
            place = {slot: index for index, slot in enumerate(dict.fromkeys(members))}
            indices, sizes = (
                np.array([place[slot] for slot in members]),
                np.array([len(units) for units in new]),
            )
            scored = self._model.shapes(Groups(self._measured(list(place)), indices, sizes))
            self._shapes.update(zip(new, scored, strict=True))
        self._shapes = {units: self._shapes[units] for units in groups}
        return np.array(list(self._shapes.values()))

    def _measured(self, slots: Sequence[int]) -> Units:
        if new := [slot for slot in slots if slot not in self._rows]:
            self.remember(
                new, measure([self._pieces[slot] for slot in new], self._model.manifest.recipe.units)
            )
        units = Units(np.array([self._rows[slot] for slot in slots]))
        while len(self._rows) > _REMEMBERED_UNITS:
            del self._rows[next(iter(self._rows))]
        return units


def _batches(slots: Sequence[int]) -> Iterator[Sequence[int]]:
    return (slots[at : at + _BATCH_UNITS] for at in range(0, len(slots), _BATCH_UNITS))
