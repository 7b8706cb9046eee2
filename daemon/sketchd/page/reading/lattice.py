"""The candidates of a page, from which segmentation chooses. Each is filed under its last unit."""

from collections.abc import Iterable, Iterator
from itertools import chain

from sketchd.features.sheet import Sheet
from sketchd.page.reading.candidate import Candidate, Members
from sketchd.page.reading.segmentation import segment


class Lattice:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._ending: dict[int, list[Candidate]] = {}
        self._far_ends: set[int] = set()  # where a candidate ends that has late strokes, or is very long

    def add(self, candidate: Candidate, *, reaches_far: bool = False) -> None:
        units = candidate.units
        if reaches_far or not self._sheet.is_run(units):
            self._far_ends.add(units[-1])
        self._ending.setdefault(units[-1], []).append(candidate)

    def ending_at(self, units: Iterable[int]) -> Iterator[Candidate]:
        return chain.from_iterable([*filter(None, map(self._ending.get, units))])

    def best_reading(self, units: Members) -> list[Candidate]:
        """The model's best reading of these units, taught examples aside."""
        return segment(units, (each for each in self.ending_at(units) if each.basis == "model"))

    def best_gain(self, units: Members) -> float:
        return sum(chosen.log_gain for chosen in self.best_reading(units))

    def drop_ending_at(self, units: Iterable[int]) -> None:
        for unit in units:
            self._ending.pop(unit, None)
            self._far_ends.discard(unit)

    def drop_holding(self, units: set[int], longest: int) -> list[int]:
        """Call before these units leave the sheet. Returns the other units at which such candidates ended.

        `longest` is the most units in a candidate that has no late strokes and was not said to reach far.
        """
        self.drop_ending_at(units)
        nearby = chain.from_iterable(self._sheet.around(unit, 0, longest) for unit in units)
        ends = []
        for last in self._far_ends.union(nearby) & self._ending.keys():
            kept = [candidate for candidate in self._ending[last] if units.isdisjoint(candidate.units)]
            if len(kept) < len(self._ending[last]):
                self._ending[last] = kept
                ends.append(last)
        return ends
